"""The faults of a GPU's hardware. An error drains a node, and a warning does not.

Each has the weight that DCGM's health watches give it. docs/farm.md says where cudafit is more lenient, and why.
"""

from typing import Iterator, NamedTuple, Sequence

from ..model.causes import known_finding
from ..model.findings import Finding
from ..model.host import Host
from ..model.words import Cause
from ..survey.conditions import Condition

_RECOVERIES = {"Reset": "error", "Reboot": "error", "Drain and Reset": "error", "Drain P2P": "warning"}
_FABRIC_STATES = {"Not Started": "error", "In Progress": "warning"}


class Sign(NamedTuple):
    cause: Cause
    severity: str
    what: str  # of the GPU


def _of_memory(gpu: Condition) -> Iterator[Sign]:
    if gpu.uncorrectable:
        yield Sign(Cause.ECC_UNCORRECTABLE, "error", f"counts uncorrectable ECC errors: {gpu.uncorrectable}")
    elif gpu.sram_is_worn:
        yield Sign(Cause.ECC_UNCORRECTABLE, "error", "has passed NVIDIA's limit for uncorrectable errors in SRAM")
    if gpu.remap_has_failed:
        yield Sign(Cause.ROW_REMAP_FAILED, "error", "has failed to remap a row of its memory")
    if gpu.remap_is_pending:
        yield Sign(Cause.ROW_REMAP_PENDING, "warning", "waits for a reset to set damaged memory aside")
    if gpu.recovery in _RECOVERIES:
        yield Sign(Cause.GPU_NEEDS_RESET, _RECOVERIES[gpu.recovery], f"has the recovery action {gpu.recovery}")


def _of_speed(gpu: Condition) -> Iterator[Sign]:
    if gpu.slowdowns:
        yield Sign(Cause.GPU_SLOWDOWN, "warning", "reports " + " and ".join(gpu.slowdowns))
    if 0 < gpu.lanes < gpu.most_lanes and not gpu.saves_power:
        yield Sign(Cause.PCIE_LINK_NARROW, "warning", f"uses {gpu.lanes} of its {gpu.most_lanes} PCIe lanes")


def _of_fabric(gpu: Condition, has_switches: bool) -> Iterator[Sign]:
    if gpu.fabric_state in _FABRIC_STATES:
        yield Sign(Cause.FABRIC_NOT_READY, _FABRIC_STATES[gpu.fabric_state], f"has the fabric state {gpu.fabric_state}")
    elif gpu.fabric_failure:
        yield Sign(Cause.FABRIC_NOT_READY, "error", f"reports of its fabric: {gpu.fabric_failure}")
    if gpu.has_mig:
        return  # which turns its links off
    # Without switches, a link is also down where no bridge is fitted, or its other end is not in this virtual machine.
    if gpu.links_up and gpu.links_down:
        severity = "error" if has_switches or gpu.fabric_state else "warning"
        yield Sign(Cause.NVLINK_DOWN, severity, f"has these NVLinks down: {', '.join(gpu.links_down)}")
    elif has_switches and gpu.fabric_state != "In Progress" and (gpu.links_down or gpu.has_no_link_up):
        yield Sign(Cause.NVLINK_DOWN, "error", "has all its NVLinks down")


def findings(host: Host, conditions: Sequence[Condition]) -> Iterator[Finding]:
    """Yield the faults of the host's GPUs, which do not include the ignored ones."""
    addresses = [gpu.address for gpu in host.gpus]
    for gpu in (gpu for gpu in conditions if gpu.address in addresses):
        label = f"{gpu.name} at {gpu.address}"
        for sign in (*_of_memory(gpu), *_of_speed(gpu), *_of_fabric(gpu, host.has_fabric)):
            yield known_finding(sign.cause, f"{label} {sign.what}.", severity=sign.severity, gpu=label)
