"""Whether the places that a plan writes to are safe, can hold programs, and have room."""

from typing import Dict

from ..model.findings import Fault, format_size
from ..model.words import Cause
from ..planning.draft import Draft

_SPARE_DISK = 200_000_000


def check(draft: Draft) -> None:
    """Raise if one of them is not."""
    around = draft.surroundings
    if around.exposure and draft.ledger.stacks:
        evidence = f"Root would write, and later run, files that are not safe from other users: {around.exposure}."
        fix = (
            "Let root alone write there. Or change cudafit_prefix, cudafit_jupyter or cudafit_scope, so as to avoid it."
        )
        raise Fault(Cause.BAD_REQUEST, evidence, fix)
    if around.noexec and draft.ledger.stacks:
        evidence = f"{draft.request.prefix} is on a file system that is mounted noexec, so no library would load."
        raise Fault(Cause.BAD_REQUEST, evidence, "Choose another cudafit_prefix.")
    needed: Dict[str, int] = {}
    for step in draft.steps:
        for place, volume in around.disks.items():
            needed[volume.mount] = needed.get(volume.mount, 0) + getattr(step.cost, place)
    for mount, free in around.disks.values():
        if needed.get(mount) and needed[mount] + _SPARE_DISK > free:
            wanted = format_size(needed[mount] + _SPARE_DISK)
            raise Fault(
                Cause.DISK_FULL,
                f"The plan needs {wanted} on {mount}, which has {format_size(free)} free.",
                "Free some space, put cudafit_prefix on a larger disk, or set cudafit_toolkit: runtime.",
            )
