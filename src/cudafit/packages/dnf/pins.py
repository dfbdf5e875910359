"""NVIDIA's rpm repository, and the stream and locks that keep `dnf upgrade` from undoing the plan."""

from typing import Dict, List

from ...model import versions
from ...model.codec import Json
from ...model.host import Host
from ...system import paths
from ..kinds import CUDNN_PACKAGE, DRIVER_PACKAGE
from ..repository import Origin, is_used

ID = "cudafit-nvidia"
LOCK_PLUGIN = "python3-dnf-plugin-versionlock"
EPEL = "epel-release"
# What could replace a driver that came from elsewhere.
_DRIVER = (
    "cuda-drivers* dkms kmod-nvidia* libnvidia-cfg* libnvidia-fbc* libnvidia-gpucomp* libnvidia-ml* libnvidia-nscq* "
    "nvidia-driver* nvidia-imex* nvidia-kmod* nvidia-libXNVCtrl* nvidia-modprobe* nvidia-open* "
    "nvidia-persistenced* nvidia-settings* nvidia-xconfig* xorg-x11-nvidia*"
)


def _has_driver(ledger: Json) -> bool:
    return bool(ledger["driver"] and ledger["driver"]["source"] == "nvidia" and ledger["driver"]["pins"])


def repository_text(url: str, with_driver: bool) -> str:
    lines = [f"[{ID}]", "name=NVIDIA CUDA, added by cudafit", f"baseurl={url}", "enabled=1", "gpgcheck=1"]
    lines += [f"gpgkey=file://{paths.RPM_KEY}", *([] if with_driver else [f"excludepkgs={_DRIVER}"])]
    return "\n".join(lines) + "\n"


def stream_text(stream: str) -> str:
    """What `dnf module enable` writes. As a file, it can be put back as it was."""
    return f"[nvidia-driver]\nname=nvidia-driver\nstream={stream}\nprofiles=\nstate=enabled\n"


def _locks(ledger: Json, host: Host, source: Origin, guard: bool) -> List[str]:
    added = source.managed and bool(ledger["repository"] or is_used(ledger))
    held: Dict[str, str] = {
        name: package.version for name, package in host.packages.items() if added and CUDNN_PACKAGE.fullmatch(name)
    }
    for stack in ledger["stacks"]:
        held.update(stack["cudnn"]["packages"])
    held.update(ledger["driver"]["pins"] if ledger["driver"] else {})
    if guard and "dnf-automatic" in host.packages and not host.vendor and not ledger["driver"]:
        # It would replace the admin's driver while that is loaded.
        parts = {name: package.version for name, package in host.packages.items() if DRIVER_PACKAGE.match(name)}
        held.update({name: at for name, at in parts.items() if versions.upstream(at) == host.driver.installed})
    held.update(ledger["fabric"]["packages"] if ledger["fabric"] else {})
    return [f"{name}-{'0:' * (':' not in version)}{version}.*" for name, version in sorted(held.items())]


def pins(ledger: Json, host: Host, source: Origin, matrix: Json, guard: bool) -> Json:
    """The text of our `repository`, the `stream` of the driver's module, and the `locks`."""
    driver, stream = ledger["driver"], ""
    if _has_driver(ledger) and matrix["systems"][host.system].get("streams"):
        stream = f"{versions.major(driver['version'])}-{'open' if driver['module'] == 'open' else 'dkms'}"
    text = repository_text(source.url, _has_driver(ledger))
    return {"repository": text, "stream": stream, "locks": _locks(ledger, host, source, guard)}
