"""How each stack's last proof ended, for `cudafit list`. The stored proof has only the stacks of the last run."""

import os
from typing import Dict, List, NamedTuple, Optional, Sequence

from ..model import codec
from ..model.findings import FORMAT
from ..model.report import Result
from ..model.stack import Stack
from ..model.watched import Watched
from ..model.words import Status
from ..stack import footprint
from ..state import kept_plan
from ..system import files, paths

_DRIVER = ["/proc/driver/nvidia/version", paths.WSL_LIBRARIES + "/libcuda.so*"]


class LastProof(NamedTuple):
    name: str
    status: Status
    time: str
    basis: str = ""  # the digest of the stack's files and of the driver, as they were then


class _Stored(NamedTuple):
    format: int
    stacks: List[LastProof]


class _KeptProof(NamedTuple):
    result: Optional[Result] = None


def basis(prefix: str, stack: Stack) -> str:
    """Digest the loaded driver and a stack's files. Directories count by name, as a mere import writes bytecode."""
    places = [path for path in footprint.of(prefix, stack) if "/__pycache__" not in path]
    return files.digest([places, kept_plan.digest(Watched(_DRIVER, [path for path in places if os.path.isfile(path)]))])


def _of_result(result: Result) -> Dict[str, LastProof]:
    return {one.name: LastProof(one.name, one.status, one.proof.time) for one in result.stacks or [] if one.proof}


def load(state: paths.State) -> Dict[str, LastProof]:
    """Read them, by name. A host that an earlier release has proven has only its stored proof."""
    try:
        if files.read(state.last_proofs):
            return {one.name: one for one in codec.load(_Stored, files.read_json(state.last_proofs)).stacks}
        kept = codec.load(_KeptProof, files.read_json(state.proof)).result
    except codec.Malformed:
        return {}
    return _of_result(kept) if kept else {}


def note(state: paths.State, prefix: str, stacks: Sequence[Stack], result: Result) -> None:
    """Add those of a proof that has just run."""
    known, new = load(state), _of_result(result)
    known.update({one.name: new[one.name]._replace(basis=basis(prefix, one)) for one in stacks if one.name in new})
    if new:
        files.write_json(state.last_proofs, _Stored(FORMAT, list(known.values())))
