"""The answer of a run that had nothing to do, kept for as long as nothing that it rests on changes.

Most runs on a farm are such runs, and most of a survey's time goes to loading its code. This file is all that
checking the answer needs, so it imports nothing of cudafit's. watch.py says what is watched.
"""

import glob
import hashlib
import json
import os
import socket
from typing import Any, Dict, List, Optional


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


def state(key: str, patterns: List[str]) -> str:
    stamps = [(path, _stamp(path)) for pattern in patterns for path in sorted(glob.glob(pattern))]
    who = (os.geteuid(), os.environ.get("SUDO_USER"), socket.gethostname())
    return hashlib.sha256(json.dumps([key, who, stamps]).encode()).hexdigest()


def recall(path: str, key: str) -> Optional[Dict[str, Any]]:
    """`key` stands for the request, the matrix and cudafit's own code."""
    try:
        with open(path, encoding="utf-8") as file:
            stored = json.load(file)
        return dict(stored["answer"]) if stored["state"] == state(key, stored["patterns"]) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None
