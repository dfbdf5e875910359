"""The doctor's import of the packages that are built against a framework.

It runs in a process of its own, after the text of frameworks/ladder.py, whose `main` it replaces.
"""

import contextlib
import importlib
import io
import json
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..frameworks.ladder import Facts, Probe, rung, tell


def import_and_listen(name: str) -> "Facts":
    """Import a module. Several only warn where their compiled part does not load."""
    with contextlib.redirect_stderr(io.StringIO()) as said:
        importlib.import_module(name)
    return {"said": said.getvalue()[:4000]}


def main(probe: "Probe") -> None:
    """Import the framework, and then each module."""
    if rung("build", None, lambda: probe.build(False)) is not None:
        for name in json.loads(sys.argv[1])["imports"]:
            rung("import", name, lambda: import_and_listen(name))  # noqa: B023 (called at once)
    tell(rung="end", subject=None, state="done")
