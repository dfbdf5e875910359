"""Copies of cudafit's files that someone has edited, made before cudafit replaces or removes them."""

import base64
import hashlib
import os
from typing import Dict, List

from ..model.codec import Json
from ..model.findings import warning
from ..system import files, paths


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def due(ledger: Json, state: paths.State) -> Dict[str, str]:
    """The place of the copy that each edited file still lacks."""
    found = {}
    for path, ours in ledger["written"].items():
        before, content = ledger["files"].get(path, {}), files.read_bytes(path)
        # What was there before cudafit is in the ledger, or about to be.
        known = before is None or base64.b64encode(content).decode() == before.get("base64")
        copy = f"{state.saved}/{os.path.basename(path)}.{digest(content)}"
        if content and not known and digest(content) not in ours and not os.path.exists(copy):
            found[path] = copy
    return found


def warnings(ledger: Json, state: paths.State) -> List[Json]:
    fix = "Put your changes into a file of your own. The copy stays after an uninstall."
    return [
        warning("file-edited", f"{path} is cudafit's and was edited. Your version is kept as {copy}.", fix)
        for path, copy in sorted(due(ledger, state).items())
    ]


def keep(ledger: Json, state: paths.State) -> None:
    for path, copy in due(ledger, state).items():
        os.makedirs(state.saved, exist_ok=True)
        files.write(copy, files.read_bytes(path), 0o600)
