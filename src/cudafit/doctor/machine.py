"""Every fault of the driver and its surroundings that the survey shows, each judged apart from the others."""

from typing import Iterator, Optional, Sequence

from ..diagnose import driver, wsl
from ..diagnose.logs import scan
from ..fit import hardware
from ..fit.hardware import Card
from ..model import versions
from ..model.causes import known_finding
from ..model.findings import Fault, Finding
from ..model.host import Host
from ..model.matrix import Matrix
from ..model.words import Cause
from ..survey.devices import Devices

# What the kernel's log shows that holds until the next boot, or is worth knowing even after a recovery.
_FROM_LOG_ALWAYS = (Cause.GPU_HARDWARE_FAULT,)
_FROM_LOG_WHILE_DOWN = (
    Cause.SECURE_BOOT_BLOCKED,
    Cause.WRONG_MODULE_FLAVOR,
    Cause.GPU_UNSUPPORTED,
    Cause.DRIVER_TOO_OLD,
)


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
        yield known_finding(
            Cause.GPU_UNSUPPORTED, evidence, "Go back to that branch.", "scripts/provision -e cudafit_reboot=true"
        )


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
    if devices.switches and loaded and not (devices.fabric_manager and version in ("", loaded)):
        state = (
            "is not installed" if not version else "is not running" if version == loaded else f"is version {version}"
        )
        evidence = f"The host has {devices.switches} NVSwitches and driver {loaded}, and Fabric Manager {state}."
        yield known_finding(Cause.FABRIC_MANAGER_MISSING, evidence)


def _kernel_log(devices: Devices, works: bool) -> Iterator[Finding]:
    for item in scan.explain([devices.kernel_log.encode("utf-8", "replace")]).findings if devices.kernel_log else []:
        if item.cause in _FROM_LOG_ALWAYS or (item.cause in _FROM_LOG_WHILE_DOWN and not works):
            evidence = "The kernel's log says: " + item.evidence.partition(": ")[2]
            yield item._replace(evidence=evidence, severity="warning" if works else "error")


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
    if devices.smi_hangs or host.smi_hangs:
        # A GPU under full load is slow to answer.
        yield driver.hanging_smi("warning" if computed or host.gpu_users else "error")
    if devices.denied and host.gpus and not offered:
        yield known_finding(Cause.DEVICE_PERMISSION, f"{host.account.name} may not open {', '.join(devices.denied)}.")
    yield from _kernel_log(devices, works=offered == len(host.gpus))
