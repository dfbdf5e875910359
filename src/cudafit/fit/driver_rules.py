"""The rules that a change of driver must keep, judged on what apt or dnf says that it would do.

A source's names and relations change with every branch, so no offer is trusted until its simulation has passed here.
"""

from typing import Dict, Iterator, List, Pattern, Sequence

from ..model import versions
from ..model.host import Host
from ..model.offers import Listed, Transaction
from ..packages import kernels
from ..packages import kinds as packages_kinds
from ..packages.kinds import DISPLAY_LIBRARIES, DRIVER_PACKAGE, KERNEL_PACKAGE, X_DRIVER, X_SERVER, matching
from . import kernel_packages
from .driver_offers import Offer, has_screen

# Ubuntu's driver recommends it, and NVIDIA's 570 and 575 conflict with it.
PRIME = "nvidia-prime"


def _packages_after(host: Host, change: Transaction) -> Dict[str, str]:
    staying = {name: package.version for name, package in host.packages.items() if name not in change.remove}
    return {**staying, **{name: coming.version for name, coming in change.install.items()}}


def _at_version(kind: Pattern[str], packages: Dict[str, str], offer: Offer) -> List[str]:
    return [name for name in matching(kind, packages) if versions.upstream(packages[name]) == offer.version]


def missing_for_screen(host: Host, offer: Offer, change: Transaction) -> Dict[str, str]:
    """Choose the offer's display packages that a screen would lack. On RHEL the X driver is a weak dependency."""
    if not has_screen(host):
        return {}
    after = _packages_after(host, change)
    kinds = [DISPLAY_LIBRARIES, X_DRIVER] if matching(X_SERVER, after) else [DISPLAY_LIBRARIES]
    absent = [kind for kind in kinds if matching(kind, offer.family) and not _at_version(kind, after, offer)]
    names = [min(matching(kind, offer.family), key=len) for kind in absent]
    return {name: offer.family[name] for name in names}


def _of_screen(host: Host, offer: Offer, change: Transaction) -> Iterator[str]:
    after = _packages_after(host, change)
    if not has_screen(host):
        for name in packages_kinds.for_a_screen(change.install)[:1]:
            yield f"would bring {name} to a host that has no screen"
        return
    for name in missing_for_screen(host, offer, change):
        yield f"would leave the screen without {name}"
    # A source that has no package of display libraries has them in the driver's own.
    whole = [name for name in after if name in offer.family and "-driver" in name and "cuda" not in name]
    if not (whole or _at_version(DISPLAY_LIBRARIES, after, offer)):
        yield "has no display driver, and the host has a screen"


def _of_kernels(host: Host, offer: Offer, change: Transaction, distro: Sequence[Listed]) -> Iterator[str]:
    after = list(_packages_after(host, change))
    new = kernels.arriving(host, change)
    for release in new:
        for name in kernel_packages.missing_parts(release, host, distro, change):
            yield f"would bring the kernel {release} without {name}"
    # The newest one is what boots next, whether it arrives now or has been waiting.
    newest = max([*new, *kernels.releases(host)], key=versions.digits, default="")
    for release in new + [newest] if offer.signed and newest else new:
        if not kernel_packages.has_our_module(release, host, after, offer.signed):
            yield f"would have no module for the kernel {release}"


def _of_removals(host: Host, change: Transaction) -> Iterator[str]:
    in_use = [kernel_packages.headers_of(release, host) for release in kernels.releases(host)]
    # dnf keeps only so many kernels' headers.
    spare_headers = [name for name in change.remove if name.startswith("kernel-devel-") and name not in in_use]
    others = [name for name in change.remove if not DRIVER_PACKAGE.match(name) and name not in [PRIME, *spare_headers]]
    if others:
        yield f"would remove {', '.join(others)}"


def _of_branch(host: Host, offer: Offer, change: Transaction) -> Iterator[str]:
    """Ubuntu keeps the names of ended branches as packages that lead to a later one."""
    after = _packages_after(host, change)
    for name in matching(KERNEL_PACKAGE, after):
        branch, own = versions.major(after[name]), versions.major(offer.version)
        if branch > own or (branch < own and name in change.install):
            yield f"leads to branch {branch}"


def violations(host: Host, offer: Offer, change: Transaction, distro: Sequence[Listed]) -> List[str]:
    """Say how a transaction would harm the host, each in words that follow 'driver 580 from nvidia'."""
    return [
        *_of_branch(host, offer, change),
        *_of_removals(host, change),
        *_of_screen(host, offer, change),
        *_of_kernels(host, offer, change, distro),
    ]
