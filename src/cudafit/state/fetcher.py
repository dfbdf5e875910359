"""The one process that fetches ahead for a run: starting it, and ending it. It holds a lock while it lives."""

import contextlib
import fcntl
import os
import signal
from typing import IO, Callable

from ..system import files, paths


def _try_to_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def is_running() -> bool:
    """Say whether it is at work."""
    if not os.path.exists(paths.FETCHER):
        return False
    with open(paths.FETCHER) as file:
        return not _try_to_lock(file)


def _detach() -> None:
    """Let go of the module's streams, or Ansible would wait for this process too."""
    os.setsid()
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)


def start(work: Callable[[], None]) -> None:
    """Call a function in that process, unless it is running."""
    os.umask(0o022)
    os.makedirs(paths.DOWNLOADS, exist_ok=True)
    with open(paths.FETCHER, "a") as file:
        if not _try_to_lock(file):
            return
        file.truncate(0)
        child = os.fork()
        if child == 0:
            try:
                _detach()
                work()
            finally:
                os._exit(0)  # which also ends its threads
        file.write(str(child))


def stop() -> None:
    """End it, and wait until it has ended its downloads."""
    pid = files.read(paths.FETCHER)
    if pid and is_running():
        with contextlib.suppress(ProcessLookupError):
            os.kill(int(pid), signal.SIGTERM)
        with files.locked(paths.FETCHER):
            pass
