"""reports/report.json, and the page beside it."""

from pathlib import Path

from .. import files
from ..findings import FORMAT, Json
from . import fleet, page, text


def is_entry(entry: object) -> bool:
    """Whether the page and the summary can be made from it."""
    try:
        fleet.overview({"": entry})
        return isinstance(entry, dict) and isinstance(entry.get("time", ""), str) and bool(text.host("", entry))
    except files.MALFORMED:
        return False


def save(directory: Path, hosts: Json, only_later: bool = False) -> Path:
    """Replace these hosts' entries and keep the others, so that a run with --limit erases nothing."""
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / "report.json"
    with files.locked(str(directory)):
        old = files.read_json(str(path))
        readable = isinstance(old, dict) and old.get("format") == FORMAT and isinstance(old.get("hosts"), dict)
        if path.exists() and not readable:
            path.replace(path.with_suffix(".json.unreadable"))
        known = old["hosts"] if readable else {}
        for name, entry in hosts.items():
            if not only_later or entry.get("time", "") >= known.get(name, {}).get("time", ""):
                known[name] = entry
        files.write_json(str(path), {"format": FORMAT, "hosts": known})
        files.write(str(path.with_suffix(".html")), page.render(known))
    return path
