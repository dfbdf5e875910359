"""The fleet's page with 1,000 hosts of eight GPUs: making it, and loading, filtering and sorting it in Chromium.

Given a file name, it saves the README's picture there instead.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.support import fleet

_PAINTED = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def main(picture: str) -> None:
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path="/usr/bin/chromium").new_page()
        hosts = fleet.hosts(48 if picture else 1000)
        steps: dict[str, Callable[[], object]] = {
            "making": lambda: fleet.save(Path(directory), hosts),
            "loading": lambda: page.goto(f"file://{directory}/report.html"),
            "filtering": lambda: page.fill("#filter", "broken"),
            "clearing the filter": lambda: page.fill("#filter", ""),
            "sorting": lambda: page.click("#grid th:nth-child(2)"),
        }
        for name, step in list(steps.items())[: 2 if picture else None]:
            started = time.perf_counter()
            step()
            page.evaluate(_PAINTED)
            print(f"{name}: {time.perf_counter() - started:.2f} s")
        if picture:
            page.screenshot(path=picture, full_page=True, clip={"x": 0, "y": 0, "width": 1280, "height": 900})


if __name__ == "__main__":
    main("".join(sys.argv[1:]))
