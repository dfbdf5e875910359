"""Adding cudafit's part to a file of the admin's, and taking it out again."""

import os
import stat
from typing import Sequence

from ..model.ledger import Before
from ..state import ledger_store, snapshots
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
    """Add NVIDIA's runtime to Docker's settings, and say whether that was due."""
    return _rewrite(paths.DOCKER, shared_files.with_runtime(files.read(paths.DOCKER)), check_mode)


def set_locks(locks: Sequence[str], check_mode: bool) -> bool:
    """Make these cudafit's block in dnf's version locks, and say whether that was due."""
    return _rewrite(paths.LOCKS, files.with_block(files.read(paths.LOCKS), locks), check_mode)


def _undo(path: str, before: Before, check_mode: bool) -> bool:
    text = shared_files.undone(path, files.read(path), snapshots.content_of(before).decode("utf-8", "replace"))
    changed = _rewrite(path, text, check_mode)
    # An empty list of locks is a file of the plugin's package.
    if not text and before.kind == "absent" and path != paths.LOCKS and not check_mode:
        files.remove(path)
    return changed


def undo(names: Sequence[str], check_mode: bool) -> bool:
    """Take our part out of those of the files that the ledger lists."""
    recorded = ledger_store.load().edits.items()
    changed = [_undo(path, before, check_mode) for path, before in recorded if before and path in names]
    return any(changed)
