"""reports/report.json, and the page beside it."""

import shutil
from collections.abc import Callable
from pathlib import Path

from ...model import codec
from ...model.findings import FORMAT, Fault
from ...model.report import Result
from ...model.words import Cause, Status
from ...system import files
from . import page

# These runs change and prove nothing, so the host is as its last real verdict says.
_NO_VERDICTS = (Status.PLANNED, Status.MIRRORED, Status.REFUSED)


def _entry(document: object) -> Result | None:
    try:
        return codec.load(Result, document)
    except (codec.Malformed, RecursionError):
        return None


def read(path: Path, fix: str) -> dict[str, Result]:
    """Return the entries of a report by host, or raise with this fix."""
    document = files.read_json(str(path))
    hosts = document.get("hosts") if isinstance(document, dict) and document.get("format") == FORMAT else None
    if not isinstance(hosts, dict):
        raise Fault(Cause.BAD_REQUEST, f"{path} is missing, or is no report of format {FORMAT}.", fix)
    entries = {}
    for name, stored in hosts.items():
        entry = _entry(stored)
        if not entry:
            raise Fault(
                Cause.BAD_REQUEST, f"{path} is no report of format {FORMAT}: its entry {name[:80]!r} is damaged.", fix
            )
        entries[name] = entry
    return entries


def succeeding(earlier: Result | None, later: Result) -> Result:
    """Return a host's later entry, with the last real verdict beside it if it has none of its own."""
    if not earlier or later.status not in _NO_VERDICTS:
        return later
    last = earlier.last_verdict if earlier.status in _NO_VERDICTS else earlier
    known = [verdict for verdict in (last, later.last_verdict) if verdict]
    return later._replace(last_verdict=max(known, key=lambda verdict: verdict.time)) if known else later


def _sound_entries(path: Path) -> dict[str, Result]:
    """A run must not fail over a damaged report, so that is set aside, and its sound entries go on."""
    old = files.read_json(str(path))
    readable = isinstance(old, dict) and old.get("format") == FORMAT and isinstance(old.get("hosts"), dict)
    sound = {name: entry for name, stored in old["hosts"].items() if (entry := _entry(stored))} if readable else {}
    if path.exists() and not (readable and len(sound) == len(old["hosts"])):
        shutil.move(path, path.with_suffix(".json.unreadable"))
    return sound


def update(directory: Path, change: Callable[[Path], dict[str, Result]]) -> Path:
    """Write the report and the page with the entries that `change` makes of the report's path, under a lock."""
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / "report.json"
    with files.locked(str(directory)):
        hosts = change(path)
        files.write_json(str(path), {"format": FORMAT, "hosts": hosts})
        files.write(str(path.with_suffix(".html")), page.render(hosts))
    return path


def save(directory: Path, hosts: dict[str, Result]) -> Path:
    """Replace these hosts' entries and keep the others, so that a run with --limit erases nothing."""

    def replace(path: Path) -> dict[str, Result]:
        known = _sound_entries(path)
        return {**known, **{name: succeeding(known.get(name), entry) for name, entry in hosts.items()}}

    return update(directory, replace)
