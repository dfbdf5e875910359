"""What a package is, by its name in NVIDIA's, Ubuntu's, Debian's, RHEL's and RPM Fusion's repositories."""

import re
from typing import Iterable, List, Pattern

# The packages that carry the kernel module, or go with prebuilt ones, and have the driver's version.
KERNEL_PACKAGE = re.compile(
    r"nvidia(-tesla|-legacy)?(-\d+\w*)?(-open)?-kernel(-open)?-dkms"
    r"|nvidia-(dkms|headless-no-dkms|kernel-source)(-\d+)?(-server)?(-open)?"
    r"|a?kmod-nvidia(-.*)?"
)
# Ubuntu's prebuilt, signed modules and their parts. They have the kernel's version, and not the driver's.
PREBUILT_MODULES = re.compile(r"linux-(modules|objects|signatures)-nvidia-(?!fs-).*")
# What draws with the GPU, under X or Wayland.
DISPLAY_LIBRARIES = re.compile(
    r"libnvidia-gl(-\d+)?(-server)?|nvidia(-tesla|-legacy)?(-\d+\w*)?-driver-libs|xorg-x11-drv-nvidia(-\d+xx)?-libs"
)
X_DRIVER = re.compile(r"xserver-xorg-video-nvidia(-.*)?|xorg-x11-(drv-)?nvidia(-\d+xx)?")
X_SERVER = re.compile(r"xserver-xorg-core(-hwe-.*)?|xorg-x11-server-Xorg")
# Xvfb and the VNC servers are not among these, as they drive no screen.
_SCREEN = re.compile(r"gdm3?|sddm|lightdm|lxdm|xdm|wdm|slim|nodm|greetd|xwayland|xorg-x11-server-Xwayland")
KEY_PACKAGE = "gpg-pubkey-"  # rpm keeps an imported key as a package, which dnf does not know
DISPLAY_MANAGER = "x-display-manager"  # which Debian's and Ubuntu's all provide
_KERNEL_IMAGE = re.compile(r"(?:linux-image-(?:unsigned-)?|kernel-core-)(\d.*?)(?:-unsigned)?(?<!-dbg)(?<!-dbgsym)")


def matching(kind: Pattern[str], names: Iterable[str]) -> List[str]:
    """Pick the names of one kind, in order."""
    return sorted(name for name in names if kind.fullmatch(name))


def for_a_screen(names: Iterable[str]) -> List[str]:
    """Pick the display managers, the X servers and NVIDIA's display packages."""
    kinds = (_SCREEN, X_SERVER, X_DRIVER, DISPLAY_LIBRARIES)
    return sorted(name for name in names if any(kind.fullmatch(name) for kind in kinds))


def kernel_releases(names: Iterable[str]) -> List[str]:
    """List the kernels whose images are among these packages, as `uname -r` names them."""
    return [match.group(1) for match in map(_KERNEL_IMAGE.fullmatch, names) if match]


def is_part_of_a_kernel(name: str) -> bool:
    """Say whether it is a kernel or the distribution's own modules for one."""
    stems = ("linux-image-", "linux-modules-", "linux-main-modules-", "kernel-core-", "kernel-modules-")
    return name.startswith(stems) and not PREBUILT_MODULES.fullmatch(name)


def branch_in_name(name: str) -> str:
    """Return the 580 of libnvidia-compute-580-server, or nothing for a name without a branch."""
    match = re.search(r"-(\d{3})(?=-|$)", name)
    return match.group(1) if match else ""


CUDNN_PACKAGE = re.compile(r"(libcudnn\d+)(-cuda-\d+)?")
# Parts of the driver, under NVIDIA's, Ubuntu's, Debian's and RPM Fusion's names.
DRIVER_PACKAGE = re.compile(
    r"(cuda-drivers|libcuda1|libcudadebugger|libnvcuvid|libnvoptix|firmware-nvidia|xserver-xorg-video-nvidia"
    r"|linux-(modules|objects|signatures)-nvidia|lib(egl|gl1|gles|glx)-nvidia|libxnvctrl"
    r"|libnvidia-(?!container|ml-dev)|a?kmod-nvidia|xorg-x11-(drv-)?nvidia|nvidia-(kmod|libXNVCtrl|fabric)"
    r"|nvidia-(driver|dkms|headless|kernel|open($|-)|tesla|legacy|utils|compute|firmware|smi|modprobe|persistenced"
    r"|alternative|support|installer-cleanup|suspend|xconfig|settings|egl|vdpau|vulkan|opencl-icd))"
)
