"""What a run, a proof or the doctor says of a host. report.json holds a Result for each."""

from typing import Dict, List, NamedTuple, Optional

from .codec import Json, Rest, omitting
from .findings import Finding
from .plan import GpuEntry, StackPlan, Step, VersionRange, WayBack
from .words import Cause, Status


class LoadedLibrary(NamedTuple):
    version: Optional[str] = None
    path: Optional[str] = None
    rest: Rest = Rest()


class Measurement(NamedTuple):
    """How far one device's results were from the reference, and how fast it was."""

    device: str
    convolution_error: float
    xla_error: Optional[float] = None
    elementwise_error: Optional[float] = None
    fit_error: Optional[float] = None
    matmul_gflops: Optional[float] = None
    rest: Rest = Rest()

    @property
    def model(self) -> str:
        """The GPU's name without its address. Empty for the CPU."""
        return self.device.rpartition(" at ")[0]


class Proof(NamedTuple):
    devices: List[Measurement] = []
    time: str = ""
    user: str = ""
    reused: bool = False
    build_info: Optional[Json] = None  # as the framework gave it
    rest: Rest = Rest()


class StackResult(NamedTuple):
    """One that was only planned has `cuda` and `cudnn`, and no `python`."""

    framework: str
    status: Status
    name: str = ""
    python: Optional[str] = None
    libraries: Dict[str, LoadedLibrary] = {}
    proof: Optional[Proof] = None
    sources: Dict[str, str] = {}
    activate: str = ""
    run: str = ""
    module: Optional[str] = None
    kernel: Optional[str] = None
    python_version: Optional[str] = None
    log: Optional[str] = None
    cuda: str = ""
    cudnn: Optional[VersionRange] = None
    guests: List["StackResult"] = []  # the further frameworks in its environment
    notes: List[str] = []
    rest: Rest = omitting("cuda", "cudnn", "guests", "notes")

    def version_of(self, library: str) -> Optional[str]:
        return self.libraries.get(library, LoadedLibrary()).version


class DriverState(NamedTuple):
    """What the plan, the proof or the doctor knows of the driver. Each leaves out the others' fields."""

    version: Optional[str] = None
    loaded: Optional[str] = None
    origin: Optional[str] = None
    module: Optional[str] = None
    built_for: List[str] = []
    secure_boot: bool = False
    action: str = ""
    reason: str = ""
    proof: Optional[Proof] = None  # of the driver alone, where no stack is asked for
    rest: Rest = omitting("action", "reason", "proof")


class ResolvedLibrary(NamedTuple):
    """The copy of a library that the loader takes, and those that it shadows."""

    path: Optional[str]
    file: Optional[str]
    via: Optional[str]
    shadowed: List[str]
    version: Optional[str] = None
    rest: Rest = omitting("version")


class EnvironmentResult(NamedTuple):
    """What the doctor saw in one Python environment."""

    python: str
    framework: Optional[str]
    libraries: Dict[str, ResolvedLibrary]
    bare: List[Measurement]  # of the convolution with no framework
    proof: Optional[Proof] = None
    log: Optional[str] = None
    cpu_matmul_gflops: Optional[float] = None  # beside those of the GPUs in `proof`
    rest: Rest = Rest()


class ExaminedSystem(NamedTuple):
    name: str
    kernel: str
    wsl: bool
    container: bool


# Each maker of a Result knows only some of these.
_MAY_BE_UNKNOWN = (
    "environments",
    "notes",
    "memory_holders",
    "format",
    "system",
    "drained",
    "last_verdict",
    "host",
    "source",
)


class Result(NamedTuple):
    """A list that is None was not looked at."""

    status: Status
    findings: List[Finding] = []
    driver: Optional[DriverState] = None
    gpus: Optional[List[GpuEntry]] = None
    stacks: Optional[List[StackResult]] = None
    notes: Optional[List[str]] = None
    # The doctor's.
    environments: Optional[List[EnvironmentResult]] = None
    memory_holders: Optional[List[str]] = None
    format: Optional[int] = None
    system: Optional[ExaminedSystem] = None
    # The report's.
    time: str = ""
    steps: Optional[List[Step]] = None
    drained: Optional[bool] = None
    last_verdict: Optional["Result"] = None  # where this run changed and proved nothing
    host: str = ""  # with `source`, where a merge keeps several entries of one name
    source: str = ""
    rest: Rest = omitting("driver", "gpus", "stacks", "time", "steps", *_MAY_BE_UNKNOWN)

    @property
    def error_causes(self) -> List[Cause]:
        """Those of its errors, each once."""
        return list(dict.fromkeys(one.cause for one in self.findings if one.is_error))


# A host's entry in the report names its driver even where none is known.
AS_ENTRY = omitting(*_MAY_BE_UNKNOWN)


class Agenda(NamedTuple):
    """What the controller reads in the answer of a module that plans an install, an uninstall or a repair."""

    due: bool = False
    result: Optional[Result] = None  # where it is known without a run
    driver: Optional[DriverState] = None
    gpus: List[GpuEntry] = []
    stacks: List[StackPlan] = []
    steps: List[Step] = []
    findings: List[Finding] = []
    deferred: bool = False
    way_back: Optional[WayBack] = None
    disturbs: bool = True  # a job could notice one of its steps
