"""Why a driver that is installed does not work, from the survey alone."""

import re
from typing import List, Optional, Tuple

from ..advice import commands
from ..model import causes, versions
from ..model.findings import Finding, finding
from ..model.host import Host
from ..model.words import Cause, Status
from ..survey import gpus

_KEYS = {"ubuntu": "/var/lib/shim-signed/mok/MOK.der", "debian": "/var/lib/dkms/mok.pub"}
_REBOOT = "Reboot the host, or provision it with cudafit_reboot: true."


def enrol_key(host: Host, severity: str) -> Finding:
    """Explain how to enrol the key with which DKMS signs the module."""
    key = _KEYS.get(host.system.partition(":")[0], _KEYS["debian"])
    if host.system == "debian:11":
        fix = (
            "This release's DKMS signs nothing by itself. Make the key pair /root/mok.priv and /root/mok.der with "
            "openssl, set sign_tool in /etc/dkms/framework.conf, and dpkg-reconfigure the driver's DKMS package. "
        )
        key = "/root/mok.der"
    else:
        fix = ""
    return finding(
        Cause.SECURE_BOOT_BLOCKED,
        "Secure Boot is on, so the kernel loads the module that DKMS builds only once DKMS's key is enrolled.",
        f"{fix}Unless `mokutil --test-key {key}` says that it is: run the command below, choose a one-time password "
        "and reboot. At the machine's own console, choose Enroll MOK, Continue and Yes, and type that password.",
        f"sudo mokutil --import {key}",
        severity,
    )


def _built_for_later_kernel(host: Host) -> bool:
    built = host.driver.built_for
    return host.kernel not in built and any(versions.digits(kernel) > versions.digits(host.kernel) for kernel in built)


def hanging_smi(severity: str = "error") -> Finding:
    """Report that nvidia-smi did not answer."""
    fix = (
        "It is slow on a busy node, and without persistence mode: set cudafit_persistence: on. "
        "If it never answers, the driver is stuck. See the kernel's log; under WSL, run `wsl --shutdown`."
    )
    return finding(
        Cause.PROBE_TIMEOUT, f"nvidia-smi did not answer in {gpus.SMI_TIMEOUT} seconds.", fix, severity=severity
    )


def count(host: Host, expected: int) -> List[Finding]:
    """Compare the host's GPUs with cudafit_gpu_count."""
    if not expected or len(host.gpus) == expected:
        return []
    evidence = f"cudafit_gpu_count is {expected}, and the host has {len(host.gpus)}."
    if len(host.gpus) > expected:
        return [finding(Cause.BAD_REQUEST, evidence, "Correct it for this host.", severity="warning")]
    return [causes.known_finding(Cause.GPU_MISSING, evidence)]


def _install_prebuilt(host: Host) -> str:
    """Return the command that brings Ubuntu's prebuilt modules up to date, for a host that has those."""
    metapackages = [name for name in host.packages if re.match(r"linux-modules-nvidia-\d{3}-(?!.*\.\d+-\d+-)", name)]
    return "sudo apt-get update && sudo apt-get install " + " ".join(sorted(metapackages)) if metapackages else ""


def next_kernel(host: Host) -> List[Finding]:
    """Warn of a newer kernel that has no module, while the running one has and so nothing fails yet."""
    newest = max(host.kernels, key=versions.digits, default="")
    state = host.driver
    if (
        host.kernel not in state.built_for
        or versions.digits(newest) <= versions.digits(host.kernel)
        or newest in state.built_for
    ):
        return []
    evidence = f"Kernel {newest} is installed, and driver {state.installed} has no module for it."
    prebuilt = _install_prebuilt(host)
    if prebuilt:
        fix = "Before you reboot, upgrade the prebuilt modules."
        return [causes.known_finding(Cause.NEXT_KERNEL_WITHOUT_MODULE, evidence, fix, prebuilt, severity="warning")]
    command = commands.build_module(newest, host.manager)
    return [causes.known_finding(Cause.NEXT_KERNEL_WITHOUT_MODULE, evidence, command=command, severity="warning")]


def awaits_boot(host: Host, installed_this_boot: bool) -> bool:
    """Say whether a reboot alone would load the installed driver."""
    state = host.driver
    if not (host.gpus and state.installed and state.built_for) or host.container:
        return False
    if state.loaded:
        return state.loaded != state.installed
    return installed_this_boot and (state.nouveau or _built_for_later_kernel(host))


def diagnose(host: Host, installed_this_boot: bool) -> Tuple[Optional[Status], List[Finding]]:
    """Give the status and findings of a host with GPUs, or no status where the driver's state explains nothing."""
    state = host.driver
    if host.wsl or host.vendor == "Jetson" or (state.loaded and state.installed in (state.loaded, "")):
        return None, []
    if not state.origin:
        evidence = f"The host has {host.gpus[0].name} and no NVIDIA driver."
        return Status.BROKEN, [causes.known_finding(Cause.DRIVER_MISSING, evidence)]
    if state.loaded:
        evidence = f"Driver {state.installed} is installed, and {state.loaded} is still loaded. New GPU jobs fail."
        return Status.REBOOT_NEEDED, [
            finding(Cause.DRIVER_LIBRARY_MISMATCH, evidence, _REBOOT, "sudo reboot", "warning")
        ]
    if host.kernel not in state.built_for and not _built_for_later_kernel(host):
        evidence = f"Driver {state.installed} has no module for the running kernel {host.kernel}."
        prebuilt = _install_prebuilt(host)
        if prebuilt:
            return Status.BROKEN, [
                causes.known_finding(Cause.MODULE_BUILD_FAILED, evidence, "Upgrade the prebuilt modules.", prebuilt)
            ]
        return Status.BROKEN, [causes.known_finding(Cause.MODULE_BUILD_FAILED, evidence)]

    # A reboot is the cure only if there has been none since the install.
    status, severity = (Status.REBOOT_NEEDED, "warning") if installed_this_boot else (Status.BROKEN, "error")
    unsigned = host.secure_boot and not any(name.startswith("linux-modules-nvidia") for name in host.packages)
    findings = [enrol_key(host, severity)] if unsigned else []
    if state.nouveau:
        advice = _REBOOT if installed_this_boot else None
        findings.append(
            causes.known_finding(
                Cause.NOUVEAU_LOADED,
                "nouveau holds the GPU, so NVIDIA's driver cannot load.",
                advice,
                severity=severity,
            )
        )
    elif _built_for_later_kernel(host):
        evidence = f"Driver {state.installed} is built for {', '.join(state.built_for)}, and {host.kernel} is running."
        status, findings = (
            Status.REBOOT_NEEDED,
            findings + [finding(Cause.DRIVER_MISSING, evidence, _REBOOT, severity="warning")],
        )
    if not findings:
        evidence = f"Driver {state.installed} is installed, and its module is not loaded."
        fix = (_REBOOT + " " if installed_this_boot else "") + "The kernel's log says why."
        findings = [
            finding(Cause.DRIVER_MISSING, evidence, fix, "sudo modprobe nvidia; sudo dmesg | grep -i nvrm", severity)
        ]
    return status, findings
