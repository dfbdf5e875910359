"""The state of each step of a run, from its events."""

import enum
import time
from collections.abc import Sequence
from dataclasses import dataclass

from ...model.plan import Step
from ...portable import heartbeat
from . import events
from .events import Event
from .meter import Meter, Reading

_TITLES = {
    "repository": "Package sources",
    "settings": "Driver settings",
    "subnet": "NVLink subnet manager",
    "driver": "NVIDIA driver",
    "fabric": "Fabric Manager",
    "dcgm": "DCGM",
    "toolkit": "CUDA toolkit",
    "cudnn": "cuDNN",
    "containers": "Container toolkit",
    "cdi": "CDI file",
    "framework": "Python environment",
    "profile": "Login profile",
    "health": "Health check",
    events.PROOF: "Proof: a test convolution",
}
_HINTS = {"driver": "its kernel module can take minutes to build"}


class State(enum.StrEnum):
    WAITING = "waiting"
    WORKING = "working"
    DONE = "done"
    FAILED = "failed"
    SKIPPED = "not run"


@dataclass
class Row:
    """One step, as it is shown."""

    step: str
    has_downloads: bool = False
    state: State = State.WAITING
    started: float = 0
    ended: float = 0

    @property
    def title(self) -> str:
        return _TITLES.get(self.step, self.step.capitalize())

    @property
    def hint(self) -> str:
        return _HINTS.get(self.step, "") if self.state == State.WORKING else ""

    @property
    def duration(self) -> str:
        return heartbeat.clock((self.ended or time.monotonic()) - self.started) if self.started else ""


class Tracker:
    """Follows a run's events."""

    def __init__(self, steps: Sequence[Step], meter: Meter) -> None:
        downloading = {step.component for step in steps if step.size.download}
        self.rows = [Row(name, name in downloading) for name in dict.fromkeys(step.component for step in steps)]
        self.reading: Reading | None = None
        self._meter = meter

    @property
    def current(self) -> Row | None:
        return next((row for row in self.rows if row.state == State.WORKING), None)

    def _end_current(self, state: State) -> list[Row]:
        row = self.current
        if not row:
            return []
        row.state, row.ended = state, time.monotonic()
        return [row]

    def _begin(self, step: str) -> list[Row]:
        """Ansible passes through the steps that are not due too. Only the proof comes without being in the plan."""
        if step == events.PROOF and all(row.step != step for row in self.rows):
            self.rows.insert(sum(row.state != State.WAITING for row in self.rows), Row(step))
        row = next((row for row in self.rows if row.step == step and row.state == State.WAITING), None)
        if not row:
            return []
        ended = self._end_current(State.DONE)
        row.state, row.started = State.WORKING, time.monotonic()
        return [*ended, row]

    def take(self, event: Event) -> list[Row]:
        """Go on by one event, and return the rows that it has changed."""
        if event.kind == events.WORKING:
            return self._begin(event.step)
        if event.kind == events.FAILED:
            return self._end_current(State.FAILED)
        for row in (row for row in self.rows if row.state == State.WAITING):
            row.state = State.SKIPPED
        self.reading = None
        return self._end_current(State.DONE)

    def measure(self) -> None:
        """Read the meter, for as long as a step that downloads has not ended."""
        is_due = any(row.has_downloads and row.state in (State.WAITING, State.WORKING) for row in self.rows)
        reading = self._meter.read() if is_due else None
        self.reading = reading if reading and reading.arrived else None
