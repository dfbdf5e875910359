"""What was at a path before cudafit wrote there, and putting that back."""

import base64
import contextlib
import os
import stat
from typing import Optional

from ..model.ledger import Before
from ..system import files


def take(path: str) -> Before:
    """Record a file with its mode and owner, a link, or that nothing is there."""
    if os.path.islink(path):
        return Before("link", target=os.readlink(path))
    if not os.path.exists(path):
        return Before("absent")
    with open(path, "rb") as file:
        content = base64.b64encode(file.read()).decode()
    status = os.stat(path)
    return Before("file", base64=content, mode=stat.S_IMODE(status.st_mode), owner=[status.st_uid, status.st_gid])


def is_whole(before: Optional[Before]) -> bool:
    """Say whether a record has all that is needed to restore it."""
    if before is None:
        return False
    if before.kind == "file":
        return before.base64 is not None and before.mode is not None and len(before.owner) in (0, 2)
    return before.kind == "absent" or (before.kind == "link" and before.target is not None)


def content_of(before: Before) -> bytes:
    """Return the bytes of a recorded file."""
    return base64.b64decode(before.base64 or "")


def restore(path: str, before: Before) -> None:
    """Put back what `take` found."""
    if before.kind == "absent":
        with contextlib.suppress(FileNotFoundError, IsADirectoryError):
            os.unlink(path)
    elif before.kind == "link":
        files.link(path, before.target or "")
    else:
        files.write(path, content_of(before), before.mode or 0)
        if before.owner and os.geteuid() == 0:
            os.chown(path, *before.owner, follow_symlinks=False)
