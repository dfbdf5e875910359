"""What one start of the probe reported. frameworks/ladder.py writes these events."""

from typing import Dict, List, NamedTuple, Optional, Sequence, Union

from .codec import Json, Rest
from .report import LoadedLibrary

COMPUTATIONS = ("convolution", "xla", "elementwise", "fit", "matmul")


class Device(NamedTuple):
    """A GPU as the driver's library offers it."""

    name: str
    address: str
    free_mb: Optional[int] = None  # where much of its memory is taken
    full: bool = False
    ignored: bool = False
    rest: Rest = Rest()

    @property
    def label(self) -> str:
        return f"{self.name} at {self.address}"


class Event(NamedTuple):
    """A rung was started, is done or has failed. Each kind of rung sets only its own facts."""

    rung: str
    subject: Optional[str]
    state: str
    error: Union[str, int] = ""  # the message of a failure, or the number that cuInit returned
    # Of the build, and of a library.
    name: str = ""
    version: Optional[str] = None
    python: Optional[str] = None
    info: Optional[Json] = None
    computations: Sequence[str] = COMPUTATIONS
    path: Optional[str] = None
    cuda: str = ""
    lacks: str = ""
    paths: List[str] = []
    said: str = ""  # what a package printed as it was imported
    # Of the compiler.
    ptxas: Optional[LoadedLibrary] = None
    libdevice: Optional[str] = None
    # Of the driver, and of the framework's list of devices.
    visible: Optional[str] = None
    denied: List[str] = []
    devices: List[Device] = []
    listed: List[int] = []
    # Of a computation.
    on: List[str] = []
    wanted: str = ""
    error_rate: float = 1.0
    gflops: Optional[float] = None
    rest: Rest = Rest()

    @property
    def message(self) -> str:
        return str(self.error)


class Run(NamedTuple):
    events: Sequence[Event]
    status: Optional[int]  # None when the time ran out
    log: str = ""
    title: str = "The framework"
    smi_timed_out: bool = False  # when it was asked for the host's MIG slices
    guest: int = 0  # which of the stack's frameworks it is about

    @property
    def computations(self) -> Sequence[str]:
        """Those that this framework owes for each GPU."""
        build = self.done("build")
        return build.computations if build else COMPUTATIONS

    @property
    def driver(self) -> Event:
        """What the driver's library answered. It has no `path` where that was not reached or does not load."""
        return self.done("driver") or Event("driver", None, "started")

    @property
    def import_failed(self) -> bool:
        return any((event.rung, event.state) == ("build", "failed") for event in self.events)

    @property
    def on_mig_slice(self) -> bool:
        """Whether the process got a MIG slice, which the driver names as in 'NVIDIA H100 MIG 1g.10gb'."""
        return any(" MIG " in device.name for device in self.devices().values())

    def done(self, rung: str, subject: Optional[str] = None) -> Optional[Event]:
        """Return the facts of a rung, if it was climbed."""
        wanted = (rung, subject, "done")
        return next((event for event in self.events if (event.rung, event.subject, event.state) == wanted), None)

    def devices(self) -> Dict[str, Device]:
        """List the GPUs that the driver offered, less the ignored ones, by their subject in events."""
        return {str(ordinal): device for ordinal, device in enumerate(self.driver.devices) if not device.ignored}

    def gpu(self, subject: Optional[str]) -> Optional[str]:
        """Name the GPU that an event is about, if it is about one."""
        device = self.devices().get(subject or "")
        return device.label if device else None
