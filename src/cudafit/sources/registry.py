"""The sources of CUDA and cuDNN, by the names that cudafit_source and the ledger use."""

from typing import Dict

from ..model.stack import Part, Stack
from .base import LibrarySource
from .conda import Conda
from .distro import Distro, DistroLibraries
from .local_repo import LocalRepo
from .nvidia import Nvidia
from .wheels import Wheels

ALL: Dict[str, LibrarySource] = {
    source.name: source for source in (Nvidia(), Distro(), DistroLibraries(), Wheels(), Conda(), LocalRepo())
}
AUTO = Nvidia.name
# These need no root, and so are tried after any other.
LAST_RESORTS = (Wheels.name, Conda.name)


def of(part: Part) -> LibrarySource:
    """Return the source that a part came from."""
    return ALL.get(part.source, LibrarySource())


def cuda_home(stack: Stack) -> str:
    """Return the directory under /usr/local of a stack's toolkit, if it has one."""
    return of(stack.toolkit).cuda_home(stack.toolkit)
