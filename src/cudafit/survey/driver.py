"""The state of the NVIDIA driver: what is loaded, and what is installed."""

import os
import re
from typing import Dict, List

from ..model import versions
from ..model.host import Driver, Package
from ..packages.kinds import DRIVER_PACKAGE, KERNEL_PACKAGE, PREBUILT_MODULES, branch_in_name, matching
from ..system import files, os_release, paths
from ..system.reader import disk

_MODULE_FILE = re.compile(r"(^|/)nvidia(-current|-tesla(-\d+)?)?(-open)?\.ko[.\w]*:", re.M)


def has_runfile(root: str = "") -> bool:
    """Say whether a driver was installed from NVIDIA's runfile."""
    return disk.exists(root + "/usr/bin/nvidia-uninstall")


def _is_transitional(name: str, package: Package) -> bool:
    """Ubuntu keeps the names of an ended branch as empty packages that depend on a later branch's."""
    needed = [other for group in package.depends for other in group if DRIVER_PACKAGE.match(other)]
    own = branch_in_name(name)
    return bool(own) and any(branch_in_name(other) not in ("", own) for other in needed)


def _carriers(packages: Dict[str, Package]) -> List[str]:
    """List the packages that have the driver's version, newest first. RHEL keeps a module for each old kernel."""
    names = matching(KERNEL_PACKAGE, packages)
    if not names and matching(PREBUILT_MODULES, packages):
        names = [name for name in packages if name.startswith("nvidia-kernel-common-")]
    real = [name for name in names if not _is_transitional(name, packages[name])]
    return sorted(real, key=lambda name: versions.key(packages[name].version), reverse=True)


def _flavour(carriers: List[str], packages: Dict[str, Package], loaded_flavour: str) -> str:
    if any(name.startswith("akmod-") for name in carriers) and loaded_flavour:
        return loaded_flavour  # RPM Fusion's one package builds either
    if not KERNEL_PACKAGE.fullmatch(carriers[0]):
        branch = branch_in_name(carriers[0])
        carriers = [name for name in matching(PREBUILT_MODULES, packages) if branch_in_name(name) == branch]
    return "open" if any("-open" in name for name in carriers) else "proprietary"


def _is_nouveau_loaded(root: str) -> bool:
    with disk.unnoted():  # the file also counts each module's users
        return bool(re.search(r"^nouveau ", files.read(root + "/proc/modules"), re.M))


def survey(packages: Dict[str, Package], root: str = "") -> Driver:
    """Read which driver is installed and which is loaded."""
    banner = files.read(root + "/proc/driver/nvidia/version").partition("\n")[0]
    loaded = re.search(r"\s(\d{3}\.\d+(?:\.\d+)?)\s", banner + " ")
    copies = [disk.realpath(f"{root}{directory}/libcuda.so.1") for directory in paths.SYSTEM_LIBRARIES]
    library = re.search(r"\.so\.(\d{3}\.[\d.]+)$", "\n".join(copies), re.M)
    carriers = _carriers(packages)
    module = ("open" if "Open Kernel Module" in banner else "proprietary") if loaded else ""
    installed = library.group(1) if library else ""
    if has_runfile(root):
        origin = "runfile"
    elif carriers:
        origin, installed = "package", versions.upstream(packages[carriers[0]].version)
        module = _flavour(carriers, packages, module)
    elif loaded and library:
        origin = "other"
    elif loaded and os_release.vendor(root):
        origin, installed = "other", loaded.group(1)  # Jetson's library has no version in its name
    else:
        # libcuda alone, as Debian's toolkit brings it, is no driver.
        origin, installed = "", ""
    indexes = sorted(disk.glob(root + "/lib/modules/*/modules.dep")) if origin else []
    return Driver(
        installed,
        loaded.group(1) if loaded else "",
        module,
        origin,
        [os.path.basename(os.path.dirname(index)) for index in indexes if _has_module(files.read(index))],
        _is_nouveau_loaded(root),
    )


def _has_module(index: str) -> bool:
    return any(_MODULE_FILE.search(line) for line in index.splitlines() if "nvidia" in line)
