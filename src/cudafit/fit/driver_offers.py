"""The drivers that a source offers, best first, by the naming schemes of the matrix."""

import itertools
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence

from ..model import versions
from ..model.host import Host
from ..model.matrix import Matrix, Scheme
from ..model.offers import Listed
from ..model.request import Request
from ..packages import kernels, kinds, managers
from ..packages.kinds import DRIVER_PACKAGE
from . import driver
from .hardware import DriverNeed

Listing = Dict[str, List[str]]  # the versions that a source has of each package


class Offer(NamedTuple):
    version: str
    module: str
    signed: bool
    packages: Dict[str, str]  # an empty version leaves the choice to apt
    pinning: Dict[str, str]
    family: Dict[str, str]  # every package of the source at this driver version
    superseded: bool  # the source has a later branch under the same names
    # Prebuilt modules for the running kernel, where the metapackage may lead to a later one.
    for_running_kernel: Dict[str, str] = {}


def has_screen(host: Host) -> bool:
    """Say whether its packages include a display manager, an X server or NVIDIA's display libraries."""
    has_manager = any(kinds.DISPLAY_MANAGER in package.provides for package in host.packages.values())
    return has_manager or bool(kinds.for_a_screen(host.packages))


def _family(version: str, is_server: bool, listing: Listing, host: Host) -> Dict[str, str]:
    """Pick the last revision of each package, less the -server twin and the names of ended branches."""
    family = {}
    for name, listed in sorted(listing.items()):
        branch = kinds.branch_in_name(name)
        if "-pinning-" in name or (branch and (int(branch), "-server" in name) != (versions.major(version), is_server)):
            continue
        revisions = [at for at in listed if versions.upstream(at) == version]
        if revisions:
            family[name] = max(revisions, key=managers.of(host).version_key)
    return family


def _offer(scheme: Scheme, version: str, module: str, host: Host, listing: Listing) -> Optional[Offer]:
    def named(pattern: str, kernel: str = "") -> str:
        return pattern.format(branch=versions.major(version), open="-open" if module == "open" else "", kernel=kernel)

    required = [named(pattern) for pattern in scheme.packages]
    if scheme.module not in ("", module) or any(name not in listing for name in required):
        return None
    family = _family(version, "-server" in required[0], listing, host)
    if any(name not in family for name in required):
        return None
    packages = {name: family[name] for name in [*required, *map(named, scheme.also)] if name in family}
    packages.update({name: "" for name in scheme.apart if name in listing})
    for_running_kernel = {}
    if scheme.signed:
        modules = [named(scheme.signed, flavour) for flavour in kernels.module_flavours(host) or [host.kernel]]
        if not any(name in listing for name in modules):
            return None
        packages.update({name: "" for name in modules if name in listing})
        for_running_kernel = {name: "" for name in [named(scheme.signed, host.kernel)] if name in listing}
    pinning = {name: "" for name in [named(scheme.pinning)] if name in listing}
    superseded = any(versions.major(at) > versions.major(version) for at in listing[required[0]])
    return Offer(version, module, bool(scheme.signed), packages, pinning, family, superseded, for_running_kernel)


def offers(
    debs: Sequence[Listed], source: str, request: Request, need: DriverNeed, host: Host, matrix: Matrix
) -> Iterator[Offer]:
    """Yield by signature, branch, flavour, scheme and last by version, which a branch's -server twin may overtake."""
    listing: Listing = {}
    for deb in debs:
        if DRIVER_PACKAGE.match(deb.name):
            listing.setdefault(deb.name, []).append(deb.version)
    driver_versions = {versions.upstream(version) for listed in listing.values() for version in listed}
    fitting = [version for version in driver_versions if need.admits(version) and request.names(version)]
    long_term = matrix.driver.long_term
    fitting.sort(key=lambda version: (versions.major(version) in long_term, versions.key(version)), reverse=True)
    screen = has_screen(host)
    schemes = matrix.schemes(host.system, source)
    schemes = [scheme for scheme in schemes if scheme.desktop == screen]
    prefers_prebuilt = host.secure_boot or bool(kinds.matching(kinds.PREBUILT_MODULES, host.packages))
    for signed in (True, False) if prefers_prebuilt else (False,):
        of_kind = [scheme for scheme in schemes if bool(scheme.signed) == signed]
        for branch, in_branch in itertools.groupby(fitting, versions.major):
            best = driver.module(need, branch, matrix)
            modules = [best] if need.module else sorted(("open", "proprietary"), key=lambda name: name != best)
            for module, scheme, version in itertools.product(modules, of_kind, in_branch):
                offer = _offer(scheme, version, module, host, listing)
                if offer:
                    yield offer
