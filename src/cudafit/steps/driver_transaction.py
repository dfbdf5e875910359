"""From an offer to the packages that install it whole, with apt or dnf simulating each try."""

from typing import Dict, List, NamedTuple, Sequence

from ..fit import driver_rules, kernel_packages
from ..fit.driver_offers import Offer
from ..model import versions
from ..model.findings import Fault
from ..model.host import Host
from ..model.ledger import DriverRecord
from ..model.offers import Listed, Transaction
from ..model.words import Cause
from ..packages import kernels, managers
from ..packages.kinds import DRIVER_PACKAGE, KERNEL_PACKAGE, PREBUILT_MODULES, branch_in_name, matching
from ..planning.draft import GOES, Draft, Lacking


class Resolved(NamedTuple):
    record: DriverRecord
    specs: List[str]
    change: Transaction


def _following(host: Host, offer: Offer) -> Dict[str, str]:
    """Choose the installed parts that keep their name in the new version. apt downgrades only what is named."""
    flavoured = {
        name for name in offer.family if KERNEL_PACKAGE.fullmatch(name) or "-open" in name or "cuda-drivers" in name
    }
    same_flavour = offer.module == host.driver.module
    return {
        name: at
        for name, at in offer.family.items()
        if name in host.packages and (same_flavour or name not in flavoured)
    }


def _obsolete(host: Host, offer: Offer) -> Dict[str, str]:
    """Choose the old driver's parts that the new one lacks. Left to itself, apt ends in "held broken packages"."""
    if not managers.of(host).removes_while_installing or host.driver.origin != "package":
        return {}
    going = []
    for name, package in host.packages.items():
        native_name = name.partition(":")[0]
        if not DRIVER_PACKAGE.match(name) or native_name in offer.family or "-pinning-" in name:
            continue
        # An ended branch's empty packages would hold on to the driver that they lead to.
        of_other_branch = branch_in_name(native_name) not in ("", str(versions.major(offer.version)))
        if of_other_branch or versions.upstream(package.version) == host.driver.installed:
            going.append(name)
    if not offer.signed or offer.module != host.driver.module:
        going += matching(PREBUILT_MODULES, host.packages)
    return dict.fromkeys(going, GOES)


def _simulate(draft: Draft, source: str, offer: Offer, packages: Dict[str, str]) -> Resolved:
    host, old = draft.host, draft.before.driver
    # The distribution's driver follows its updates, unless those or the admin's NVIDIA entry would change its branch.
    pinned = source == "nvidia" or offer.superseded or not draft.origin.managed
    record = DriverRecord(
        source=source,
        version=offer.version,
        module=offer.module,
        packages=packages,
        pins=offer.family if pinned else {},
        replaced=old.replaced if old else host.driver.installed,
        boot=host.boot,
    )
    ledger, obsolete = draft.ledger._replace(driver=record), _obsolete(host, offer)
    try:
        return Resolved(record, *managers.of(host).simulate(draft, {**obsolete, **packages}, source, ledger))
    except Fault as fault:
        if fault.cause != Cause.APT_DEPENDENCY_CONFLICT or not obsolete:
            raise
        # The new driver may need one of them at a version of its own, as Debian's does nvidia-modprobe.
        return Resolved(record, *managers.of(host).simulate(draft, packages, source, ledger))


def _kernel_metapackages(host: Host, change: Transaction, distro: Sequence[Listed]) -> Dict[str, str]:
    new = kernels.arriving(host, change)
    return {name: at for release in new for name, at in kernel_packages.metapackages_for(release, host, distro).items()}


def _kernel_parts(host: Host, offer: Offer, change: Transaction, distro: Sequence[Listed]) -> Dict[str, str]:
    names = []
    for release in kernels.arriving(host, change):
        names += kernel_packages.missing_parts(release, host, distro, change)
        names += [] if offer.signed else [kernel_packages.headers_of(release, host)]
    offered = {deb.name for deb in distro}
    return {name: "" for name in names if name in offered and name not in change.install}


def resolve(draft: Draft, source: str, offer: Offer) -> Resolved:
    """Add what the offer's own packages leave out, and raise Lacking unless the whole keeps every rule."""
    host, distro = draft.host, draft.index.listed("distro")

    def with_more(so_far: Resolved, more: Dict[str, str]) -> Resolved:
        return _simulate(draft, source, offer, {**so_far.record.packages, **more}) if more else so_far

    headers = {} if offer.signed else kernel_packages.build_packages(host, distro)
    resolved = _simulate(
        draft, source, offer, {**headers, **_following(host, offer), **offer.pinning, **offer.packages}
    )
    resolved = with_more(resolved, driver_rules.missing_for_screen(host, offer, resolved.change))
    # The metapackages first, so that what they bring is marked automatic, and goes with the kernel some day.
    resolved = with_more(resolved, _kernel_metapackages(host, resolved.change, distro))
    resolved = with_more(resolved, _kernel_parts(host, offer, resolved.change, distro))
    if not set(offer.for_running_kernel) <= set(resolved.change.install):
        try:
            resolved = with_more(resolved, offer.for_running_kernel)
        except Fault as fault:
            # An old kernel's modules are tied to the driver version of their day. The new kernel then serves.
            if fault.cause != Cause.APT_DEPENDENCY_CONFLICT:
                raise
    for violation in driver_rules.violations(host, offer, resolved.change, distro):
        raise Lacking(f"driver {offer.version} from {source} {violation}")
    return resolved
