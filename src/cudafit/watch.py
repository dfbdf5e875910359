"""Every file that the survey or a proof reads for a host on which no step is due, as patterns for settled.py."""

import glob
from typing import List

from . import paths
from .findings import Json
from .probe import proof
from .survey.host import Host

_MACHINE = (
    *("/proc/sys/kernel/random/boot_id", "/proc/sys/kernel/osrelease", "/proc/driver/nvidia/version"),
    *("/sys/bus/pci/devices/*/device", "/dev/nvidia*", "/dev/dxg", "/run/systemd/container", "/.dockerenv"),
    *("/etc/os-release", "/etc/*_release", "/etc/dgx-release", "/etc/passwd", "/etc/group", "/etc/fish", "/etc/csh*"),
    *("/var/lib/dpkg/status", "/var/lib/dpkg/updates/*", "/var/lib/rpm/rpmdb.sqlite", "/var/lib/rpm/Packages"),
    *("/etc/apt/sources.list", "/etc/apt/sources.list.d/*", "/etc/yum.repos.d/*", paths.LOCKS, paths.DOCKER),
    *("/lib/modules/*/modules.dep", "/boot/vmlinuz-*", "/usr/bin/python3*", "/usr/bin/nvidia-*"),
    *(directory + "/libcuda.so*" for directory in paths.SYSTEM_LIBRARIES),
    *(paths.CUDA_LINK, paths.LEDGER, paths.State().proof, paths.LEASE),
)


def _of_stack(prefix: str, stack: Json) -> List[str]:
    environment = stack["environment"]
    home, site = glob.escape(stack["home"]), glob.escape(environment["site"])
    found = [home + "/*", home + "/*/*", home + "/nvvm/*/*", site + "/*cudafit*", site + "/nvidia/*/lib/*"]
    found += [site + "/*.dist-info", site + "/*.pth", site + "/*/*.so*", glob.escape(stack["python"])]
    found += [glob.escape(environment["path"]) + "/cudafit.json"]
    found += [
        glob.escape(stack[name]) + ending for name in ("module", "kernel") for ending in ("", "/*") if stack[name]
    ]
    found += (
        [glob.escape(stack["hook"]["conda"]) + "/etc/conda/*/cudafit.sh"] if (stack["hook"] or {}).get("conda") else []
    )
    for part in (stack["toolkit"], stack["cudnn"]):
        found += [
            glob.escape(paths.wheel(prefix, one)) + below
            for one in part["wheels"]
            for below in ("/*/RECORD", "/nvidia/*/*/*")
        ]
        found += [glob.escape(paths.conda(prefix, one)) + "/lib/*" for one in part.get("conda", [])]
    return found


def patterns(host: Host, ledger: Json, stacks: List[Json]) -> List[str]:
    login = (ledger["profile"] or {}).get("login") or {}
    metrics = (ledger["health"] or {}).get("metrics")  # which the timer rewrites
    own = [path for path in [*ledger["files"], login.get("path"), *proof.login_files(host)] if path and path != metrics]
    of_stacks = [pattern for stack in stacks for pattern in _of_stack(ledger["prefix"], stack)]
    own += [f"{ledger['prefix']}/{shelf}" for shelf in paths.SHELVES]
    return [*_MACHINE, *proof.SYSTEM_FILES, *map(glob.escape, own), *of_stacks]
