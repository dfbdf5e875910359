"""The answer of a run that had nothing to do, kept for as long as nothing that it rests on changes.

Most runs on a farm are such runs, and most of a survey's time goes to loading its code. Checking the answer needs
only this file and one record. system/reader.py notes what is to be watched.
"""

import glob
import hashlib
import json
import os
import socket
from typing import Any, List, NamedTuple, Optional, Sequence

from ..model.watched import Watched

_KERNELS_OWN = ("/proc/", "/sys/")


class Kept(NamedTuple):
    state: str
    watched: Watched
    answer: object


def _matches(patterns: Sequence[str]) -> List[str]:
    return [path for pattern in patterns for path in sorted(glob.glob(pattern))]


def _stamp(path: str) -> Any:
    """The kernel's files have no times of their own, so their content counts."""
    try:
        if path.startswith(_KERNELS_OWN):
            with open(path, "rb") as file:
                return file.read().hex()
        status = os.stat(path)
    except OSError as error:
        return error.errno
    if path.startswith("/dev/"):
        return status.st_mode, status.st_gid
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode, status.st_uid


def _status(path: str, with_content: bool) -> Any:
    try:
        status = os.stat(path)
    except OSError as error:
        return error.errno
    if with_content:
        return status.st_mode, status.st_uid, status.st_gid, status.st_ino, status.st_size, status.st_mtime_ns
    return status.st_mode, status.st_uid, status.st_gid


def _target(path: str) -> Any:
    """The link's own text and owner, and which file it ends at."""
    try:
        return os.readlink(path), os.lstat(path).st_uid, os.stat(path).st_ino
    except OSError as error:
        return error.errno


def digest(watched: Watched) -> str:
    """Return a text that changes when any of the watched files does."""
    stamps = [(path, _stamp(path)) for path in _matches(watched.patterns)]
    statuses = [_status(path, True) for path in watched.paths] + [_status(path, False) for path in watched.ways]
    targets = list(map(_target, watched.links))
    return hashlib.sha256(json.dumps([stamps, statuses, targets, _matches(watched.listings)]).encode()).hexdigest()


def _state(key: str, watched: Watched) -> str:
    who = (os.geteuid(), os.environ.get("SUDO_USER"), socket.gethostname())
    return hashlib.sha256(json.dumps([key, who, digest(watched)]).encode()).hexdigest()


def _changed_since(watched: Watched, began: float) -> bool:
    """A directory of which only the mode counts, such as /run, has its time changed by whatever happens in it."""
    checked = [path for path in [*watched.ways, *watched.links, *_matches(watched.listings)] if not os.path.isdir(path)]
    on_disk = [
        path
        for path in [*_matches(watched.patterns), *watched.paths, *checked]
        if not path.startswith((*_KERNELS_OWN, "/dev/"))
    ]
    return any(os.stat(path).st_ctime >= began for path in on_disk if os.path.exists(path))


def kept(key: str, watched: Watched, answer: object, began: float) -> Optional[Kept]:
    """Make what is to be stored, unless the host has changed since the survey `began`."""
    state = _state(key, watched)
    return None if _changed_since(watched, began) else Kept(state, watched, answer)


def recall(path: str, key: str) -> object:
    """Return the stored answer if it still holds. `key` stands for the request, the matrix and cudafit's own code."""
    try:
        with open(path, encoding="utf-8") as file:
            stored = json.load(file)
        return dict(stored["answer"]) if stored["state"] == _state(key, Watched(**stored["watched"])) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
