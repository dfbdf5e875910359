"""The package managers that cudafit knows. A system's row in matrix.yml names its own."""

from typing import Dict

from ..model.host import Host, Package
from .apt.manager import Apt
from .base import PackageManager
from .dnf.manager import Dnf

ALL: Dict[str, PackageManager] = {manager.name: manager for manager in (Apt(), Dnf())}


def of(host: Host) -> PackageManager:
    """Return the one with which cudafit may install packages on a host."""
    return ALL[host.manager] if host.manager else PackageManager()


def native() -> PackageManager:
    """Return this machine's own, whether or not cudafit may install with it."""
    return next(manager for manager in ALL.values() if manager.is_native())


def present(known: Dict[str, Package]) -> Dict[str, Package]:
    """Leave out the packages of which only configuration is left."""
    return {name: package for name, package in known.items() if package.state != "config-files"}


def installed() -> Dict[str, Package]:
    """Read the packages that this machine has."""
    return present(native().known_packages())
