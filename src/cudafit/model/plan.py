"""A plan: the steps that are due on a host, each with its reason."""

from typing import Any, Dict, List, NamedTuple, Optional, Sequence

from .codec import Json, Rest, omitting
from .findings import Finding
from .host import CudaLink
from .ledger import Ledger, Move, ProfileRecord
from .stack import CondaFile, Hook, Stack, WheelFile


class FileText(NamedTuple):
    """A file that a role is to write."""

    path: str
    content: str
    mode: str = "0644"
    rest: Rest = omitting("mode")


class Size(NamedTuple):
    download: int = 0
    disk: int = 0


class Step(NamedTuple):
    component: str
    summary: str
    reason: str
    packages: List[str] = []
    source: Optional[str] = None
    size: Size = Size()
    removes: List[str] = []
    rest: Rest = omitting("removes")


class SystemPlan(NamedTuple):
    name: str
    base: str
    repository: Optional[str]


class DriverPlan(NamedTuple):
    action: str  # install, keep or skip
    reason: str
    min: str
    max_branch: Optional[int]
    module: str
    version: Optional[str]


class GpuEntry(NamedTuple):
    name: str
    address: str = ""
    capability: str = ""
    generation: str = ""
    mig: List[str] = []  # the profile of each of its slices, such as 1g.10gb, where the doctor has looked
    rest: Rest = omitting("mig")


class VersionRange(NamedTuple):
    min: str
    below: str


class StackPlan(NamedTuple):
    name: str
    framework: str
    cuda: str
    cudnn: VersionRange
    project: str = ""  # the file that was read
    python_version: str = ""  # where the request or the project decides it
    others: List[str] = []  # the further frameworks in its environment
    packages: List[str] = []  # torchvision and torchaudio, as they go with PyTorch
    notes: List[str] = []
    rest: Rest = omitting("project", "python_version", "others", "packages", "notes")


class Download(NamedTuple):
    url: str
    sha256: str


class DebFile(NamedTuple):
    """A package's file, as a signed index lists it."""

    url: str
    sha256: str
    name: str  # in apt's cache


class Fetch(NamedTuple):
    """What one component's step needs from the network, and may be fetched while earlier steps install."""

    component: str
    packages: List[DebFile] = []
    wheels: List[WheelFile] = []
    conda: List[CondaFile] = []
    environments: List[Stack] = []


class Plan(NamedTuple):
    """The fields up to `findings` are those that `cudafit plan` prints. The others are for the run."""

    format: int
    system: SystemPlan
    driver: DriverPlan
    gpus: List[GpuEntry]
    stacks: List[StackPlan]
    steps: List[Step]
    findings: List[Finding]
    deferred: bool = False  # a change of driver waits
    downloads: List[Download] = []  # the system packages, for a mirror
    work: Dict[str, Json] = {}  # each role's variables
    fetches: List[Fetch] = []  # in the order of the steps
    verify: List[Stack] = []
    disturbs: bool = True  # a job could notice one of its steps
    ledger: Optional[Ledger] = None  # to be stored before the first step


class AfterProof(NamedTuple):
    """What a run still does once it knows the proof's status."""

    restore: List[FileText] = []  # the profile of the stack that was there before
    ldconfig: bool = False
    removes: bool = False


class WayBack(NamedTuple):
    """The fields to replace in a request, so that it asks for what the host had before an upgrade."""

    frameworks: List[Any]
    containers: bool
    driver: str
    driver_source: str
    packages: List[str] = []
    source: str = "auto"
    prune: bool = True
    driver_module: str = "auto"
    dcgm: bool = False


class Removal(NamedTuple):
    """What a prune or an uninstall takes away, and what has to follow from that."""

    purge: List[str] = []
    remove: List[str] = []  # packages whose configuration was there before
    keys: List[str] = []  # that rpm imported
    left: Dict[str, str] = {}  # packages of ours that stay, each with the reason
    files: List[str] = []
    edits: List[str] = []
    trees: List[str] = []
    directories: List[str] = []  # which go if they are empty
    hooks: List[Hook] = []
    logins: List[ProfileRecord] = []
    aside: List[Move] = []
    stacks: List[str] = []
    records: List[str] = []
    cuda_link: Optional[CudaLink] = None
    disk: int = 0
    lists_added_packages: bool = True  # an uninstall leaves that to the report
    ldconfig: bool = False
    timer: bool = False
    services: List[str] = []  # that cudafit enabled
    units: bool = False
    reload: bool = False  # Docker
    initramfs: bool = False


class RemovalPlan(NamedTuple):
    removal: Removal
    findings: List[Finding]
    waits: bool = False  # something that is in use stays, for a later uninstall


class HealthSettings(NamedTuple):
    """What the health check is built with."""

    gpu_count: int
    ignore_gpus: Sequence[str]
    metrics_dir: str
    matrix: Json  # the parts of matrix.yml that are about GPUs
    code: Optional[str] = None

    @property
    def metrics_file(self) -> str:
        return self.metrics_dir + "/cudafit.prom"
