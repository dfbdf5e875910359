"""Choosing a driver from the sources, and the step that installs it."""

import itertools
from typing import Iterator, List, NamedTuple, Sequence

from ..diagnose import driver as diagnose
from ..fit import driver_offers, driver_rules
from ..fit.driver import Decision
from ..fit.driver_offers import Offer
from ..model import versions
from ..model.findings import Fault, warning
from ..model.host import Host
from ..model.offers import Listed
from ..model.plan import FileText
from ..model.words import Cause
from ..packages import kernels, managers
from ..packages.kinds import PREBUILT_MODULES, matching
from ..planning.draft import GOES, Draft, Lacking
from ..system import paths
from . import driver_transaction, fabric
from .driver_transaction import Resolved

NOUVEAU = """# Written by cudafit: nouveau would take the GPU before NVIDIA's driver does.
blacklist nouveau
options nouveau modeset=0
"""
_ATTEMPTS = 6  # with prebuilt modules, and as many with DKMS
_PINNING = "nvidia-driver-pinning-"


class DriverWork(NamedTuple):
    first: List[str]  # packages that must be there before the driver's
    packages: List[str]
    stale: List[str]  # packages that select another branch
    replacing: List[str]  # a command, in place of those three
    files: List[FileText]
    initramfs: bool
    systemd: bool
    fabric_manager: bool
    load: bool
    reboot: bool
    pauses: List[str] = []  # services that a later step starts again
    early_blacklist: str = ""  # the blacklist's path, if it is written before the packages


def _sources(draft: Draft) -> List[str]:
    request, host, recorded = draft.request, draft.host, draft.before.driver
    if request.driver_source != "auto":
        return [request.driver_source]
    signed = host.secure_boot and any(scheme.signed for scheme in draft.matrix.schemes(host.system, "distro"))
    # Ubuntu's own packages keep nvidia-prime, and the prebuilt modules that a host has.
    has_ubuntus = driver_rules.PRIME in host.packages or bool(matching(PREBUILT_MODULES, host.packages))
    distro_first = recorded.source == "distro" if recorded else signed or has_ubuntus or request.source == "distro"
    return ["distro", "nvidia"] if distro_first else ["nvidia", "distro"]


def _early_blacklist(draft: Draft) -> str:
    """Return the blacklist's path if it may be written before the packages, which saves a rebuild of the initramfs.

    That is only for a first driver from apt. The initramfs may hold the modules of an earlier one, and dnf would
    download with nouveau already shut out. It is removed if apt fails, so no such file may be there yet.
    """
    host = draft.host
    is_first = host.manager == "apt" and not host.driver.installed and paths.NOUVEAU not in draft.present.files
    return paths.NOUVEAU if is_first and host.has_initramfs else ""


def add_step(draft: Draft, resolved: Resolved, reason: str) -> None:
    """Accept a driver's transaction, and add its step."""
    host, record, specs, manager = draft.host, resolved.record, resolved.specs, managers.of(draft.host)
    cost = draft.accept(record.source, specs, resolved.change)
    texts = draft.claim_file(paths.NOUVEAU, NOUVEAU)
    fabric_manager = host.systemd and any(map(fabric.PACKAGE.fullmatch, record.packages))
    if host.systemd:
        draft.claim_path(paths.PERSISTENCE_ENABLED)
    if fabric_manager:
        draft.claim_path(paths.FABRIC_ENABLED)
    first = [spec for spec in specs if spec.startswith((manager.headers_prefix, "gcc-")) or "-pinning-" in spec]
    rest = [spec for spec in specs if spec not in first]
    # One for another branch would take the driver back there at the next upgrade.
    pinning = [name for name in host.packages if name.startswith(_PINNING) and specs]
    stale = [name for name in pinning if versions.major(name[len(_PINNING) :]) != versions.major(record.version)]
    work = DriverWork(
        first=manager.native(first),
        packages=manager.native(rest),
        stale=stale,
        replacing=manager.replacing_command(draft, rest) if rest and host.driver.origin == "package" else [],
        files=texts,
        initramfs=host.has_initramfs,
        systemd=host.systemd,
        fabric_manager=fabric_manager,
        load=bool(host.gpus) and not host.container,
        reboot=draft.request.reboot
        and not host.container
        and not host.operator,  # Ansible cannot reboot its own machine
    )
    if rest and not work.replacing:
        work = work._replace(early_blacklist=_early_blacklist(draft))
    if work.replacing and any(package.state == "half-configured" for package in host.packages.values()):
        # A module that did not build fails every run of apt but the one that replaces it, so that must do everything.
        at_once = [*work.replacing, "--purge", *first, *(name + GOES for name in stale)]
        work = work._replace(first=[], stale=[], replacing=at_once)
    names = [spec for spec in rest if not spec.endswith(GOES)] + first or [f"driver {record.version}"]
    reason += "".join(f"; {name} goes" for name in stale)
    draft.add_step("driver", record.source, names, reason, cost._replace(removes=[*cost.removes, *stale]), work)


