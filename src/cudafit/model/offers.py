"""What a source offers, and what apt or dnf would do."""

from typing import Dict, NamedTuple, Sequence


class Listed(NamedTuple):
    name: str
    version: str


class Wheel(NamedTuple):
    version: str
    size: int
    sha256: str
    url: str = ""
    architecture: str = ""  # empty where it runs on any
    glibc: str = "0"


class Change(NamedTuple):
    version: str
    download: int = 0
    disk: int = 0
    url: str = ""  # with its `sha256`, known at least where a mirror is in use
    sha256: str = ""


class Transaction(NamedTuple):
    install: Dict[str, Change]  # with upgrades
    remove: Sequence[str] = ()
