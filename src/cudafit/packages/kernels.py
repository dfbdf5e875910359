"""The host's kernels, what DKMS needs to build for them, and what a new kernel must arrive with."""

import re
from typing import Dict, List, Sequence

from ..model import versions
from ..model.findings import Fault
from ..model.host import Host
from ..model.offers import Listed, Transaction
from . import kinds
from .kinds import DRIVER_PACKAGE

_IMAGE = "linux-image-"


def releases(host: Host) -> List[str]:
    """List the installed kernels, oldest first."""
    return sorted(kinds.kernel_releases(host.packages), key=versions.digits)


def flavours(host: Host) -> List[str]:
    """List the suffixes of the metapackages that bring new kernels, such as generic-hwe-22.04 or amd64."""
    return [name[len(_IMAGE) :] for name in host.packages if re.fullmatch(_IMAGE + r"(?!unsigned|extra)[a-z].*", name)]


def module_flavours(host: Host) -> List[str]:
    """List the flavours that prebuilt modules go by. `virtual` is the generic kernel without its extra modules."""
    return sorted({re.sub("^virtual", "generic", flavour) for flavour in flavours(host)})


def _as_offered(wanted: Dict[str, str], host: Host, debs: Sequence[Listed]) -> Dict[str, str]:
    """Keep those that the source has. One that is installed stays at its version."""
    offered = {*debs, *(Listed(deb.name, "") for deb in debs)}
    return {name: "" if name in host.packages else at for name, at in wanted.items() if Listed(name, at) in offered}


def _to_build_for(host: Host) -> List[str]:
    """The running kernel and the newest one. A container's running kernel is its host's."""
    return [*([] if host.container else [host.kernel]), *releases(host)[-1:]]


def _apt_headers(host: Host) -> Dict[str, str]:
    wanted = {f"linux-headers-{release}": "" for release in _to_build_for(host)}
    # For later kernels. Only at the version of the image's metapackage: a later one could bring a new kernel.
    wanted.update({f"linux-headers-{name}": host.packages[_IMAGE + name].version for name in flavours(host)})
    if host.kernel_compiler and not host.container:
        wanted[host.kernel_compiler] = ""
    return wanted


def _rpm_headers(host: Host) -> Dict[str, str]:
    wanted = {f"kernel-devel-{release}": "" for release in _to_build_for(host)}
    newest = host.packages.get("kernel-core-" + "".join(releases(host)[-1:]))
    if newest:
        # dkms requires it, and the latest one would bring the latest kernel.
        wanted["kernel-devel-matched"] = newest.version
    return wanted


def headers_of(release: str, host: Host) -> str:
    return ("kernel-devel-" if host.manager == "dnf" else "linux-headers-") + release


def build_packages(host: Host, debs: Sequence[Listed]) -> Dict[str, str]:
    """Choose what DKMS needs, as far as the distribution has it. Raises where it could build for no kernel."""
    found = _as_offered(_rpm_headers(host) if host.manager == "dnf" else _apt_headers(host), host, debs)
    if not (host.container or host.has_headers or any(headers_of(one, host) in found for one in _to_build_for(host))):
        raise Fault(
            "module-build-failed",
            f"No source has {headers_of(host.kernel, host)}, without which DKMS cannot build the driver.",
            "Upgrade to a kernel whose headers are available, or install this one's, and run again.",
        )
    return found


def arriving(host: Host, change: Transaction) -> List[str]:
    """List the kernels that a transaction brings."""
    return sorted(set(kinds.kernel_releases(change.install)) - set(releases(host)), key=versions.digits)


def metapackages_for(release: str, host: Host, debs: Sequence[Listed]) -> Dict[str, str]:
    """Choose the versions of the host's metapackages that lead to a kernel. They bring all its modules."""
    metapackages = [_IMAGE + flavour for flavour in flavours(host)]
    abi = versions.digits(release)[:4]
    fitting = [deb for deb in debs if deb.name in metapackages and versions.digits(deb.version)[:4] == abi]
    return dict(sorted(fitting, key=lambda deb: versions.package_key(deb.version, host.manager)))


def missing_parts(release: str, host: Host, debs: Sequence[Listed], change: Transaction) -> List[str]:
    """List what the host has for its present kernels and would lack for a new one: modules, and headers for DKMS.

    A later series may have merged a package into another, so there only those that the source has count.
    """
    offered, missing = {deb.name for deb in debs}, set()
    for present in {host.kernel, *releases(host)[-1:]}:
        same_series = versions.digits(present)[:2] == versions.digits(release)[:2]
        for name in host.packages:
            is_part = kinds.is_part_of_a_kernel(name) or name == headers_of(present, host)
            if not is_part or not name.endswith("-" + present) or kinds.kernel_releases([name]):
                continue
            counterpart = name[: -len(present)] + release
            if (same_series or counterpart in offered) and counterpart not in {*change.install, *host.packages}:
                missing.add(counterpart)
    return sorted(missing)


def has_our_module(release: str, host: Host, packages: Sequence[str], signed: bool) -> bool:
    """Whether a host with these packages gets the driver's module for a kernel."""
    if signed:
        return any(name.startswith("linux-modules-nvidia-") and name.endswith("-" + release) for name in packages)
    return headers_of(release, host) in packages


def is_for_one_kernel(name: str) -> bool:
    """Whether a part of the driver serves one kernel release alone, and so rightly goes with that kernel."""
    return bool(DRIVER_PACKAGE.match(name) and re.search(r"-\d+\.\d+\.\d+-\d+-", name))
