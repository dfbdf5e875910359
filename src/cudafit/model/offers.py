"""What a source offers, and what apt or dnf would do."""

from typing import Dict, List, NamedTuple, Sequence

from .codec import Rest, omitting


class Listed(NamedTuple):
    """A system package at one of the versions that a source has."""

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
    url: str = ""  # with its `sha256`; unknown for some sources, from which the package manager alone downloads
    sha256: str = ""
    file: str = ""  # its name in apt's cache


class Transaction(NamedTuple):
    install: Dict[str, Change]  # with upgrades
    remove: Sequence[str] = ()


class CondaRecord(NamedTuple):
    """A package as a conda channel lists it."""

    name: str
    version: str
    build: str
    build_number: int
    file: str
    sha256: str
    size: int
    depends: List[str] = []
    rest: Rest = Rest()


class Keyring(NamedTuple):
    """NVIDIA's signing key: for apt the package cuda-keyring, and for dnf the key's own text."""

    url: str
    sha256: str = ""
    size: int = 0
    path: str = ""  # to which it is downloaded
    text: str = ""
    package: str = ""  # under which rpm keeps the key
    rest: Rest = omitting("sha256", "size", "path", "text", "package")


class LocalRepoFile(NamedTuple):
    """A cudnn-local-repo file of the user's."""

    path: str
    package: str
    size: int
    disk: int
    index_: str  # the text of its Packages file
    keyring: str
    version: str = ""
    on_controller: bool = False


class Origin(NamedTuple):
    """Where a host finds NVIDIA's repository, and by what it trusts it."""

    url: str = ""
    list_path: str = ""
    managed: bool = False  # false where the admin has added this source already
    has_keyring: bool = False
    sha256: str = ""
    fingerprint: str = ""
    key_file: str = ""  # in an rpm repository


class Pins(NamedTuple):
    """What keeps the package manager at cudafit's choices."""

    text: str = ""  # apt's preferences, or dnf's repository file
    stream: str = ""  # of dnf's module for the driver
    locks: List[str] = []
