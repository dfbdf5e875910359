"""Which row of the matrix a host belongs to, and whether cudafit may install packages there."""

from typing import Optional

from ..model import architectures, versions
from ..model.causes import CAUSES
from ..model.findings import Fault
from ..model.host import Host
from ..model.matrix import Matrix, System
from ..model.request import Request
from ..model.words import Cause
from ..packages import managers
from ..packages.base import PackageManager

OLDEST_GLIBC = "2.17"  # uv's and conda-forge's
WINDOWS = "Use WSL2, as docs/windows.md shows. TensorFlow has had no GPU build for Windows itself since 2.10."


def base(host: Host, matrix: Matrix) -> Optional[str]:
    """Name the row of the matrix that a host belongs to, if any."""
    rows = matrix.systems
    named = {alias: name for name, row in rows.items() for alias in [*row.also, name]}
    spellings = [spelling for name in [host.system, *host.bases] for spelling in (name, name.partition(".")[0])]
    return next((named[spelling] for spelling in spellings if spelling in named), None)


def own_manager(host: Host, matrix: Matrix) -> PackageManager:
    """Return the package manager of a host's system, whether or not cudafit may install with it."""
    return managers.ALL[matrix.systems.get(base(host, matrix) or "", System()).manager]


def _refuse(what: str, fix: str) -> Fault:
    return Fault(Cause.UNSUPPORTED_OS, f"cudafit does not serve {what}.", fix)


def _check(request: Request, host: Host, name: Optional[str], matrix: Matrix) -> None:
    family = host.system.partition(":")[0]
    served = f"It serves {', '.join(matrix.systems)} and their derivatives."
    if family in ("windows", "darwin", "macos"):
        raise _refuse(host.system, WINDOWS if family == "windows" else f"CUDA does not run there. {served}")
    if host.wsl_1:
        raise Fault(Cause.WSL_1, CAUSES[Cause.WSL_1].meaning, CAUSES[Cause.WSL_1].fix)
    if host.architecture not in architectures.ALL:
        raise _refuse(f"{host.system} on {host.architecture}", f"It serves {' and '.join(architectures.ALL)}.")
    if family == "alpine" or (host.glibc and not versions.within(host.glibc, OLDEST_GLIBC)):
        fix = f"NVIDIA's libraries need glibc {OLDEST_GLIBC} or later. Use a container of another system. {served}"
        raise _refuse(host.system, fix)
    if name is None and request.scope != "user":
        raise _refuse(host.system, f"{served} On any other Linux with a driver, set cudafit_scope: user.")


def why_no_packages(request: Request, host: Host) -> str:
    """Say why cudafit installs no system packages on a host."""
    if request.scope == "user":
        return "cudafit_scope is user"
    return (
        "Jetson has packages of its own" if host.vendor == "Jetson" else f"cudafit has no packages for {host.release}"
    )


def _check_needs_no_packages(request: Request, host: Host) -> None:
    asked = {
        "source": request.source in ("nvidia", "distro"),
        "driver": bool(request.branch) and not host.wsl and not host.vendor,
        "cudnn_local_repo": bool(request.cudnn_local_repo),
        "containers": request.containers,
    }
    for name in (name for name, needs_packages in asked.items() if needs_packages):
        evidence = f"cudafit_{name} asks for system packages, and {why_no_packages(request, host)}."
        raise Fault(Cause.BAD_REQUEST, evidence, "Leave it out. The libraries then come from wheels or conda-forge.")


def with_base_system(request: Request, host: Host, matrix: Matrix) -> Host:
    """Return the host under its base system's name, with the package manager that cudafit may use there."""
    name = base(host, matrix)
    _check(request, host, name, matrix)
    row = matrix.systems.get(name or "", System())
    usable = row.repo and request.scope != "user" and host.vendor != "Jetson"
    host = host._replace(
        system=name or host.system,
        release=host.release or host.system,
        glibc=host.glibc or row.glibc,
        manager=row.manager if usable else "",
    )
    if not host.manager:
        _check_needs_no_packages(request, host)
    elif request.cudnn_local_repo and not managers.of(host).takes_local_repo:
        evidence = f"cudafit_cudnn_local_repo takes a .deb file, and this is {host.release}."
        raise Fault(Cause.BAD_REQUEST, evidence, "Leave it out. For a host with no internet, see docs/offline.md.")
    return host
