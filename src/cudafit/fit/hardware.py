"""What a host's GPUs demand of the driver."""

from typing import List, NamedTuple, Optional, Sequence

from ..model import versions
from ..model.findings import Fault
from ..model.host import Gpu
from ..model.matrix import Generation, Matrix
from ..model.plan import GpuEntry
from ..model.words import Cause
from . import gpu_names

_IGNORE = "To plan without a GPU, list its PCI address in cudafit_ignore_gpus."


class Card(NamedTuple):
    """A GPU and its generation's row of the matrix."""

    name: str
    address: str
    capability: str
    generation: Generation

    def entry(self) -> GpuEntry:
        return GpuEntry(self.name, self.address, self.capability, self.generation.name)

    def __str__(self) -> str:
        return f"{self.name} ({self.generation.name})"


class DriverNeed(NamedTuple):
    least: str = "0"
    max_branch: Optional[int] = None
    module: Optional[str] = None  # None where either serves

    def admits(self, version: str, module: str = "") -> bool:
        below = str(self.max_branch + 1) if self.max_branch else None
        return versions.within(version, self.least, below) and (not module or self.module in (None, module))

    def __str__(self) -> str:
        cap = f", up to branch {self.max_branch}" if self.max_branch else ""
        return f"{self.least} or later{cap}" + (f", with {self.module} modules" if self.module else "")


def capability(gpu: Gpu, matrix: Matrix) -> str:
    """Find a GPU's compute capability, or raise for one that is not known."""
    if gpu.capability:
        return gpu.capability
    if gpu.device:
        return gpu_names.of_device(gpu.device, matrix)
    possible = gpu_names.capabilities(gpu.name, matrix)
    served = [one for one in possible if versions.within(one, matrix.generations[0].from_)]
    if possible:
        return (served or possible)[0]
    raise Fault(
        Cause.BAD_REQUEST,
        f"cudafit does not know the GPU {gpu.name!r}.",
        "Name it as nvidia-smi does (GTX 1080 Ti, A100), or give its generation (Pascal) or compute capability (6.1).",
    )


def identify(gpus: Sequence[Gpu], matrix: Matrix) -> List[Card]:
    """Give each GPU its generation, or raise for one that is too old."""
    cards = []
    for gpu in gpus:
        its_capability = capability(gpu, matrix)
        reached = [row for row in matrix.generations if versions.within(its_capability, row.from_)]
        if not reached:
            raise Fault(
                Cause.GPU_UNSUPPORTED,
                f"{gpu.name} {gpu.address}".strip() + " is older than compute capability "
                f"{matrix.generations[0].from_}, the least that CUDA 11 serves.",
                _IGNORE,
            )
        cards.append(Card(gpu.name, gpu.address, its_capability, reached[-1]))
    return cards


def own_branch(cuda: str, matrix: Matrix) -> str:
    """Name the driver branch that came with a toolkit, or with the last one before it that the matrix lists."""
    listed = matrix.cuda.own_branch.items()
    return str(max((branch for version, branch in listed if versions.within(cuda, version)), default=0))


def _need(card: Card, matrix: Matrix) -> DriverNeed:
    row = card.generation
    return DriverNeed(own_branch(row.cuda_from, matrix), row.max_branch, row.module)


def driver_need(cards: Sequence[Card], matrix: Matrix) -> DriverNeed:
    """Describe the drivers that serve all of the GPUs at once."""
    needs = [_need(card, matrix) for card in cards]
    for one, capped in zip(cards, needs):
        for other, need in zip(cards, needs):
            too_new = capped.max_branch and versions.major(need.least) > capped.max_branch
            if too_new or (capped.module, need.module) == ("proprietary", "open"):
                raise Fault(
                    Cause.GPU_UNSUPPORTED,
                    f"No one driver serves both {one}, which needs a {capped.module} driver up to branch "
                    f"{capped.max_branch}, and {other}, which needs {need}.",
                    "Move one of them to another machine. " + _IGNORE,
                )
    return DriverNeed(
        versions.newest("0", *(need.least for need in needs)),
        min((need.max_branch for need in needs if need.max_branch), default=None),
        next((need.module for need in needs if need.module), None),
    )
