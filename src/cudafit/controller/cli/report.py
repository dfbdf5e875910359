"""Merge the reports of many hosts into one page. They may be of several controllers, or of ansible-pull."""

import argparse
import time
from pathlib import Path

from ...model.findings import FORMAT, Fault
from ...model.report import Result
from ...model.request import Request
from ...model.words import Cause
from ...portable import text
from ...portable.frame import Answer
from ..report import fleet, merge, store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a report.json, or a directory to search for *.json")
    parser.add_argument(
        "--into",
        default=Request().report_dir,
        metavar="DIRECTORY",
        help="write report.json and report.html there; by default reports",
    )


def run(options: argparse.Namespace) -> Answer:
    """Merge the named reports into the one in --into."""
    report_files = [
        file
        for path in map(Path, options.paths)
        for file in (sorted(path.rglob("*.json")) if path.is_dir() else [path])
    ]
    if not report_files:
        raise Fault(
            Cause.BAD_REQUEST, f"There is no report in {', '.join(options.paths)}.", "Name where they were gathered."
        )
    reports = {file: store.read(file, "Leave it out.") for file in report_files}
    entries = [one for file, hosts in reports.items() for one in merge.gathered(hosts, str(file.resolve()))]
    clashes: list[str] = []

    def with_earlier(path: Path) -> dict[str, Result]:
        known = store.read(path, "Move it away, or name another directory in --into.") if path.exists() else {}
        merged = merge.merge([*merge.gathered(known, str(path.resolve())), *entries], time.time())
        clashes.extend(merged.clashes)
        return merged.hosts

    try:
        path = store.update(Path(options.into), with_earlier)
    except OSError as error:
        raise Fault(
            Cause.BAD_REQUEST, f"{options.into} cannot be written: {error.strerror}.", "Name another."
        ) from None
    hosts = store.read(path, "Run again.")
    lines = [block for _, block in text.fleet(hosts)] + clashes + [f"Report: {path.with_suffix('.html')}"]
    fails = any(fleet.shown_rank(entry) == 0 for entry in hosts.values())
    return Answer(int(fails), {"format": FORMAT, "hosts": hosts, "clashes": clashes}, lines)
