"""NVIDIA's rpm repository, and the stream and locks that keep `dnf upgrade` from undoing the plan."""

from typing import List

from ...model import versions
from ...model.host import Host
from ...model.ledger import Ledger
from ...model.matrix import Matrix
from ...model.offers import Origin, Pins
from ...system import paths
from .. import repository
from ..kinds import DRIVER_PACKAGE

ID = "cudafit-nvidia"
LOCK_PLUGIN = "python3-dnf-plugin-versionlock"
EPEL = "epel-release"
# What could replace a driver that came from elsewhere.
_DRIVER = (
    "cuda-drivers* dkms kmod-nvidia* libnvidia-cfg* libnvidia-fbc* libnvidia-gpucomp* libnvidia-ml* libnvidia-nscq* "
    "nvidia-driver* nvidia-imex* nvidia-kmod* nvidia-libXNVCtrl* nvidia-modprobe* nvidia-open* "
    "nvidia-persistenced* nvidia-settings* nvidia-xconfig* xorg-x11-nvidia*"
)


def repository_text(url: str, with_driver: bool) -> str:
    """Write NVIDIA's repository file. Without the driver, it excludes what could replace one from elsewhere."""
    lines = [f"[{ID}]", "name=NVIDIA CUDA, added by cudafit", f"baseurl={url}", "enabled=1", "gpgcheck=1"]
    lines += [f"gpgkey=file://{paths.RPM_KEY}", *([] if with_driver else [f"excludepkgs={_DRIVER}"])]
    return "\n".join(lines) + "\n"


def stream_text(stream: str) -> str:
    """Return what `dnf module enable` writes. As a file, it can be put back as it was."""
    return f"[nvidia-driver]\nname=nvidia-driver\nstream={stream}\nprofiles=\nstate=enabled\n"


def _locks(ledger: Ledger, host: Host, origin: Origin, guard: bool) -> List[str]:
    held = repository.held_cudnn(ledger, host, origin)
    if ledger.driver:
        held.update(ledger.driver.pins)
    elif guard and "dnf-automatic" in host.packages and not host.vendor:
        # It would replace the admin's driver while that is loaded.
        parts = {name: package.version for name, package in host.packages.items() if DRIVER_PACKAGE.match(name)}
        held.update({name: at for name, at in parts.items() if versions.upstream(at) == host.driver.installed})
    if ledger.fabric:
        held.update(ledger.fabric.packages)
    return [f"{name}-{version if ':' in version else '0:' + version}.*" for name, version in sorted(held.items())]


def pins(ledger: Ledger, host: Host, origin: Origin, matrix: Matrix, guard: bool) -> Pins:
    """Work out our repository file, the driver's stream and the locks. With `guard`, the admin's driver is locked."""
    driver, stream = ledger.driver, ""
    is_nvidias = bool(driver and driver.source == "nvidia" and driver.pins)
    if driver and is_nvidias and matrix.systems[host.system].streams:
        stream = f"{versions.major(driver.version)}-{'open' if driver.module == 'open' else 'dkms'}"
    return Pins(repository_text(origin.url, is_nvidias), stream, _locks(ledger, host, origin, guard))
