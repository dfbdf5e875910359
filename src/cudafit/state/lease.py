"""The lease that keeps two runs on one host apart.

A run is many short processes on the host, so no lock there can last as long as it does. The lease names the
controller's process instead, and that controller can tell when it is dead.
"""

import contextlib
import os
import socket
import time
from typing import Iterator, Optional

from ..model.codec import Json
from ..model.findings import Fault
from ..system import files, paths

LIFETIME = 3 * 3600


def identify(pid: int) -> Json:
    """A process of this machine, in terms that a later process with the same pid does not share."""
    fields = files.read(f"/proc/{pid}/stat").rpartition(")")[2].split()
    started = fields[19] if fields and fields[0] != "Z" else ""
    return {"controller": socket.gethostname(), "pid": pid, "started": started}


def is_dead(run: Json) -> bool:
    """On a controller: whether a run is known to have ended."""
    if run["controller"] != socket.gethostname():
        return False
    try:
        os.kill(run["pid"], 0)
    except ProcessLookupError:
        return True
    except PermissionError:
        return False
    return identify(run["pid"]) != run


def holder(path: str = paths.LEASE) -> Optional[Json]:
    lease = files.read_json(path)
    try:
        return {**lease, "run": dict(lease["run"])} if time.time() - lease["taken"] < LIFETIME else None
    except files.MALFORMED:
        return None


def busy(lease: Json) -> Fault:
    run, minutes = lease["run"], (time.time() - lease["taken"]) // 60
    return Fault(
        "host-busy",
        f"Another cudafit run (process {run['pid']} on {run['controller']}) took this host {minutes:.0f} minutes ago.",
        f"Wait for it. If it is dead, run again from {run['controller']}, or remove {paths.LEASE} on the host.",
    )


class Working(Fault):
    """A step of the lease's run is at work. Only a controller can tell whether that run is over, and so to wait."""

    def __init__(self, lease: Json) -> None:
        fault = busy(lease)
        super().__init__(fault.cause, fault.evidence + " One of its steps is still at work.", "Wait for that.")
        self.facts = {"held_by": lease["run"]}


def take(run: Json, dead: Optional[Json], packages: object, path: str = paths.LEASE) -> None:
    """Take the lease, unless a run other than the one known to be `dead` has it. It notes the packages at its start."""
    with files.locked(os.path.dirname(path)):
        lease = holder(path)
        if lease and lease["run"] not in (run, dead):
            raise busy(lease)
        files.write_json(path, {"run": run, "taken": time.time(), "packages": packages})


@contextlib.contextmanager
def held(run: Json, dead: Optional[Json]) -> Iterator[None]:
    take(run, dead, None)
    try:
        yield
    finally:
        files.remove(paths.LEASE)


def held_by(run: Json, path: str = paths.LEASE) -> Optional[Json]:
    lease = files.read_json(path)
    return lease if isinstance(lease, dict) and lease.get("run") == run else None
