"""Which system this is, and which it derives from."""

import os
import re
from typing import Dict, List

from . import files
from .reader import disk


def _fields(root: str) -> Dict[str, str]:
    text = files.read(root + "/etc/os-release") or files.read(root + "/usr/lib/os-release")
    return dict(re.findall(r"""^(\w+)=["']?(.*?)["']?\s*$""", text, re.M))


def name(root: str = "") -> str:
    """Name the system, as in ubuntu:22.04."""
    fields = _fields(root)
    return "{}:{}".format(fields.get("ID", os.uname().sysname), fields.get("VERSION_ID", "")).lower().rstrip(":")


def bases(root: str = "") -> List[str]:
    """List what a derivative says that it is built on, such as ubuntu:jammy or rhel:9.4."""
    fields = _fields(root)
    releases = [fields.get(field) for field in ("UBUNTU_CODENAME", "DEBIAN_CODENAME", "VERSION_CODENAME", "VERSION_ID")]
    return [f"{base}:{release}" for base in fields.get("ID_LIKE", "").split() for release in releases if release]


def uses_rpm(root: str = "") -> bool:
    """Say whether the system's packages are rpms."""
    fields = _fields(root)
    return bool({fields.get("ID"), *fields.get("ID_LIKE", "").split()} & {"rhel", "centos", "fedora", "suse"})


def vendor(root: str = "") -> str:
    """Name the system, if it is one of NVIDIA's that comes with its own driver."""
    marks = {"/etc/nv_tegra_release": "Jetson", "/etc/dgx-release": "DGX OS"}
    return next((its_name for path, its_name in marks.items() if disk.exists(root + path)), "")


def glibc() -> str:
    """Return glibc's version, or '' where the C library is another, as on Alpine."""
    try:
        return (os.confstr("CS_GNU_LIBC_VERSION") or "").rpartition(" ")[2]
    except (ValueError, OSError):
        return ""
