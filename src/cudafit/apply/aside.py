"""Moving a file of someone else's aside, and back. Nothing here deletes one."""

import base64
import hashlib
import os
import stat

from ..model.findings import Fault
from ..model.ledger import Move
from ..model.words import Cause
from ..system import files, process


def _digest(path: str) -> str:
    return hashlib.sha256(files.read_bytes(path)).hexdigest()


def is_halfway(path: str, aside: str) -> bool:
    """Say whether the file has got its second name, and its edited copy has not yet taken the first."""
    return os.path.lexists(path) and os.path.lexists(aside) and os.path.samestat(os.lstat(path), os.lstat(aside))


def is_due(move: Move) -> bool:
    """Say whether a move has yet to be made or finished."""
    return is_halfway(move.path, move.aside) or (os.path.lexists(move.path) and not os.path.lexists(move.aside))


def put_aside(move: Move) -> None:
    """Move a file. An edited copy, if the move has one, takes its place with no moment at which it is missing."""

    def work() -> None:
        path = move.path
        if move.base64 is None:
            os.rename(path, move.aside)
        else:
            if not is_halfway(path, move.aside):
                os.link(path, move.aside, follow_symlinks=False)
            files.write(path, base64.b64decode(move.base64), stat.S_IMODE(os.stat(path).st_mode))

    if move.base64 is not None and _digest(move.path) != move.was:
        raise Fault(Cause.HOST_BUSY, f"{move.path} was changed after the plan was made.", "Run again.")
    process.as_user(move.owner, work)


def put_back(move: Move) -> None:
    """Move a file back, unless something has taken its place since or our edit was edited. Then both stay."""

    def work() -> None:
        edited = move.base64 is not None and files.read_bytes(move.path) == base64.b64decode(move.base64)
        if is_halfway(move.path, move.aside):
            os.unlink(move.aside)
        elif os.path.lexists(move.aside) and (edited or not os.path.lexists(move.path)):
            os.replace(move.aside, move.path)

    process.as_user(move.owner, work)
