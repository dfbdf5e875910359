"""Every fault of the driver and its surroundings that the survey shows, each judged apart from the others."""

import shlex
from typing import Iterator, Optional, Sequence

from ..diagnose import driver, wear, wsl
from ..diagnose.logs import scan
from ..fit import hardware
from ..fit.hardware import Card
from ..model import versions
from ..model.causes import REPLACE_DRIVER, known_finding
from ..model.findings import Fault, Finding, format_size
from ..model.host import Host
from ..model.matrix import Matrix
from ..model.words import Cause
from ..survey.devices import Devices

# What the kernel's log shows that holds until the next boot, or is worth knowing even after a recovery.
_FROM_LOG_ALWAYS = (Cause.GPU_HARDWARE_FAULT,)
_FROM_LOG_WHILE_DOWN = (
    Cause.SECURE_BOOT_BLOCKED,
    Cause.WRONG_MODULE_FLAVOR,
    Cause.GPU_INIT_FAILED,
    Cause.GPU_UNSUPPORTED,
    Cause.DRIVER_TOO_OLD,
)
# Docker gives 64 MiB, which one batch of a data loader can fill. NCCL's guide to containers asks for 1 GB.
_LEAST_SHARED_MEMORY = 256 << 20


def _fit(host: Host, cards: Sequence[Card], matrix: Matrix) -> Iterator[Finding]:
    state = host.driver
    try:
        need = hardware.driver_need(cards, matrix)
    except Fault as fault:
        yield fault.finding()
        return
    names = ", ".join(sorted({str(card) for card in cards}))
    if need.module and state.module not in ("", need.module):
        yield known_finding(
            Cause.WRONG_MODULE_FLAVOR,
            f"The {state.module} kernel module is installed, and {names} needs the {need.module} one.",
        )
    if state.installed and not versions.within(state.installed, need.least):
        yield known_finding(
            Cause.DRIVER_TOO_OLD, f"Driver {state.installed} is installed, and {names} needs {need.least} or later."
        )
    elif state.installed and not need.admits(state.installed):
        evidence = f"Driver {state.installed} is installed, and the last branch for {names} is {need.max_branch}."
        yield known_finding(Cause.GPU_UNSUPPORTED, evidence, "Go back to that branch.", REPLACE_DRIVER)


def _loading(host: Host) -> Iterator[Finding]:
    state = host.driver
    diagnosed = driver.diagnose(host, installed_this_boot=False)[1]
    # Until the reboot nothing works, which for the doctor is a fault.
    yield from (item._replace(severity="error") for item in diagnosed)
    if state.nouveau and not state.loaded and all(item.cause != Cause.NOUVEAU_LOADED for item in diagnosed):
        yield known_finding(Cause.NOUVEAU_LOADED, "nouveau is loaded, and holds the GPU.")


def _fabric(host: Host, devices: Devices) -> Iterator[Finding]:
    versions_there = [
        package.version
        for name, package in host.packages.items()
        if name.startswith(("nvidia-fabricmanager", "nvidia-fabric-manager"))
    ]
    version, loaded = versions.upstream("".join(versions_there[:1])), host.driver.loaded
    if host.has_fabric and loaded and not (devices.fabric_manager and version in ("", loaded)):
        state = (
            "is not installed" if not version else "is not running" if version == loaded else f"is version {version}"
        )
        evidence = f"The host has NVSwitches and driver {loaded}, and Fabric Manager {state}."
        yield known_finding(Cause.FABRIC_MANAGER_MISSING, evidence)


def _kernel_log(devices: Devices, works: bool) -> Iterator[Finding]:
    for item in scan.findings([devices.kernel_log.encode("utf-8", "replace")]) if devices.kernel_log else []:
        if item.cause in _FROM_LOG_ALWAYS or (item.cause in _FROM_LOG_WHILE_DOWN and not works):
            evidence = "The kernel's log says: " + item.evidence.partition(": ")[2]
            yield item._replace(evidence=evidence, severity="warning" if works else "error")


def _denied(host: Host, devices: Devices) -> Finding:
    user = host.account.name
    if host.container and "/dev/nvidiactl" in devices.revoked:
        evidence = f"This container has {', '.join(devices.revoked)}, and its cgroup no longer lets it open them."
        return known_finding(Cause.CONTAINER_LOST_GPU, evidence)
    evidence = f"{user} may not open {', '.join(devices.denied)}."
    if not devices.denied_group:
        return known_finding(Cause.DEVICE_PERMISSION, evidence)
    command = f"sudo usermod --append --groups {shlex.quote(devices.denied_group)} {shlex.quote(user)}"
    return known_finding(Cause.DEVICE_PERMISSION, evidence, "Join their group, and log in again.", command)


def shared_memory(host: Host, devices: Devices, has_torch: bool) -> Iterator[Finding]:
    """Warn of a /dev/shm that is too small for PyTorch's data loader, or for NCCL between the host's GPUs."""
    size, is_used = devices.shared_memory, bool(host.gpus) and (has_torch or len(host.gpus) > 1)
    if not is_used or not size or size >= _LEAST_SHARED_MEMORY:
        return
    evidence = f"/dev/shm holds {format_size(size)}."
    if host.container:
        yield known_finding(Cause.SHARED_MEMORY_TOO_SMALL, evidence, severity="warning")
    else:
        fix, command = "Enlarge it, and for later boots in /etc/fstab too.", "sudo mount -o remount,size=50% /dev/shm"
        yield known_finding(Cause.SHARED_MEMORY_TOO_SMALL, evidence, fix, command, severity="warning")


def findings(
    host: Host, cards: Sequence[Card], devices: Devices, matrix: Matrix, offered: Optional[int], computed: bool = False
) -> Iterator[Finding]:
    """Yield the faults of the machine.

    `offered` is how many GPUs the driver gave the probe, or None where its library does not load.
    `computed` says that a convolution was right on them.
    """
    if host.wsl_1:
        yield known_finding(Cause.WSL_1, f"The kernel is {host.kernel}, which is WSL 1's.")
    elif host.wsl:
        yield from wsl.linux_driver(host, matrix, "error")
        yield from wsl.windows_driver(host)
    elif host.gpus and host.container and offered is None:
        yield known_finding(
            Cause.CONTAINER_RUNTIME_MISSING, f"The machine has {host.gpus[0].name}, and this container has no driver."
        )
    elif host.gpus and not host.container:
        yield from _fit(host, cards, matrix)
        yield from _loading(host)
        yield from driver.next_kernel(host)
        yield from _fabric(host, devices)
    yield from wear.findings(host, devices.conditions)
    if devices.smi_hangs or host.smi_hangs:
        # A GPU under full load is slow to answer.
        yield driver.hanging_smi("warning" if computed or host.gpu_users else "error")
    if devices.denied and host.gpus and not offered:
        yield _denied(host, devices)
    yield from _kernel_log(devices, works=offered == len(host.gpus))
