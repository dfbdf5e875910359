"""reports/report.json, and the page beside it."""

import shutil
from collections.abc import Callable
from pathlib import Path

from ...model.codec import Json
from ...model.findings import FORMAT, Fault
from ...portable import text
from ...system import files
from . import fleet, page

# These runs change and prove nothing, so the host is as its last real verdict says.
_NO_VERDICTS = ("planned", "mirrored", "refused")


def _fits_the_page(entry: object) -> bool:
    """Whether the page can be made from it, beside any other: what is sorted must be text."""
    if not isinstance(entry, dict):
        return False
    try:
        fleet.overview({"": entry})
        shown = [entry, entry["last_verdict"]] if "last_verdict" in entry else [entry]
        words = [
            value
            for one in shown
            for value in (one["status"], one.get("time", ""), one.get("source", ""), one.get("host", ""))
        ]
        words += [*fleet.versions_of(entry).values(), *(stack["framework"] for stack in entry.get("stacks", []))]
        findings = [found for one in shown for found in one.get("findings", [])]
        words += [found[field] for found in findings for field in ("severity", "cause", "evidence")]
        return all(isinstance(word, str) for word in words)
    except files.MALFORMED:
        return False


def is_entry(entry: object) -> bool:
    """Whether the page and the summary can be made from it."""
    try:
        return isinstance(entry, dict) and _fits_the_page(entry) and bool(text.host("", entry))
    except files.MALFORMED:
        return False


def read(path: Path, fix: str) -> Json:
    """Return the entries of a report by host, or raise with this fix."""
    document = files.read_json(str(path))
    hosts = document.get("hosts") if isinstance(document, dict) and document.get("format") == FORMAT else None
    if not isinstance(hosts, dict):
        raise Fault("bad-request", f"{path} is missing, or is no report of format {FORMAT}.", fix)
    for name in (name for name, entry in hosts.items() if not is_entry(entry)):
        raise Fault("bad-request", f"{path} is no report of format {FORMAT}: its entry {name[:80]!r} is damaged.", fix)
    return hosts


def succeeding(earlier: Json | None, later: Json) -> Json:
    """Return a host's later entry, with the last real verdict beside it if it has none of its own."""
    if not earlier or later["status"] not in _NO_VERDICTS:
        return later
    last = earlier.get("last_verdict") if earlier["status"] in _NO_VERDICTS else earlier
    known = [verdict for verdict in (last, later.get("last_verdict")) if verdict]
    return {**later, "last_verdict": max(known, key=lambda verdict: verdict.get("time", ""))} if known else later


def _sound_entries(path: Path) -> Json:
    """A run must not fail over a damaged report, so that is set aside, and its sound entries go on."""
    old = files.read_json(str(path))
    readable = isinstance(old, dict) and old.get("format") == FORMAT and isinstance(old.get("hosts"), dict)
    sound = {name: entry for name, entry in old["hosts"].items() if _fits_the_page(entry)} if readable else {}
    if path.exists() and not (readable and len(sound) == len(old["hosts"])):
        shutil.move(path, path.with_suffix(".json.unreadable"))
    return sound


def update(directory: Path, change: Callable[[Path], Json]) -> Path:
    """Write the report and the page with the entries that `change` makes of the report's path, under a lock."""
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / "report.json"
    with files.locked(str(directory)):
        hosts = change(path)
        files.write_json(str(path), {"format": FORMAT, "hosts": hosts})
        files.write(str(path.with_suffix(".html")), page.render(hosts))
    return path


def save(directory: Path, hosts: Json) -> Path:
    """Replace these hosts' entries and keep the others, so that a run with --limit erases nothing."""

    def replace(path: Path) -> Json:
        known = _sound_entries(path)
        return {**known, **{name: succeeding(known.get(name), entry) for name, entry in hosts.items()}}

    return update(directory, replace)
