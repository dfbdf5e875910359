"""Every file that the survey or a proof reads for a host on which no step is due, for settled.py."""

import glob
from typing import List

from ..model.codec import Json
from ..model.host import Host
from ..model.request import Request
from ..probe import proof
from ..stack import home
from ..state.kept_plan import Watched
from ..survey import host as survey
from ..system import paths, trust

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


def watched(request: Request, host: Host, ledger: Json, stacks: List[Json]) -> Watched:
    """Add what the survey reads to what the proof of the stacks rests on."""
    of_proof = proof.rests_on(request, host, stacks)
    login = (ledger["profile"] or {}).get("login") or {}
    metrics = (ledger["health"] or {}).get("metrics")  # which the timer rewrites
    own = [path for path in [*ledger["files"], login.get("path")] if path and path != metrics]
    own += [f"{ledger['prefix']}/{shelf}" for shelf in paths.SHELVES]
    own += [path for stack in stacks if stack["hook"] for path in home.hook_files(stack)]
    guarded = {step for place in survey.guarded_places(request) for step in trust.way_to(place)}
    ways = sorted({*of_proof.ways, *guarded})
    return Watched([*_MACHINE, *of_proof.patterns, *map(glob.escape, own)], of_proof.paths, ways)
