"""What DKMS needs to build for the host's kernels, and what a new kernel must arrive with."""

from typing import Dict, List, Sequence

from ..model import versions
from ..model.findings import Fault
from ..model.host import Host
from ..model.offers import Listed, Transaction
from ..model.words import Cause
from ..packages import kernels, kinds, managers


def _as_offered(wanted: Dict[str, str], host: Host, debs: Sequence[Listed]) -> Dict[str, str]:
    """Keep those that the source has. One that is installed stays at its version."""
    offered = {*debs, *(Listed(deb.name, "") for deb in debs)}
    return {name: "" if name in host.packages else at for name, at in wanted.items() if Listed(name, at) in offered}


def headers_of(release: str, host: Host) -> str:
    """Name the package that has a kernel's headers."""
    return managers.of(host).headers_prefix + release


def build_packages(host: Host, debs: Sequence[Listed]) -> Dict[str, str]:
    """Choose what DKMS needs, as far as the distribution has it. Raises where it could build for no kernel."""
    offered = _as_offered(managers.of(host).headers(host), host, debs)
    if not (
        host.container
        or host.has_headers
        or any(headers_of(one, host) in offered for one in kernels.to_build_for(host))
    ):
        raise Fault(
            Cause.MODULE_BUILD_FAILED,
            f"No source has {headers_of(host.kernel, host)}, without which DKMS cannot build the driver.",
            "Upgrade to a kernel whose headers are available, or install this one's, and run again.",
        )
    return offered


def metapackages_for(release: str, host: Host, debs: Sequence[Listed]) -> Dict[str, str]:
    """Choose the versions of the host's metapackages that lead to a kernel. They bring all its modules."""
    metapackages = [kernels.IMAGE + flavour for flavour in kernels.flavours(host)]
    abi = versions.digits(release)[:4]
    fitting = [deb for deb in debs if deb.name in metapackages and versions.digits(deb.version)[:4] == abi]
    return dict(sorted(fitting, key=lambda deb: managers.of(host).version_key(deb.version)))


def missing_parts(release: str, host: Host, debs: Sequence[Listed], change: Transaction) -> List[str]:
    """List what the host has for its present kernels and would lack for a new one: modules, and headers for DKMS.

    A later series may have merged a package into another, so there only those that the source has count.
    """
    offered, missing = {deb.name for deb in debs}, set()
    for present in {host.kernel, *kernels.releases(host)[-1:]}:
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
    """Say whether a host with these packages gets the driver's module for a kernel."""
    if signed:
        return any(name.startswith("linux-modules-nvidia-") and name.endswith("-" + release) for name in packages)
    return headers_of(release, host) in packages