def _try(draft: Draft, source: str, offer: Offer, reason: str) -> None:
    host = draft.host
    resolved = driver_transaction.resolve(draft, source, offer)
    draft.ledger = draft.ledger._replace(driver=resolved.record, fabric=None)
    reason += f"; {offer.module} {'signed' if offer.signed else 'DKMS'} modules"
    if driver_offers.has_screen(host):
        reason += ", with the display driver"
    for release in kernels.arriving(host, resolved.change):
        reason += f"; the kernel {release} comes too, with all its modules"
    add_step(draft, resolved, reason)
    if host.secure_boot and not offer.signed:
        draft.warn(diagnose.enrol_key(host, "warning"))
    if driver_rules.PRIME in resolved.change.remove:
        evidence = f"Driver {offer.version} from {source} conflicts with nvidia-prime, so prime-select goes."
        fix = "To keep it, take Ubuntu's own driver with cudafit_driver_source: distro."
        draft.warn(warning(Cause.PACKAGE_REMOVED, evidence, fix))


def _with_fabric_manager(offers: Iterator[Offer], debs: Sequence[Listed], host: Host) -> Iterator[Offer]:
    for offer in offers:
        manager = fabric.matching(debs, offer.version, host)
        if manager:
            yield offer._replace(packages={**offer.packages, **manager})


def install(draft: Draft, decision: Decision) -> None:
    """Add the step for the best driver that keeps every rule, or raise."""
    request, need = draft.request, decision.need
    managers.of(draft.host).find_dkms(draft)

    def attempt(source: str, passed: str) -> None:
        offers = driver_offers.offers(draft.index.listed(source), source, request, need, draft.host, draft.matrix)
        branch = ""
        if request.branch:
            branch = f" {'in branch' if request.driver.isdigit() else 'at'} {request.driver}"
        if draft.host.has_fabric and not draft.host.container:
            offers = _with_fabric_manager(offers, draft.index.listed(source), draft.host)
            branch += " with its Fabric Manager"
        problems = []
        kinds = itertools.groupby(offers, lambda offer: offer.signed)
        for offer in (offer for _, of_kind in kinds for offer in itertools.islice(of_kind, _ATTEMPTS)):
            try:
                return _try(draft, source, offer, passed + decision.reason)
            except Lacking as lack:
                problems.append(str(lack))
            except Fault as fault:
                if fault.cause != Cause.APT_DEPENDENCY_CONFLICT:
                    raise
                problems.append(fault.evidence)
        raise Lacking(problems[0] if problems else f"{source} has no driver {need}{branch}")

    try:
        draft.first_of(_sources(draft), request.driver_source, attempt)
    except Lacking as lack:
        fix = "Choose another cudafit_driver or cudafit_driver_source."
        if draft.host.system.startswith("debian"):
            fix += " Debian keeps its driver in contrib, non-free and non-free-firmware, which apt's sources must list."
        raise Fault(Cause.DRIVER_MISSING, f"No driver can be installed: {lack}.", fix) from None
