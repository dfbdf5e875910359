"""Commands that depend on the package manager, or on a version."""

import glob
import shlex
from typing import Dict, List

from ..model.causes import INSTALL
from ..model.words import Cause

_BLACKLIST = "echo blacklist nouveau | sudo tee /etc/modprobe.d/blacklist-nouveau.conf"
# What takes the place of the catalogue's command, which is apt's.
BY_MANAGER: Dict[str, Dict[Cause, str]] = {
    "dnf": {Cause.NOUVEAU_LOADED: _BLACKLIST + " && sudo dracut --force"},
    "pacman": {Cause.NOUVEAU_LOADED: _BLACKLIST + " && sudo mkinitcpio -P"},
}


def about(command: str, python: str, framework: str) -> str:
    """Point `cudafit doctor` or `cudafit fix` at an interpreter and a framework, where those are known."""
    options = {"--python": python, "--framework": framework}
    return " ".join([command, *(f"{name} {shlex.quote(value)}" for name, value in options.items() if value)])


def build_module(kernel: str, manager: str) -> str:
    """Write the command that installs a kernel's headers, and builds the driver's module for it."""
    headers = "dnf install kernel-devel-" if manager == "dnf" else "apt-get install linux-headers-"
    return f"sudo {headers}{shlex.quote(kernel)} && sudo dkms autoinstall -k {shlex.quote(kernel)}"


def installed_toolkits(file: str) -> List[str]:
    """List this file of each toolkit that is where NVIDIA's packages put one."""
    return sorted(glob.glob(f"/usr/local/cuda-*.*/{file}"))


def toolkit(cuda: str) -> str:
    """Write the command that installs a toolkit with its nvcc, and names it in the profile."""
    return f"{INSTALL} cuda=={cuda} --compile"


def use_gcc(major: int) -> str:
    """Write the command after which PyTorch, CMake and nvcc itself take this gcc."""
    return f"export CC=gcc-{major} CXX=g++-{major} CUDAHOSTCXX=g++-{major} NVCC_CCBIN=g++-{major}"


def install_gcc(major: int, manager: str) -> str:
    """Write the command that installs a gcc beside the default one, and names it."""
    if manager == "dnf":
        return f"sudo dnf install gcc-toolset-{major} && . /opt/rh/gcc-toolset-{major}/enable"
    return f"sudo apt-get install g++-{major} && {use_gcc(major)}"


def link_driver(variable: str) -> str:
    """Write the command that gives the driver's library its name with no version, on a search path."""
    library = "\"$(/sbin/ldconfig -p | awk '/libcuda.so.1 .*64/ {print $NF; exit}')\""
    link = f"mkdir -p ~/cuda-link && ln -sf {library} ~/cuda-link/libcuda.so"
    return f'{link} && export {variable}=~/cuda-link"${{{variable}:+:${variable}}}"'
