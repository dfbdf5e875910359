"""The drivers that a source offers, best first, by the naming schemes of the matrix."""

import re
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence

from .. import versions
from ..findings import Fault, Json
from ..index.model import Deb
from ..request import Request
from ..survey.host import Host
from ..survey.packages import DRIVER_PACKAGE
from . import driver
from .hardware import DriverNeed


class Offer(NamedTuple):
    version: str
    module: str
    signed: bool
    packages: Dict[str, str]  # an empty version leaves the choice to apt
    pinning: Dict[str, str]
    family: Dict[str, str]  # every package of the source at this driver version
    superseded: bool  # the source has a later branch under the same names


def _kernels(host: Host, pattern: str) -> List[str]:
    return [
        match.group(1) for match in (re.fullmatch(f"linux-image-({pattern})", name) for name in host.packages) if match
    ]


def kernel_releases(host: Host) -> List[str]:
    """The installed kernels, oldest first."""
    return sorted(_kernels(host, r"\d.*(?<!-dbg)"), key=versions.digits)


def kernel_flavours(host: Host) -> List[str]:
    """The suffixes of the metapackages that bring new kernels, such as generic-hwe-22.04 or amd64."""
    return _kernels(host, r"(?!unsigned|extra)[a-z].*")


def _as_offered(wanted: Dict[str, str], host: Host, debs: Sequence[Deb]) -> Dict[str, str]:
    """Those that the source has. One that is installed stays at its version."""
    offered = {*debs, *(Deb(deb.name, "") for deb in debs)}
    return {name: "" if name in host.packages else at for name, at in wanted.items() if Deb(name, at) in offered}


def _headers(host: Host, debs: Sequence[Deb]) -> Dict[str, str]:
    """What DKMS needs for the running kernel, the newest one and later ones, as far as the distribution has it."""
    releases = [name.replace("-unsigned", "") for name in kernel_releases(host)]
    wanted = {f"linux-headers-{release}": "" for release in [host.kernel] * (not host.container) + releases[-1:]}
    # Only at the version of the image's metapackage: a later one could bring a new kernel.
    wanted.update(
        {f"linux-headers-{name}": host.packages[f"linux-image-{name}"].version for name in kernel_flavours(host)}
    )
    wanted.update({host.kernel_compiler: ""} if host.kernel_compiler and not host.container else {})
    return _as_offered(wanted, host, debs)


def _rpm_headers(host: Host, debs: Sequence[Deb]) -> Dict[str, str]:
    cores = [name for name in host.packages if name.startswith("kernel-core-")]
    newest = sorted(cores, key=versions.digits)[-1:]
    releases = [host.kernel] * (not host.container) + [name[len("kernel-core-") :] for name in newest]
    wanted = {"kernel-devel-" + release: "" for release in releases}
    # dkms requires it, and the latest one would bring the latest kernel.
    wanted.update({"kernel-devel-matched": host.packages[newest[0]].version} if newest else {})
    return _as_offered(wanted, host, debs)


def build_packages(host: Host, debs: Sequence[Deb]) -> Dict[str, str]:
    found, stem = (
        (_rpm_headers(host, debs), "kernel-devel-")
        if host.manager == "dnf"
        else (_headers(host, debs), "linux-headers-")
    )
    if not (
        host.container or host.has_headers or any(name.startswith(stem) and "matched" not in name for name in found)
    ):
        raise Fault(
            "module-build-failed",
            f"No source has {stem}{host.kernel}, without which DKMS cannot build the driver.",
            "Upgrade to a kernel whose headers are available, or install this one's, and run again.",
        )
    return found


def _offer(scheme: Json, version: str, module: str, host: Host, debs: Dict[str, List[str]]) -> Optional[Offer]:
    def named(pattern: str, kernel: str = "") -> str:
        return pattern.format(branch=versions.major(version), open="-open" * (module == "open"), kernel=kernel)

    # In rising order, so that the last revision of each package stays.
    listed = [(name, at) for name in sorted(debs) for at in debs[name] if versions.upstream(at) == version]
    listed.sort(key=lambda deb: versions.package_key(deb[1], host.manager))
    family = {name: at for name, at in listed if "-pinning-" not in name}
    if scheme.get("module", module) != module or any(named(pattern) not in family for pattern in scheme["packages"]):
        return None
    packages = {named(pattern): family[named(pattern)] for pattern in scheme["packages"]}
    packages.update({name: family[name] for name in map(named, scheme.get("also", [])) if name in family})
    packages.update({name: "" for name in scheme.get("apart", []) if name in debs})
    if "signed" in scheme:
        modules = [named(scheme["signed"], kernel) for kernel in kernel_flavours(host) or [host.kernel]]
        if not any(name in debs for name in modules):
            return None
        packages.update({name: "" for name in modules if name in debs})
    pinning = {name: "" for name in [named(scheme.get("pinning", ""))] if name in debs}
    superseded = any(versions.major(at) > versions.major(version) for at in debs[named(scheme["packages"][0])])
    return Offer(version, module, "signed" in scheme, packages, pinning, family, superseded)


def offers(
    debs: Sequence[Deb], source: str, request: Request, need: DriverNeed, host: Host, matrix: Json
) -> Iterator[Offer]:
    by_name: Dict[str, List[str]] = {}
    for deb in debs:
        if DRIVER_PACKAGE.match(deb.name):
            by_name.setdefault(deb.name, []).append(deb.version)
    found = {versions.upstream(version) for listed in by_name.values() for version in listed}
    fitting = [version for version in found if need.admits(version) and request.names(version)]
    fitting.sort(key=lambda version: (versions.major(version) in matrix["driver"]["long_term"], versions.key(version)))
    desktop = any(name in host.packages for name in ("xserver-xorg-core", "xorg-x11-server-Xorg", "gdm"))
    schemes = matrix["driver"]["schemes"][host.system.partition(":")[0]][source]
    schemes = sorted(schemes, key=lambda scheme: scheme.get("desktop", False) != desktop)
    for signed in (True, False) if host.secure_boot else (False,):
        for version in reversed(fitting):
            best = driver.module(need, versions.major(version), matrix)
            for module in [best] if need.module else sorted(("open", "proprietary"), key=lambda name: name != best):
                made = (
                    _offer(scheme, version, module, host, by_name)
                    for scheme in schemes
                    if ("signed" in scheme) == signed
                )
                yield from (offer for offer in made if offer)
