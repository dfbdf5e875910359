"""apt's entry for NVIDIA's repository, and the pins that keep `apt upgrade` from undoing the plan."""

from typing import Dict, List

from ...model.host import Host
from ...model.ledger import Ledger
from ...model.offers import Origin
from ...model.request import NVIDIA_REPOS
from ...system import paths
from .. import repository
from ..kinds import CUDNN_PACKAGE

# Below 100, apt installs what only NVIDIA has, and upgrades nothing from there.
_PASSIVE = 90
# cuda-keyring's own priority. NVIDIA's driver needs NVIDIA's dkms, so that has to beat the distribution's.
_PREFERRED = 600
# Above all of those, and below the 1000 from which apt would downgrade.
_HELD = 990
_HEADER = "# Written by cudafit, so that apt upgrade keeps the driver and cuDNN that fit.\n"


def list_line(url: str, keyring: str = paths.NVIDIA_KEYRING) -> str:
    """Return the line of a source list that names a repository."""
    return f"deb [signed-by={keyring}] {url}/ /\n"


def _pin(packages: str, pin: str, priority: int) -> str:
    return f"Package: {packages}\nPin: {pin}\nPin-Priority: {priority}\n"


def preferences(ledger: Ledger, host: Host, origin: Origin) -> str:
    """Return the text of our preferences file, or '' where none is needed."""
    by_version: Dict[str, List[str]] = {}
    for name, version in sorted(repository.held_cudnn(ledger, host, origin).items()):
        by_version.setdefault(version, []).append(CUDNN_PACKAGE.sub(r"\1*\2", name))
    driver, fabric = ledger.driver, ledger.fabric
    of_driver = {**(driver.pins if driver else {}), **(fabric.packages if fabric else {})}
    for name, version in sorted(of_driver.items()):
        by_version.setdefault(version, []).append(name)
    pins = [_pin(" ".join(names), "version " + version, _HELD) for version, names in sorted(by_version.items())]
    if repository.is_added_by_us(ledger, origin):
        if not origin.url.startswith(NVIDIA_REPOS):
            # An upgrade of cuda-keyring would point the source list at NVIDIA again.
            pins.append(_pin(repository.KEYRING_PACKAGE, "release l=NVIDIA CUDA", _PASSIVE))
        has_nvidias_driver = driver and driver.source == "nvidia" and driver.pins
        pins.append(_pin("*", "release l=NVIDIA CUDA", _PREFERRED if has_nvidias_driver else _PASSIVE))
    return _HEADER + "\n".join(pins) if pins else ""
