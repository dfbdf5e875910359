"""The installed packages and apt's sources, read from their files."""

import re
from typing import Dict, Iterator, List

from ...model import architectures
from ...model.findings import Fault
from ...model.host import Package, Source
from ...model.words import Cause
from ...system import files
from ...system.reader import disk

STANZA_BREAK = r"\n\s*\n"
_STATUS = re.compile(r"(\S+ ){3}\d{0,18}")  # with the size


def paragraphs(text: str) -> Iterator[Dict[str, str]]:
    """Yield the paragraphs of a Debian control file, with the first line of each field."""
    for paragraph in re.split(STANZA_BREAK, text):
        fields = dict(re.findall(r"^([A-Za-z][\w-]*):[ \t]*(.*?)\s*$", paragraph, re.M))
        if fields:
            yield fields


def _relations(text: str) -> List[List[str]]:
    return [re.findall(r"(?:^|\|)\s*([^\s:(|]+)", group) for group in text.split(",") if group.strip()]


def _name(fields: Dict[str, str]) -> str:
    """The name as apt prints it, with the architecture only where that is foreign."""
    architecture = fields.get("Architecture", "all")
    return fields["Package"] + ("" if architecture in ("all", architectures.debian()) else ":" + architecture)


def known(root: str = "") -> Dict[str, Package]:
    """Read what dpkg has on record, with the packages of which only configuration is left."""
    states = paragraphs(files.read(root + "/var/lib/apt/extended_states"))
    automatic = {_name(fields) for fields in states if fields.get("Auto-Installed") == "1" and "Package" in fields}
    packages = {}
    for fields in paragraphs(files.read(root + "/var/lib/dpkg/status")):
        if not (
            "Package" in fields
            and _STATUS.fullmatch(fields.get("Status", "") + " " + fields.get("Installed-Size", "0"))
        ):
            evidence = f"/var/lib/dpkg/status is damaged at the package {fields.get('Package', '')[:80]!r}."
            raise Fault(Cause.SURVEY_FAILED, evidence, "Restore it from status-old beside it, or from /var/backups.")
        wish, _, state = fields["Status"].split()
        if state != "not-installed":
            packages[_name(fields)] = Package(
                fields.get("Version", ""),
                _name(fields) in automatic,
                wish == "hold",
                state,
                _relations(fields.get("Pre-Depends", "") + "," + fields.get("Depends", "")),
                [group[0] for group in _relations(fields.get("Provides", ""))],
                int(fields.get("Installed-Size") or 0) * 1024,
            )
    return packages


def source_files(root: str = "") -> List[str]:
    """List the files that apt reads its sources from."""
    parts = [path for ending in ("list", "sources") for path in disk.glob(f"{root}/etc/apt/sources.list.d/*.{ending}")]
    return [path for path in [root + "/etc/apt/sources.list"] + sorted(parts) if disk.isfile(path)]


def _one_line_sources(path: str, text: str) -> Iterator[Source]:
    for place, line in enumerate(text.split("\n")):
        entry = re.match(r"\s*deb\s+(\[[^\]]*\])?\s*(\S+)", line)
        if entry:
            keyring = re.search(r"signed-by=([^\s\]]+)", entry.group(1) or "")
            yield Source(path, entry.group(2), keyring.group(1) if keyring else "", place)


def _stanza_sources(path: str, text: str) -> Iterator[Source]:
    for place, stanza in enumerate(re.split(STANZA_BREAK, text)):
        fields = {name.lower(): value for name, value in next(paragraphs(stanza), {}).items()}
        keyring = (fields["signed-by"] or "inline") if "signed-by" in fields else ""
        if fields.get("enabled", "yes").lower() not in ("no", "false"):
            yield from (Source(path, url, keyring, place) for url in fields.get("uris", "").split())


def sources(root: str = "") -> List[Source]:
    """List the enabled apt sources, in either format."""
    enabled: List[Source] = []
    for path in source_files(root):
        read = _stanza_sources if path.endswith(".sources") else _one_line_sources
        enabled += read(path[len(root) :], files.read(path))
    return enabled
