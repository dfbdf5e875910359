"""The machines that people have. To add one, add a line to KINDS or OTHERS."""

import itertools
from dataclasses import dataclass, replace

from tests.support.disguises import A100, T4

RELEASES = ("22.04", "24.04", "26.04")
RTX_4090, RTX_4060_LAPTOP, H100 = "2684", "28e0", "2330"
# The newest branch that ubuntu-drivers recommends, and an ended one that leads to it.
BRANCHES = {"22.04": ("580", "570"), "24.04": ("580", "570"), "26.04": ("595", "590")}
X_DESKTOP = ("gdm3", "xserver-xorg-core")


@dataclass(frozen=True)
class Machine:
    kind: str
    packages: tuple = ()  # {current} and {ended} stand for those branches
    gpus: tuple = (RTX_4090,)
    kernel: str = "generic"  # the flavour of its metapackages
    running: tuple = ()  # root's processes that hold the GPU, where a driver is loaded
    driver: str = "auto"  # cudafit_driver
    expected: str = "install"  # what is to happen to its driver: install, replace, keep or skip
    screen: bool = False
    integrated_gpu: bool = False
    mig: bool = False
    releases: tuple = RELEASES
    system: str = ""
    secure_boot: bool = False
    older_kernel: bool = False

    @property
    def release(self):
        return self.system.partition(":")[2]

    def wanted_packages(self):
        current, ended = BRANCHES.get(self.release, ("", ""))
        return [name.format(current=current, ended=ended) for name in self.packages]

    def __str__(self):
        flags = {"secure-boot": self.secure_boot, "older-kernel": self.older_kernel}
        return "-".join([self.system.replace(":", "-"), self.kind, *(name for name in flags if flags[name])])


def _desktop(kind, *packages, **more):
    return Machine(kind, (*X_DESKTOP, *packages), screen=True, running=("Xorg", "gnome-shell"), **more)


# Each on every release, with and without Secure Boot, on a current and an older kernel.
KINDS = [
    _desktop("x-desktop"),
    Machine("wayland-desktop", ("gdm3",), screen=True),
    _desktop(
        "ubuntu-drivers",
        *("nvidia-driver-{current}-open", "linux-modules-nvidia-{current}-open-generic", "nvidia-prime"),
        expected="keep",
    ),
    _desktop("transitional", "nvidia-driver-{ended}", "nvidia-dkms-{ended}", "nvidia-prime", expected="keep"),
    _desktop(
        "old-driver",
        *("nvidia-driver-535", "linux-modules-nvidia-535-generic", "nvidia-prime"),
        driver="580",
        expected="replace",
        releases=("22.04", "24.04"),
    ),
    _desktop("optimus-laptop", "nvidia-prime", gpus=(RTX_4060_LAPTOP,), integrated_gpu=True),
    Machine("server", gpus=(A100,)),
    Machine("cloud-image", gpus=(T4,), kernel="virtual"),
]
OTHERS = [
    Machine(
        "h100-dcgm-mig",
        ("nvidia-headless-580-server-open", "nvidia-utils-580-server"),
        (H100, H100),
        running=("nv-hostengine", "nvsm_core"),
        expected="keep",
        mig=True,
        system="ubuntu:24.04",
    ),
    Machine("wsl2", gpus=(), expected="skip", system="ubuntu:24.04"),
    Machine("screen", ("gdm", "xorg-x11-server-Xorg"), screen=True, system="rocky:9.4"),
]

ALL = [
    replace(kind, system="ubuntu:" + release, secure_boot=secure_boot, older_kernel=older_kernel)
    for release, kind, secure_boot, older_kernel in itertools.product(RELEASES, KINDS, (False, True), (False, True))
    if release in kind.releases
] + OTHERS
# Those that `scripts/test machines` runs: one for each rule, and for each package manager.
SAMPLE = (
    "ubuntu-22.04-server-secure-boot-older-kernel",
    "ubuntu-24.04-transitional",
    "ubuntu-24.04-old-driver-secure-boot-older-kernel",
    "ubuntu-26.04-wayland-desktop",
    "ubuntu-24.04-h100-dcgm-mig",
    "rocky-9.4-screen",
)
