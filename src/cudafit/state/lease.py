"""The lease that keeps two runs on one host apart.

A run is many short processes on the host, so no lock there can last as long as it does. The lease names the
controller's process instead, and that controller can tell when it is dead.
"""

import contextlib
import os
import socket
import time
from typing import Iterator, List, NamedTuple, Optional

from ..model import codec
from ..model.findings import Fault
from ..model.words import Cause
from ..system import files, paths

LIFETIME = 3 * 3600


class RunId(NamedTuple):
    """A controller's process, in terms that a later process with the same pid does not share."""

    controller: str
    pid: int
    started: str


class Lease(NamedTuple):
    run: RunId
    taken: float
    packages: Optional[List[str]] = None  # those that the host had at the run's start


def identify(pid: int) -> RunId:
    """Describe a process of this machine."""
    fields = files.read(f"/proc/{pid}/stat").rpartition(")")[2].split()
    return RunId(socket.gethostname(), pid, fields[19] if fields and fields[0] != "Z" else "")


def _read(path: str) -> Optional[Lease]:
    try:
        return codec.load(Lease, files.read_json(path))
    except codec.Malformed:
        return None


def is_dead(run: RunId) -> bool:
    """Say whether a run is known to have ended, which only its own controller can tell."""
    if run.controller != socket.gethostname():
        return False
    try:
        os.kill(run.pid, 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        return False
    return identify(run.pid) != run


def holder(path: str = paths.LEASE) -> Optional[Lease]:
    """Read the lease, unless there is none or it has run out."""
    lease = _read(path)
    return lease if lease and time.time() - lease.taken < LIFETIME else None


def busy(lease: Lease) -> Fault:
    """Make the refusal for a host that another run has."""
    run, minutes = lease.run, (time.time() - lease.taken) // 60
    return Fault(
        Cause.HOST_BUSY,
        f"Another cudafit run (process {run.pid} on {run.controller}) took this host {minutes:.0f} minutes ago.",
        f"Wait for it. If it is dead, run again from {run.controller}, or remove {paths.LEASE} on the host.",
    )


def check_free(lease: Optional[Lease], run: RunId) -> None:
    """Raise if a host's lease is that of another run, which may still be alive."""
    if lease and lease.run != run and not is_dead(lease.run):
        raise busy(lease)


class Working(Fault):
    """A step of the lease's run is at work. Only a controller can tell whether that run is over, and so to wait."""

    def __init__(self, lease: Lease) -> None:
        fault = busy(lease)
        super().__init__(fault.cause, fault.evidence + " One of its steps is still at work.", "Wait for that.")
        self.facts = {"held_by": codec.dump(lease.run)}


def take(run: RunId, dead: Optional[RunId], packages: Optional[List[str]], path: str = paths.LEASE) -> None:
    """Take the lease, unless a run other than the one known to be `dead` has it. It notes the packages at its start."""
    with files.locked(os.path.dirname(path)):
        lease = holder(path)
        if lease and lease.run not in (run, dead):
            raise busy(lease)
        files.write_json(path, Lease(run, time.time(), packages))


@contextlib.contextmanager
def held(run: RunId, dead: Optional[RunId]) -> Iterator[None]:
    """Hold the lease for the length of a block."""
    take(run, dead, None)
    try:
        yield
    finally:
        files.remove(paths.LEASE)


def held_by(run: RunId, path: str = paths.LEASE) -> Optional[Lease]:
    """Read the lease if this run took it, however long ago."""
    lease = _read(path)
    return lease if lease and lease.run == run else None
