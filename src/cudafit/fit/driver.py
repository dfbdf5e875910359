"""Whether the driver is installed, kept or skipped."""

from typing import NamedTuple, Optional

from ..model import versions
from ..model.findings import Fault
from ..model.host import Host
from ..model.matrix import Matrix
from ..model.request import Request
from ..model.words import Cause
from . import systems
from .hardware import DriverNeed
from .needs import Needs

_FIRST_OPEN = "515"  # the first branch that has open modules


class Decision(NamedTuple):
    action: str  # install, keep or skip
    reason: str
    need: DriverNeed


def _skip_reason(request: Request, host: Host) -> Optional[str]:
    if host.wsl:
        return "WSL takes its driver from Windows"
    if host.vendor:
        return f"{host.vendor} keeps its vendor's driver"
    if not host.manager:
        return systems.why_no_packages(request, host)
    if request.driver == "skip":
        return "cudafit_driver is skip"
    if request.driver == "auto" and host.container:
        return "a container takes its driver from its host"
    if request.driver == "auto" and not host.gpus:
        return "the host has no NVIDIA GPU"
    return None


def _is_fixed(request: Request, host: Host) -> bool:
    """Say whether the host has a driver that cudafit will not change."""
    foreign = host.driver.origin in ("runfile", "other")
    return bool((host.driver.installed or host.driver.loaded) and host.gpus) and (
        foreign or _skip_reason(request, host) is not None
    )


def _how_to_get(request: Request, host: Host, need: DriverNeed) -> str:
    """For a driver that is not cudafit's to change."""
    if host.wsl:
        return "Update the NVIDIA driver in Windows, and install none inside WSL."
    if request.scope == "user":
        return f"Ask the admin for NVIDIA driver {need}. You need nothing else from them: no CUDA and no cuDNN."
    if host.vendor:
        return f"{host.vendor} gets its driver with its vendor's updates."
    if host.driver.origin == "runfile":
        return "cudafit leaves a runfile install alone: upgrade it, or remove it with nvidia-uninstall."
    return f"cudafit does not manage this host's driver, so install driver {need} yourself."


def check_present(request: Request, host: Host, need: DriverNeed) -> None:
    """Raise for a GPU that has no driver, and can get none from cudafit."""
    bare = host.gpus and not (host.driver.installed or host.driver.loaded or host.container or host.wsl)
    if bare and not host.manager and request.driver != "skip":
        evidence = (
            f"The host has {host.gpus[0].name} and no NVIDIA driver, and {systems.why_no_packages(request, host)}."
        )
        fix = _how_to_get(request, host, need) + " To install the rest first, set cudafit_driver: skip."
        raise Fault(Cause.DRIVER_MISSING, evidence, fix)


def check_stack(request: Request, host: Host, gpus: DriverNeed, needs: Needs) -> None:
    """Raise if no driver that this host has, or may get, serves a build."""
    stated = f"{needs.title} needs driver {needs.driver_least} or later"
    has = host.driver.installed or host.driver.loaded
    if _is_fixed(request, host) and not versions.within(has, needs.driver_least):
        fix = _how_to_get(request, host, gpus._replace(least=versions.newest(gpus.least, needs.driver_least)))
        if not gpus.max_branch or gpus.max_branch >= versions.major(needs.driver_least):
            raise Fault(Cause.DRIVER_TOO_OLD, f"{stated}, and this host has {has}.", fix)
    branch = versions.major(needs.driver_least)
    if request.branch and not (host.wsl or host.vendor) and request.branch < branch:
        raise Fault(Cause.DRIVER_TOO_OLD, f"{stated}, and cudafit_driver is {request.driver}.", "Name a later branch.")
    if gpus.max_branch and gpus.max_branch < branch:
        raise Fault(Cause.GPU_UNSUPPORTED, f"{stated}, and these GPUs allow none after {gpus.max_branch}.", "")


def decide(request: Request, host: Host, need: DriverNeed) -> Decision:
    """Choose between installing, keeping and skipping the driver, or raise where none of them serves."""
    skip = _skip_reason(request, host)
    if skip:
        return Decision("skip", skip, need)
    state = host.driver
    if request.branch and not need.admits(versions.newest_in_branch(request.driver)):
        raise Fault(
            Cause.GPU_UNSUPPORTED,
            f"cudafit_driver is {request.driver}, and this host needs driver {need}.",
            "Name such a branch, or leave cudafit_driver at auto.",
        )
    on_branch = request.names(state.installed)
    if state.origin and on_branch and (not state.installed or need.admits(state.installed, state.module)):
        return Decision("keep", f"the {state.origin} driver {state.installed} is good enough", need)
    if state.origin in ("runfile", "other"):
        wanted = f"driver {request.driver}" if not on_branch else f"driver {need}"
        wrong_module = on_branch and need.admits(state.installed)
        raise Fault(
            Cause.WRONG_MODULE_FLAVOR if wrong_module else Cause.DRIVER_UNMANAGED,
            f"Driver {state.installed} {state.module} was not installed from packages, and this host needs {wanted}.",
            "cudafit leaves such a driver alone. Replace it yourself, or remove it and run again.",
            "sudo nvidia-uninstall" if state.origin == "runfile" else None,
        )
    have = f"has {state.installed} {state.module}" if state.installed else "has none"
    asked = "" if request.driver == "auto" else f"cudafit_driver is {request.driver}; "
    return Decision("install", f"{asked}the host needs driver {need}, and {have}", need)


def module(need: DriverNeed, branch: Optional[int], matrix: Matrix) -> str:
    """Choose the flavour that the GPUs demand, else NVIDIA's default for the branch."""
    return need.module or ("proprietary" if branch and branch < matrix.driver.open_from else "open")


def with_module(need: DriverNeed, request: Request) -> DriverNeed:
    """Add the flavour of cudafit_driver_module to what the GPUs demand, or raise where they demand the other."""
    asked = request.driver_module
    if asked == "auto":
        return need
    if need.module not in (None, asked):
        evidence = f"cudafit_driver_module is {asked}, and this host's GPUs need the {need.module} modules."
        raise Fault(Cause.WRONG_MODULE_FLAVOR, evidence, "Leave it at auto for this host.")
    return need._replace(module=asked, least=versions.newest(need.least, _FIRST_OPEN if asked == "open" else "0"))
