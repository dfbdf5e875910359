"""What a host's GPUs demand of the driver."""

from typing import List, NamedTuple, Optional, Sequence

from ..model import versions
from ..model.codec import Json
from ..model.findings import Fault
from ..model.host import Gpu
from . import gpu_names

_IGNORE = "To plan without a GPU, list its PCI address in cudafit_ignore_gpus."


class Card(NamedTuple):
    """A GPU and its generation's row of the matrix."""

    name: str
    address: str
    capability: str
    generation: Json

    def entry(self) -> Json:
        return {**self._asdict(), "generation": self.generation["name"]}

    def __str__(self) -> str:
        return f"{self.name} ({self.generation['name']})"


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


def capability(gpu: Gpu, matrix: Json) -> str:
    if gpu.capability:
        return gpu.capability
    if gpu.device:
        return gpu_names.of_device(gpu.device, matrix)
    possible = gpu_names.capabilities(gpu.name, matrix)
    served = [one for one in possible if versions.within(one, matrix["generations"][0]["from"])]
    if possible:
        return (served or possible)[0]
    raise Fault(
        "bad-request",
        f"cudafit does not know the GPU {gpu.name!r}.",
        "Name it as nvidia-smi does (GTX 1080 Ti, A100), or give its generation (Pascal) or compute capability (6.1).",
    )


def identify(gpus: Sequence[Gpu], matrix: Json) -> List[Card]:
    cards = []
    for gpu in gpus:
        found = capability(gpu, matrix)
        reached = [row for row in matrix["generations"] if versions.within(found, row["from"])]
        if not reached:
            raise Fault(
                "gpu-unsupported",
                f"{gpu.name} {gpu.address}".strip() + " is older than compute capability "
                f"{matrix['generations'][0]['from']}, the least that CUDA 11 serves.",
                _IGNORE,
            )
        cards.append(Card(gpu.name, gpu.address, found, reached[-1]))
    return cards


def own_branch(cuda: str, matrix: Json) -> str:
    """The driver branch that came with a toolkit, or with the last one before it that the matrix lists."""
    listed = matrix["cuda"]["own_branch"].items()
    return str(max((branch for version, branch in listed if versions.within(cuda, version)), default=0))


def _need(card: Card, matrix: Json) -> DriverNeed:
    row = card.generation
    return DriverNeed(own_branch(row.get("cuda_from", "0"), matrix), row.get("max_branch"), row.get("module"))


def driver_need(cards: Sequence[Card], matrix: Json) -> DriverNeed:
    """The drivers that serve all of the GPUs at once."""
    needs = [_need(card, matrix) for card in cards]
    for one, capped in zip(cards, needs):
        for other, need in zip(cards, needs):
            too_new = capped.max_branch and versions.major(need.least) > capped.max_branch
            if too_new or (capped.module, need.module) == ("proprietary", "open"):
                raise Fault(
                    "gpu-unsupported",
                    f"No one driver serves both {one}, which needs a {capped.module} driver up to branch "
                    f"{capped.max_branch}, and {other}, which needs {need}.",
                    "Move one of them to another machine. " + _IGNORE,
                )
    return DriverNeed(
        versions.newest("0", *(need.least for need in needs)),
        min((need.max_branch for need in needs if need.max_branch), default=None),
        next((need.module for need in needs if need.module), None),
    )
