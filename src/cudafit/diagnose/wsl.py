"""What is wrong with a WSL host's driver, which belongs to Windows."""

from typing import Iterator

from ..fit import systems
from ..model.causes import known_finding
from ..model.findings import Finding
from ..model.host import Host
from ..model.matrix import Matrix
from ..model.words import Cause
from ..packages.kinds import KERNEL_PACKAGE

_CARRIERS = ("libcuda1", "libnvidia-compute", "nvidia-driver-cuda-libs")


def linux_driver(host: Host, matrix: Matrix, severity: str) -> Iterator[Finding]:
    """Yield a finding for each Linux driver that is installed under WSL."""
    linux = sorted(name for name in host.packages if KERNEL_PACKAGE.fullmatch(name) or name.startswith(_CARRIERS))
    if linux:
        evidence = f"Under WSL, these packages of a Linux driver are installed: {', '.join(linux)}."
        command = " ".join([systems.own_manager(host, matrix).removal_command, *linux])
        yield known_finding(Cause.WSL_DRIVER_CONFLICT, evidence, command=command, severity=severity)
    if host.has_runfile:
        evidence = "Under WSL, a Linux driver was installed from a runfile."
        yield known_finding(Cause.WSL_DRIVER_CONFLICT, evidence, command="sudo nvidia-uninstall", severity=severity)


def windows_driver(host: Host) -> Iterator[Finding]:
    """Warn where Windows shares no NVIDIA driver. One that is too old is refused with its framework."""
    if host.wsl_gpu and not host.gpus and not host.smi_hangs:
        evidence = "Windows shares a GPU with WSL, and no NVIDIA driver for it."
        fix = "If that GPU is NVIDIA's, its Windows driver is missing or too old for WSL. Install the current one."
        yield known_finding(Cause.DRIVER_TOO_OLD, evidence, fix, severity="warning")
