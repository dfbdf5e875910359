"""Empty packages with the names and relations of Ubuntu's and NVIDIA's drivers, kernels and desktops.

The drivers follow debian/control of canonical/nvidia-graphics-drivers and of NVIDIA/ubuntu-packaging-nvidia-driver.
The kernels and prebuilt modules follow their pages on packages.ubuntu.com.
"""

import re

from cudafit.model import versions
from tests.support.nvidia_packages import Package

# An older kernel and the current one. From 26.04 there is no linux-modules-extra.
KERNELS = {"22.04": ("5.15.0-91", "5.15.0-186"), "24.04": ("6.8.0-31", "6.8.0-146"), "26.04": ("7.0.0-14", "7.0.0-30")}
# The twins of a branch overtake each other, in both directions.
_DRIVERS = {
    "22.04": {"535": "535.288.01", "580": "580.126.09", "580-server": "580.126.20", "595": "595.58.03"},
    "24.04": {"535": "535.288.01", "580": "580.142", "580-server": "580.126.20", "595": "595.58.03"},
    "26.04": {"595": "595.58.03", "595-server": "595.58.03"},
}
_ENDED = {
    "22.04": ("570", "570.211.01", "580"),
    "24.04": ("570", "570.211.01", "580"),
    "26.04": ("590", "595.58.03", "595"),
}
_NVIDIAS = {"22.04": ("570.195.03", "580.95.05"), "24.04": ("570.195.03", "580.95.05"), "26.04": ("595.71.05",)}


def _one_of(name, version, depends, virtual, **more):
    """Only one package that provides `virtual` can be installed."""
    return Package(
        name, version, depends, fields={**dict.fromkeys(("Provides", "Conflicts", "Replaces"), virtual), **more}
    )


def _driver(tag, version):
    """`tag` ends each name, as -580-server does."""

    def exact(*stems):
        return [f"{stem}{tag} (= {version})" for stem in stems]

    yield _one_of("nvidia-kernel-common" + tag, version, [], "nvidia-kernel-common")
    for stem in ("libnvidia-compute", "libnvidia-gl", "nvidia-utils", "nvidia-compute-utils"):
        yield _one_of(stem + tag, version, exact("nvidia-kernel-common"), stem)
    yield _one_of("xserver-xorg-video-nvidia" + tag, version, ["xserver-xorg-core"], "xorg-driver-binary")
    for flavour in ("", "-open"):
        source, dkms = f"nvidia-kernel-source{tag}{flavour}", f"nvidia-dkms{tag}{flavour}"
        compute = [f"{source} (= {version})", *exact("libnvidia-compute", "nvidia-compute-utils")]
        whole = [*compute, f"{dkms} (= {version})", *exact("libnvidia-gl", "nvidia-utils", "xserver-xorg-video-nvidia")]
        yield _one_of(source, version, [], "nvidia-kernel-source")
        yield _one_of(dkms, version, ["dkms", compute[0], *exact("nvidia-kernel-common")], "nvidia-dkms-kernel")
        yield Package(f"nvidia-headless-no-dkms{tag}{flavour}", version, compute)
        yield Package(f"nvidia-headless{tag}{flavour}", version, [f"nvidia-headless-no-dkms{tag}{flavour}", dkms])
        yield Package(f"nvidia-driver{tag}{flavour}", version, whole, fields={"Recommends": "nvidia-prime"})


def drivers(release):
    for name, upstream in _DRIVERS[release].items():
        yield from _driver("-" + name, f"{upstream}-0ubuntu0.{release}.1")
    ended, upstream, successor = _ENDED[release]
    for package in _driver("-" + ended, f"{upstream}-0ubuntu1.{release}.1"):
        yield Package(package.name, package.version, [package.name.replace(ended, successor)])


def nvidias_drivers(release):
    """From 590 the names have no branch. Its 570 conflicts with nvidia-prime (linuxmint/nvidia-prime-applet#22)."""
    for upstream in _NVIDIAS[release]:
        branch, version = versions.major(upstream), upstream + "-0ubuntu1"
        tag = f"-{branch}" if branch < 590 else ""
        for package in (one for one in _driver(tag, version) if "headless" not in one.name):
            if package.name.startswith("nvidia-driver"):
                package.fields = {"Conflicts": "nvidia-prime" if branch == 570 else ""}
            yield package
        yield Package("cuda-drivers" + tag, version, [f"nvidia-driver{tag} (= {version})"])
        yield Package("nvidia-open" + tag, version, [f"nvidia-driver{tag}-open (= {version})"])


def _prebuilt(abi, version, dkms, is_current):
    """An older kernel's modules for a -server driver are tied to a driver version that the archive no longer has."""
    name = dkms.name.replace("nvidia-dkms-", "")
    common = "nvidia-kernel-common-" + name.removesuffix("-open")
    upstream = versions.upstream(dkms.version) if is_current or "server" not in name else name[:3] + ".1"
    driver = [f"{common} (<= {upstream}-1)", f"{common} (>= {upstream})"]
    modules = f"linux-modules-nvidia-{name}-{abi}-generic"
    yield Package(modules, version, [f"linux-image-{abi}-generic", *driver])
    provides = {"Provides": f"{dkms.name} (= {dkms.version}), nvidia-prebuilt-kernel"}
    yield Package(
        f"linux-modules-nvidia-{name}-generic", version, [f"{modules} (= {version})", *driver], fields=provides
    )


def kernels(release, driver_packages):
    """With prebuilt modules for each of these drivers that is no transition to another."""
    real = [one for one in driver_packages if re.match(r"nvidia-dkms-\d", one.name) and "dkms" in one.depends]
    latest = {one.name: one for one in sorted(real, key=lambda one: versions.key(one.version))}
    for abi in KERNELS[release]:
        version, image = f"{abi}.1", f"linux-image-{abi}-generic"
        extra = [f"linux-modules-extra-{abi}-generic"] if release != "26.04" else []
        yield from (Package(f"linux-{part}-{abi}-generic", version) for part in ("modules", "headers"))
        yield Package(image, version, [f"linux-modules-{abi}-generic"])
        yield from (Package(name, version, [image]) for name in extra)
        for flavour, parts in {"generic": [image, *extra], "virtual": [image]}.items():
            yield Package(f"linux-image-{flavour}", version, parts)
            yield Package(f"linux-headers-{flavour}", version, [f"linux-headers-{abi}-generic"])
            both = [f"linux-{part}-{flavour} (= {version})" for part in ("image", "headers")]
            yield Package(f"linux-{flavour}", version, both)
        for dkms in latest.values():
            yield from _prebuilt(abi, version, dkms, abi == KERNELS[release][-1])


def others():
    yield Package("gdm3", "46.2-1", fields={"Provides": "x-display-manager"})
    for name in ("xserver-xorg-core", "nvidia-prime", "dkms", "ocl-icd-libopencl1", "libnvidia-egl-wayland1"):
        yield Package(name, "3.0-1")
