"""Reading and atomically replacing files."""

import contextlib
import fcntl
import glob
import hashlib
import json
import os
import re
import shutil
import tempfile
from typing import Any, Iterable, Iterator, List, Sequence, Union

from ..model import codec
from .reader import disk

# What reading a document of another shape raises.
MALFORMED = (AttributeError, IndexError, KeyError, RecursionError, TypeError, ValueError)
TEMPORARY = ".cudafit-tmp-"
_NEW_LINK = ".cudafit-new"
_BEGIN, _END = "# cudafit's lines begin", "# cudafit's lines end"


def read_bytes(path: str) -> bytes:
    """Read a file, or nothing where it is missing, unreadable or not a regular file (a pipe would block)."""
    try:
        if not os.path.isfile(disk.opened(path)):
            return b""
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


def read(path: str) -> str:
    """Read a file as text, in the same way."""
    return read_bytes(path).decode("utf-8", "replace")


def read_json(path: str) -> Any:
    """Read a file's JSON, or None where it is missing or damaged."""
    try:
        return json.loads(read(path))
    except (ValueError, RecursionError):
        return None


def write(path: str, content: Union[str, bytes], mode: int = 0o644) -> None:
    """Replace a file, so that a reader or a crash finds the old content or the new."""
    descriptor, temporary = tempfile.mkstemp(dir=os.path.dirname(path) or ".", prefix=TEMPORARY)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content.encode("utf-8") if isinstance(content, str) else content)
            os.fchmod(descriptor, mode)
            file.flush()
            os.fsync(descriptor)
        os.replace(temporary, path)
    finally:
        remove(temporary)
    with contextlib.suppress(OSError):  # not every file system can
        directory = os.open(os.path.dirname(path) or ".", os.O_RDONLY)
        try:
            os.fsync(directory)
        finally:
            os.close(directory)


@contextlib.contextmanager
def locked(path: str) -> Iterator[None]:
    """Hold the lock of a directory, or of a file that is made for it."""
    descriptor = os.open(path, os.O_RDONLY if os.path.isdir(path) else os.O_WRONLY | os.O_CREAT, 0o644)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def scratch(directory: str) -> "tempfile.TemporaryDirectory[str]":
    """Make a temporary directory that `sweep` knows."""
    return tempfile.TemporaryDirectory(prefix=TEMPORARY, dir=directory)


def sweep(directory: str) -> None:
    """Remove what a killed process left. Nothing else of cudafit's may be working there."""
    for path in glob.glob(f"{glob.escape(directory)}/{TEMPORARY}{'?' * 8}"):
        remove(path)


def is_temporary(path: str) -> bool:
    """Say whether `write` or `link` left it when its process was killed."""
    return os.path.basename(path).startswith(TEMPORARY) or path.endswith(_NEW_LINK)


def write_json(path: str, value: Any) -> None:
    """Write a record, or plain values, as JSON."""
    write(path, json.dumps(codec.dump(value), indent=1, sort_keys=True) + "\n")


def remove(path: str) -> None:
    """Remove a file, link or tree if it is there. A link is never followed."""
    if os.path.isdir(path) and not os.path.islink(path):
        shutil.rmtree(path)
    else:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(path)


def missing_parents(path: str) -> List[str]:
    """List the directories that would have to be made for a path, the outermost first."""
    parent = os.path.dirname(path)
    return [] if disk.isdir(parent) else missing_parents(parent) + [parent]


def remove_empty(directories: Iterable[str]) -> None:
    """Remove those of the directories that are empty, the innermost first."""
    for directory in sorted(directories, reverse=True):
        with contextlib.suppress(OSError):  # it is gone, or holds something of someone else's
            os.rmdir(directory)


def without_block(text: str) -> str:
    """Take cudafit's marked block out of a text."""
    return re.sub(f"(?ms)^{_BEGIN}$.*?^{_END}$\n?", "", text)


def with_block(text: str, lines: Sequence[str]) -> str:
    """Return a text with these as its one marked block, which goes to the end when it changes."""
    block = "".join(line + "\n" for line in [_BEGIN, *lines, _END]) if lines else ""
    rest = without_block(text)
    if not block or block in text:
        return text if block else rest
    return rest + block if rest[-1:] in ("", "\n") else f"{rest}\n{block}"


def link(path: str, target: str) -> None:
    """Point a symbolic link at a target, with no moment at which the link is missing."""
    temporary = path + _NEW_LINK
    remove(temporary)
    os.symlink(target, temporary)
    os.replace(temporary, path)


def digest(value: Any) -> str:
    """Return the SHA-256 of a record, or of plain values."""
    return hashlib.sha256(json.dumps(codec.dump(value), sort_keys=True).encode()).hexdigest()


def short_digest(content: bytes) -> str:
    """Return 16 hex digits that tell one content of a file from another."""
    return hashlib.sha256(content).hexdigest()[:16]
