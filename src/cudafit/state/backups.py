"""Copies of cudafit's files that someone has edited, made before cudafit replaces or removes them."""

import base64
import os
from typing import Dict, List

from ..model.findings import Finding, warning
from ..model.ledger import Ledger
from ..model.words import Cause
from ..system import files, paths


def due(ledger: Ledger, state: paths.State) -> Dict[str, str]:
    """Return the place of the copy that each edited file still lacks."""
    copies = {}
    for path, our_digests in ledger.written.items():
        content, before = files.read_bytes(path), ledger.files.get(path)
        # What was there before cudafit is in the ledger, or about to be.
        is_recorded = path in ledger.files and (before is None or base64.b64encode(content).decode() == before.base64)
        digest = files.short_digest(content)
        copy = f"{state.saved}/{os.path.basename(path)}.{digest}"
        if content and not is_recorded and digest not in our_digests and not os.path.exists(copy):
            copies[path] = copy
    return copies


def warnings(ledger: Ledger, state: paths.State) -> List[Finding]:
    """Tell the user of each copy that is about to be made."""
    fix = "Put your changes into a file of your own. The copy stays after an uninstall."
    return [
        warning(Cause.FILE_EDITED, f"{path} is cudafit's and was edited. Your version is kept as {copy}.", fix)
        for path, copy in sorted(due(ledger, state).items())
    ]


def keep(ledger: Ledger, state: paths.State) -> None:
    """Make the copies that are due."""
    for path, copy in due(ledger, state).items():
        os.makedirs(state.saved, exist_ok=True)
        files.write(copy, files.read_bytes(path), 0o600)
