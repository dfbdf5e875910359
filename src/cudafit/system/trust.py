"""Whether anyone but root can change what a path leads to, and removals that others' links cannot steer."""

import contextlib
import os
import pwd
import stat
from typing import Iterator, List, Optional, Tuple

from ..model.findings import Fault
from ..model.words import Cause
from .reader import disk

_MOST_LINKS = 40  # as in the kernel


def _walk(path: str) -> Iterator[Tuple[str, Optional[os.stat_result]]]:
    """Each directory and link on the way, as the kernel would meet them. The last has no status if it is missing."""
    here, links = "/", 0
    waiting: List[str] = os.path.join(os.getcwd(), path).split("/") if path[:1] != "/" else path.split("/")
    while waiting and links < _MOST_LINKS:
        step = os.path.normpath(os.path.join(here, waiting.pop(0)))
        try:
            status = disk.lstat(step)
        except OSError:
            yield step, None
            return
        yield step, status
        if stat.S_ISLNK(status.st_mode):
            target, links = disk.readlink(step), links + 1
            here, waiting = "/" if target.startswith("/") else here, target.split("/") + waiting
        else:
            here = step


def way_to(path: str) -> List[str]:
    """List each directory and link on the way to a path, and what it ends at."""
    return [step for step, _ in _walk(path)]


def account_name(uid: int) -> str:
    """Name a user for a message, by number where the account is gone."""
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return f"the user {uid}"


def exposure(path: str) -> str:
    """Say who else could change a path, or make it if it is missing. Empty where only root can."""
    shared = ""  # a sticky directory, in which anyone may take a name that is still free
    for step, status in _walk(path):
        if status is None:
            break
        if status.st_uid:
            return f"{step} belongs to {account_name(status.st_uid)}"
        is_open = not stat.S_ISLNK(status.st_mode) and status.st_mode & (0o022 if status.st_gid else 0o002)
        shared = f"others may write in {step}" if is_open else ""
        if is_open and not status.st_mode & stat.S_ISVTX:
            break
    return shared


@contextlib.contextmanager
def beside(path: str) -> Iterator[Optional[str]]:
    """Work in a path's directory, on the bare name that this yields. None where that directory is gone."""
    steps = list(_walk(os.path.dirname(path)))
    steered = [step for step, status in steps if status and stat.S_ISLNK(status.st_mode) and status.st_uid]
    directory, status = steps[-1]
    if status is None:
        yield None
        return
    os.chdir(directory)
    try:
        # It may also have been replaced by a link since it was looked at.
        if os.geteuid() == 0 and (steered or os.getcwd() != directory):
            evidence = f"The way to {path} leads through {[*steered, directory][0]}, a link that root did not make."
            raise Fault(Cause.BAD_REQUEST, evidence, "Remove that link, and run again.")
        yield os.path.basename(path)
    finally:
        os.chdir("/")
