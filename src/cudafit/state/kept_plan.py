"""The answer of a run that had nothing to do, kept for as long as nothing that it rests on changes.

Most runs on a farm are such runs, and most of a survey's time goes to loading its code. This file is all that
checking the answer needs, so it imports nothing of cudafit's. watch.py says what is watched.
"""

import glob
import hashlib
import json
import os
import socket
from typing import Any, Dict, List, NamedTuple, Optional


class Watched(NamedTuple):
    patterns: List[str]  # for glob, so that a new file is seen too
    paths: List[str]  # thousands of them, each of which costs one stat
    ways: List[str]  # directories of which only the mode and the owner count

    def matches(self) -> List[str]:
        return [path for pattern in self.patterns for path in sorted(glob.glob(pattern))]


def _stamp(path: str) -> Any:
    """The kernel's files have no times of their own, so their content counts."""
    try:
        if path.startswith(("/proc/", "/sys/")):
            with open(path, "rb") as file:
                return file.read().hex(), os.path.realpath(os.path.dirname(path) + "/driver")
        status = os.stat(path)
    except OSError as error:
        return error.errno
    if path.startswith("/dev/"):
        return status.st_mode, status.st_gid
    return os.path.realpath(path), status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode, status.st_uid


def _status(path: str, with_content: bool) -> Any:
    try:
        status = os.stat(path)
    except OSError as error:
        return error.errno
    if with_content:
        return status.st_mode, status.st_uid, status.st_gid, status.st_ino, status.st_size, status.st_mtime_ns
    return status.st_mode, status.st_uid, status.st_gid


def digest(watched: Watched) -> str:
    """Return a text that changes when any of the watched files does."""
    stamps = [(path, _stamp(path)) for path in watched.matches()]
    statuses = [_status(path, True) for path in watched.paths] + [_status(path, False) for path in watched.ways]
    return hashlib.sha256(json.dumps([stamps, statuses]).encode()).hexdigest()


def state(key: str, watched: Watched) -> str:
    who = (os.geteuid(), os.environ.get("SUDO_USER"), socket.gethostname())
    return hashlib.sha256(json.dumps([key, who, digest(watched)]).encode()).hexdigest()


def recall(path: str, key: str) -> Optional[Dict[str, Any]]:
    """`key` stands for the request, the matrix and cudafit's own code."""
    try:
        with open(path, encoding="utf-8") as file:
            stored = json.load(file)
        return dict(stored["answer"]) if stored["state"] == state(key, Watched(**stored["watched"])) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
