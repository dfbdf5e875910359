"""The state of the NVIDIA driver: what is loaded, what is installed, and who uses it."""

import contextlib
import glob
import os
import re
from typing import Dict, List, NamedTuple, Sequence

from .. import files, paths, versions
from . import system
from .packages import Package

# The packages that carry the kernel module, or go with prebuilt ones, and have the driver's version.
KERNEL_PACKAGE = re.compile(
    r"nvidia(-tesla|-legacy)?(-\d+\w*)?(-open)?-kernel(-open)?-dkms"
    r"|nvidia-(dkms|headless-no-dkms|kernel-source)(-\d+)?(-server)?(-open)?"
    r"|a?kmod-nvidia(-.*)?"
)
_MODULE_FILE = re.compile(r"(^|/)nvidia(-current|-tesla(-\d+)?)?(-open)?\.ko[.\w]*:", re.M)


class Driver(NamedTuple):
    installed: str = ""
    loaded: str = ""
    module: str = ""  # open or proprietary
    origin: str = ""  # package, runfile, windows or other
    built_for: Sequence[str] = ()  # kernel releases
    nouveau: bool = False


def users(root: str = "") -> List[str]:
    """The processes that have a GPU open, as 'name (pid)'. The persistence daemon does not count."""
    found = set()
    for descriptors in glob.glob(root + "/proc/[0-9]*/fd") if glob.glob(root + "/dev/nvidia[0-9]*") else []:
        for descriptor in glob.glob(descriptors + "/*"):
            with contextlib.suppress(OSError):
                if re.fullmatch(r"/dev/nvidia\d+", os.readlink(descriptor)):
                    found.add(os.path.dirname(descriptors))
    names = {os.path.basename(process): files.read(process + "/comm").strip() for process in sorted(found)}
    return [f"{name} ({pid})" for pid, name in names.items() if not name.startswith("nvidia-persiste")]


def has_runfile(root: str = "") -> bool:
    return os.path.exists(root + "/usr/bin/nvidia-uninstall")


def survey(packages: Dict[str, Package], root: str = "") -> Driver:
    banner = files.read(root + "/proc/driver/nvidia/version").partition("\n")[0]
    loaded = re.search(r"\s(\d{3}\.\d+(?:\.\d+)?)\s", banner + " ")
    copies = [os.path.realpath(f"{root}{directory}/libcuda.so.1") for directory in paths.SYSTEM_LIBRARIES]
    library = re.search(r"\.so\.(\d{3}\.[\d.]+)$", "\n".join(copies), re.M)
    carriers = sorted(name for name in packages if KERNEL_PACKAGE.fullmatch(name))
    module = ("open" if "Open Kernel Module" in banner else "proprietary") if loaded else ""
    installed = library.group(1) if library else ""
    if has_runfile(root):
        origin = "runfile"
    elif carriers:
        origin, installed = "package", versions.upstream(packages[carriers[0]].version)
        module = "open" if any("-open" in name for name in carriers) else "proprietary"
    elif loaded and library:
        origin = "other"
    elif loaded and system.vendor(root):
        origin, installed = "other", loaded.group(1)  # Jetson's library has no version in its name
    else:
        # libcuda alone, as Debian's toolkit brings it, is no driver.
        origin, installed = "", ""
    indexes = sorted(glob.glob(root + "/lib/modules/*/modules.dep")) if origin else []
    return Driver(
        installed,
        loaded.group(1) if loaded else "",
        module,
        origin,
        [os.path.basename(os.path.dirname(index)) for index in indexes if _has_module(files.read(index))],
        bool(re.search(r"^nouveau ", files.read(root + "/proc/modules"), re.M)),
    )


def _has_module(index: str) -> bool:
    return any(_MODULE_FILE.search(line) for line in index.splitlines() if "nvidia" in line)
