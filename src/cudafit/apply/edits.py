"""Adding cudafit's part to a file of the admin's, and taking it out again."""

import base64
import os
import stat
from typing import Sequence

from ..model.codec import Json
from ..state import ledger_store
from ..system import files, paths, shared_files


def _rewrite(path: str, text: str, check_mode: bool) -> bool:
    """Through a link, and with the mode and owner that it has."""
    path = os.path.realpath(path)
    due = files.read(path) != text
    if due and not check_mode:
        old = os.stat(path) if os.path.exists(path) else None
        files.write(path, text, stat.S_IMODE(old.st_mode) if old else 0o644)
        if old:
            os.chown(path, old.st_uid, old.st_gid)
    return due


def add_runtime(check_mode: bool) -> bool:
    return _rewrite(paths.DOCKER, shared_files.with_runtime(files.read(paths.DOCKER)), check_mode)


def set_locks(locks: Sequence[str], check_mode: bool) -> bool:
    return _rewrite(paths.LOCKS, files.with_block(files.read(paths.LOCKS), locks), check_mode)


def _undo(path: str, before: Json, check_mode: bool) -> bool:
    text = shared_files.undone(
        path, files.read(path), base64.b64decode(before.get("base64", "")).decode("utf-8", "replace")
    )
    changed = _rewrite(path, text, check_mode)
    # An empty list of locks is a file of the plugin's package.
    if not text and before["kind"] == "absent" and path != paths.LOCKS and not check_mode:
        files.remove(path)
    return changed


def undo(names: Sequence[str], check_mode: bool) -> bool:
    """Only for files that the ledger lists."""
    recorded = ledger_store.load()["edits"]
    changed = [_undo(path, recorded[path], check_mode) for path in names if path in recorded]
    return any(changed)
