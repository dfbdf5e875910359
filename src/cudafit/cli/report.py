"""Merge the reports of several controllers, or of hosts that ran ansible-pull, into one report.json and one page."""

import argparse
from pathlib import Path

from .. import files
from ..findings import FAILING, FORMAT, Fault, Json
from ..report import store, text
from ..request import Request
from .frame import Answer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a report.json, or a directory to search for *.json")
    parser.add_argument("--into", default=Request().report_dir, metavar="DIRECTORY", help="by default reports")


def _read(path: Path) -> Json:
    document = files.read_json(str(path))
    hosts = document.get("hosts") if isinstance(document, dict) and document.get("format") == FORMAT else None
    if not isinstance(hosts, dict) or not all(store.is_entry(entry) for entry in hosts.values()):
        raise Fault("bad-request", f"{path} is missing, or is no report of format {FORMAT}.", "Leave it out.")
    return hosts


def run(options: argparse.Namespace) -> Answer:
    found = [
        file
        for path in map(Path, options.paths)
        for file in (sorted(path.rglob("*.json")) if path.is_dir() else [path])
    ]
    if not found:
        raise Fault(
            "bad-request", f"There is no report in {', '.join(options.paths)}.", "Name where they were gathered."
        )
    entries = sorted((pair for file in found for pair in _read(file).items()), key=lambda pair: pair[1].get("time", ""))
    try:
        path = store.save(Path(options.into), dict(entries), only_later=True)
    except OSError as error:
        raise Fault("bad-request", f"{options.into} cannot be written: {error.strerror}.", "Name another.") from None
    document = files.read_json(str(path))
    lines = [block for _, block in text.fleet(document["hosts"])] + [f"Report: {path.with_suffix('.html')}"]
    return int(any(entry["status"] in FAILING for entry in document["hosts"].values())), document, lines
