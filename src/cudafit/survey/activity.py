"""What else is changing this host: a step that outlived its run, or another user of apt, dpkg or rpm."""

import contextlib
import fcntl
import glob
import os
import select
import struct
import time
from typing import Callable, List

from ..model.findings import Fault
from ..model.words import Cause
from ..state import lease
from ..system import files

# roles/cudafit/tasks/guarded.yml sets it for every task that changes a host.
_STEP = b"CUDAFIT_STEP=1"
_STDOUT, _STDERR = 1, 2
_LOCKS = (
    *("/var/lib/dpkg/lock-frontend", "/var/lib/dpkg/lock", "/var/lib/apt/lists/lock", "/var/cache/apt/archives/lock"),
    "/var/lib/rpm/.rpm.lock",
)
_FLOCK = struct.Struct("hhqqi4x")  # l_type, l_whence, l_start, l_len and l_pid of fcntl.h


def _started_by_steps(is_wanted: Callable[[str], bool]) -> List[int]:
    """List those of root's processes that are steps or descend from one. `is_wanted` gets a directory of /proc."""
    found = []
    for process in glob.glob("/proc/[0-9]*"):
        with contextlib.suppress(OSError):
            is_candidate = os.stat(process).st_uid == 0 and is_wanted(process)
            if is_candidate and _STEP in files.read_bytes(process + "/environ").split(b"\0"):
                found.append(int(os.path.basename(process)))
    return found


def _steps() -> List[int]:
    """List their processes. A module goes on to its end when its controller is killed. Its daemons do not count."""
    return _started_by_steps(lambda process: "python" in files.read(process + "/comm"))


def _is_dkms(process: str) -> bool:
    """Say whether a process is dkms. That is a script, so its path comes second, after the shell's."""
    arguments = files.read(process + "/cmdline").split("\0")
    return len(arguments) > 1 and os.path.basename(arguments[1]) == "dkms"


def is_building_module() -> bool:
    """Say whether a step has DKMS at work."""
    return bool(_started_by_steps(_is_dkms))


def _has_poll_event(pid: int, stream: int, events: int) -> bool:
    """Say whether a process's output stream has one of these events now. An error or a hang-up always counts."""
    descriptor = os.open(f"/proc/{pid}/fd/{stream}", os.O_WRONLY | os.O_NONBLOCK | os.O_NOCTTY)
    try:
        poll = select.poll()
        poll.register(descriptor, events)
        return bool(poll.poll(0))
    finally:
        os.close(descriptor)


def _is_heard(pid: int) -> bool:
    """Say whether anyone still reads a process's output. sshd stops doing so when the controller has gone."""
    return not _has_poll_event(pid, _STDOUT, 0)


def _is_stranded(pid: int) -> bool:
    """Say whether a step is stuck on an error that nobody reads, and so does no work and will not end.

    A controller that is killed while it sends a module leaves Python with half of it. The syntax error quotes a line
    that is longer than a pipe holds, and sshd keeps that pipe open, unread, for as long as the shared connection lasts.
    """
    with contextlib.suppress(OSError):  # it has just ended, or its streams cannot be opened
        has_room_for_errors = _has_poll_event(pid, _STDERR, select.POLLOUT)
        return not has_room_for_errors and not _is_heard(pid)
    return False


def has_awaited_step() -> bool:
    """Say whether a step is at work, outside this process's session, for whose answer a controller waits."""
    for pid in _steps():
        with contextlib.suppress(OSError):  # it has just ended
            if os.getsid(pid) != os.getsid(0) and _is_heard(pid):
                return True
    return False


def _package_lock() -> str:
    """Who holds one, if anyone."""
    for path in _LOCKS:
        with contextlib.suppress(OSError), open(path, "rb") as file:
            answer = _FLOCK.unpack(fcntl.fcntl(file, fcntl.F_GETLK, _FLOCK.pack(fcntl.F_WRLCK, 0, 0, 0, 0)))
            if answer[0] != fcntl.F_UNLCK:
                name = files.read(f"/proc/{answer[4]}/comm").strip()
                return f"{name} (process {answer[4]}) holds {path}" if name else f"Another process holds {path}"
    return ""


def await_quiet(timeout: int) -> None:
    """Wait until nothing else changes the host, since a survey would take a half-made change for damage."""
    held = lease.holder()
    if held and any(not _is_stranded(pid) for pid in _steps()):
        raise lease.Working(held)
    deadline = time.time() + timeout
    holder = _package_lock()
    while holder and time.time() < deadline:
        time.sleep(1)
        holder = _package_lock()
    if holder:
        fix = "Let it finish, or raise cudafit_lock_timeout. Do not remove the lock."
        raise Fault(Cause.PACKAGES_LOCKED, f"{holder}, and did not let go in {timeout} seconds.", fix)
