"""The ledger: what cudafit changed on a host, written before each change. docs/uninstall.md gives the format."""

from typing import Any, Dict, Iterable, List, NamedTuple, Optional, Union

from .codec import Rest, omitting
from .entries import Entry, entry_of
from .findings import FORMAT
from .host import CudaLink, LoginFile
from .offers import Keyring
from .request import DEFAULT_FRAMEWORK, Request
from .stack import Part, Stack


class DriverRecord(NamedTuple):
    source: str
    version: str
    module: str
    packages: Dict[str, str]
    pins: Dict[str, str]
    replaced: str  # the version of the admin's driver that was there before
    boot: str  # in which it was installed
    rest: Rest = Rest()


class RepositoryRecord(NamedTuple):
    url: str
    managed: bool
    sha256: str
    fingerprint: str
    key: Optional[Keyring] = None  # of an rpm repository
    rest: Rest = omitting("key")


class LocalRepoRecord(NamedTuple):
    package: str
    keyring: str
    rest: Rest = Rest()


class ProfileRecord(NamedTuple):
    path: str
    login: Optional[LoginFile]
    others: List[str] = []  # the snippets for fish and csh
    loader: str = ""  # the file in ld.so.conf.d
    rest: Rest = omitting("others", "loader")


class Retired(NamedTuple):
    """What a later choice has replaced, and the removal step has yet to undo."""

    profile: ProfileRecord
    rest: Rest = Rest()


class HealthRecord(NamedTuple):
    metrics: str
    digest: str = ""  # of the check's settings and code
    rest: Rest = Rest()


class ComponentRecord(NamedTuple):
    """The packages and files of a step, and the services that it has enabled."""

    source: str
    packages: Dict[str, str]
    files: List[str] = []
    services: List[str] = []
    rest: Rest = omitting("files", "services")


class Move(NamedTuple):
    """A file of someone else's that a repair put aside."""

    path: str
    aside: str
    owner: str
    base64: Optional[str]  # the edited copy that takes its place
    was: str = ""  # the SHA-256 of the content that was edited
    reason: str = ""
    rest: Rest = Rest()


class Claim(NamedTuple):
    root: bool  # it was asked for, and is no mere dependency
    purge: bool  # its configuration is ours too
    rest: Rest = Rest()


class Before(NamedTuple):
    """What was at a path before cudafit wrote there."""

    kind: str  # absent, link or file
    target: Optional[str] = None
    base64: Optional[str] = None
    mode: Optional[int] = None
    owner: List[int] = []  # the user's id and the group's
    rest: Rest = omitting("target", "base64", "mode", "owner")


class Unfinished(NamedTuple):
    """What a run set out to do, with the stacks, the driver and the link that the host had before it."""

    steps: List[str]
    packages: List[str]
    stacks: List[str]
    driver: Optional[DriverRecord]
    cuda_link: Optional[CudaLink]
    rest: Rest = Rest()


# The records that have a field of their own. That of any other step is in `components`.
_RECORD_FIELDS = ("driver", "repository", "local_repo", "profile", "containers", "fabric", "health", "settings")


class Ledger(NamedTuple):
    format: int
    prefix: Optional[str]
    stacks: List[Stack]
    driver: Optional[DriverRecord]
    repository: Optional[RepositoryRecord]
    local_repo: Optional[LocalRepoRecord]
    profile: Optional[ProfileRecord]
    cuda_link: Optional[CudaLink]
    retired: List[Retired]
    aside: List[Move]
    packages: Dict[str, Claim]
    files: Dict[str, Optional[Before]]  # None in a plan, until the ledger is stored
    trees: List[str]
    directories: List[str]
    # A ledger of an earlier release lacks the fields from here on.
    containers: Optional[ComponentRecord] = None
    fabric: Optional[ComponentRecord] = None
    health: Optional[HealthRecord] = None
    edits: Dict[str, Optional[Before]] = {}  # files of the admin's in which cudafit has a part
    settings: List[str] = []
    written: Dict[str, List[str]] = {}  # the digests of every content that cudafit has given a file
    unfinished: Optional[Unfinished] = None
    components: Dict[str, ComponentRecord] = {}
    rest: Rest = omitting("components")

    @property
    def root(self) -> str:
        """The prefix, which every ledger that has a stack has."""
        return self.prefix or ""

    def record_names(self) -> List[str]:
        """Name the records that it has, apart from its stacks."""
        return [name for name in _RECORD_FIELDS if getattr(self, name)] + sorted(self.components)

    def without(self, names: Iterable[str]) -> "Ledger":
        """Return a copy that lacks the named records."""
        gone = set(names)
        emptied: Dict[str, Any] = {name: getattr(empty_ledger(), name) for name in _RECORD_FIELDS if name in gone}
        components = {name: record for name, record in self.components.items() if name not in gone}
        return self._replace(components=components, **emptied)

    def with_records(self, other: "Ledger", names: Iterable[str]) -> "Ledger":
        """Return a copy that has the named records of another ledger."""
        taken = set(names)
        fields: Dict[str, Any] = {name: getattr(other, name) for name in _RECORD_FIELDS if name in taken}
        components = {name: record for name, record in other.components.items() if name in taken}
        return self._replace(components={**self.components, **components}, **fields)

    def package_records(self) -> List[Union[Part, DriverRecord, ComponentRecord]]:
        """List every record that has a `source` and `packages`."""
        records: List[Union[Part, DriverRecord, ComponentRecord, None]] = [self.driver, self.containers, self.fabric]
        records += [part for stack in self.stacks for part in stack.parts]
        return [record for record in [*records, *self.components.values()] if record]

    def uses_nvidias_repository(self) -> bool:
        return any(record.source == "nvidia" for record in self.package_records())

    def was_interrupted(self, step: str) -> bool:
        """Say whether an earlier run set out to take a step, and did not reach its own end."""
        return self.unfinished is not None and step in self.unfinished.steps


def empty_ledger() -> Ledger:
    """Return the ledger of a host that cudafit has not changed."""
    return Ledger(FORMAT, None, [], None, None, None, None, None, [], [], {}, {}, [], [])


def requested_frameworks(request: Request, ledger: Ledger) -> List[Entry]:
    """List the frameworks of this run: those named, else those that the host has, else the default.

    A run that installs the driver and no stack has no default.
    """
    if request.is_for_driver_alone:
        return []
    default = [] if "driver" in request.parts and "stacks" not in request.parts else [DEFAULT_FRAMEWORK]
    return list(map(entry_of, list(request.frameworks) or [stack.entry() for stack in ledger.stacks] or default))
