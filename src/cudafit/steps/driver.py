"""The step that installs the driver, finishes or mends one of ours, or waits."""

import itertools
from typing import Iterator, List, Sequence

from ..diagnose import driver as diagnose
from ..fit import disturbance, driver_offers, driver_rules
from ..fit.driver import Decision
from ..fit.driver_offers import Offer
from ..model import versions
from ..model.codec import Json
from ..model.findings import Fault, warning
from ..model.host import Host
from ..model.offers import Listed
from ..packages import kernels
from ..packages.dnf import pins as dnf_pins
from ..packages.kinds import DRIVER_PACKAGE, PREBUILT_MODULES, matching
from ..planning.draft import GOES, Draft, Lacking
from ..state import resume
from ..system import paths
from . import driver_transaction, fabric
from .driver_transaction import Resolved

NOUVEAU = """# Written by cudafit: nouveau would take the GPU before NVIDIA's driver does.
blacklist nouveau
options nouveau modeset=0
"""
_ATTEMPTS = 6  # with prebuilt modules, and as many with DKMS
_PINNING = "nvidia-driver-pinning-"


def _sources(draft: Draft) -> List[str]:
    request, host, recorded = draft.request, draft.host, draft.before["driver"]
    if request.driver_source != "auto":
        return [request.driver_source]
    signed = host.secure_boot and any(
        "signed" in scheme for scheme in draft.matrix["driver"]["schemes"][host.system.partition(":")[0]]["distro"]
    )
    # Ubuntu's own packages keep nvidia-prime, and the prebuilt modules that a host has.
    has_ubuntus = driver_rules.PRIME in host.packages or bool(matching(PREBUILT_MODULES, host.packages))
    distro_first = recorded["source"] == "distro" if recorded else signed or has_ubuntus or request.source == "distro"
    return ["distro", "nvidia"] if distro_first else ["nvidia", "distro"]


def _add_step(draft: Draft, resolved: Resolved, reason: str) -> None:
    host, request, record, specs = draft.host, draft.request, resolved.record, resolved.specs
    cost = draft.accept(record["source"], specs, resolved.change)
    texts = draft.claim_file(paths.NOUVEAU, NOUVEAU)
    fabric_manager = host.systemd and any(map(fabric.PACKAGE.fullmatch, record["packages"]))
    for path in [paths.PERSISTENCE_ENABLED] * host.systemd + [paths.FABRIC_ENABLED] * fabric_manager:
        draft.ledger["files"].setdefault(path, None)
    first = [
        spec for spec in specs if spec.startswith(("linux-headers-", "gcc-", "kernel-devel-")) or "-pinning-" in spec
    ]
    # One for another branch would take the driver back there at the next upgrade.
    pinning = [name for name in host.packages if name.startswith(_PINNING) and specs]
    stale = [name for name in pinning if versions.major(name[len(_PINNING) :]) != versions.major(record["version"])]
    reason += "".join(f"; {name} goes" for name in stale)
    rest = [spec for spec in specs if spec not in first]
    replacing = _replacing(draft, rest)
    # A module that did not build fails every run of apt but the one that replaces it, so that must do everything.
    at_once = bool(replacing) and any(package.state == "half-configured" for package in host.packages.values())
    draft.step(
        "driver",
        record["source"],
        [spec for spec in rest if not spec.endswith(GOES)] + first or [f"driver {record['version']}"],
        reason,
        cost._replace(removes=[*cost.removes, *stale]),
        first=[] if at_once else draft.native(first),
        packages=draft.native(rest),
        stale=[] if at_once else stale,
        replacing=replacing + ["--purge", *first, *(name + GOES for name in stale)] * at_once,
        files=texts,
        initramfs=host.has_initramfs,
        systemd=host.systemd,
        fabric_manager=fabric_manager,
        load=bool(host.gpus) and not host.container,
        reboot=request.reboot and not host.container and not host.operator,  # Ansible cannot reboot its own machine
    )


def _replacing(draft: Draft, specs: List[str]) -> List[str]:
    """The command that replaces a driver on an apt host, or nothing."""
    if draft.host.manager != "apt" or draft.host.driver.origin != "package" or not specs:
        return []
    settings = [f"-oDPkg::Lock::Timeout={draft.request.lock_timeout}", "-oDpkg::Options::=--force-confold"]
    return ["apt-get", "install", "--yes", "--no-install-recommends", "--allow-downgrades", *settings, *specs]


def _try(draft: Draft, source: str, offer: Offer, reason: str) -> None:
    host = draft.host
    resolved = driver_transaction.resolve(draft, source, offer)
    draft.ledger.update(driver=resolved.record, fabric=None)
    reason += f"; {offer.module} {'signed' if offer.signed else 'DKMS'} modules"
    if driver_offers.has_screen(host):
        reason += ", with the display driver"
    for release in kernels.arriving(host, resolved.change):
        reason += f"; the kernel {release} comes too, with all its modules"
    _add_step(draft, resolved, reason)
    if host.secure_boot and not offer.signed:
        draft.warn(diagnose.enrol_key(host, "warning"))
    if driver_rules.PRIME in resolved.change.remove:
        evidence = f"Driver {offer.version} from {source} conflicts with nvidia-prime, so prime-select goes."
        fix = "To keep it, take Ubuntu's own driver with cudafit_driver_source: distro."
        draft.warn(warning("package-removed", evidence, fix))


def _find_dkms(draft: Draft) -> None:
    """RHEL and its relatives have DKMS in EPEL, which Rocky and Alma offer as a package."""
    offered = {deb.name for deb in draft.index.debs("distro")}
    if "dkms" in {*offered, *draft.host.packages}:
        return
    if dnf_pins.EPEL in offered and dnf_pins.EPEL not in draft.host.packages:
        draft.apt_sources.append("epel")
    elif all(deb.name != "dkms" for deb in draft.index.debs("nvidia")):
        major = draft.host.system.partition(":")[2]
        command = f"sudo dnf install https://dl.fedoraproject.org/pub/epel/epel-release-latest-{major}.noarch.rpm"
        evidence = "The driver needs DKMS, and no enabled repository has it."
        raise Fault("driver-missing", evidence, "Add or enable EPEL, and run again.", command)


def _with_fabric_manager(offers: Iterator[Offer], debs: Sequence[Listed], host: Host) -> Iterator[Offer]:
    for offer in offers:
        manager = fabric.matching(debs, offer.version, host)
        if manager:
            yield offer._replace(packages={**offer.packages, **manager})


def _install(draft: Draft, decision: Decision) -> None:
    request, need = draft.request, decision.need
    if draft.host.manager == "dnf":
        _find_dkms(draft)

    def attempt(source: str, passed: str) -> None:
        offers = driver_offers.offers(draft.index.debs(source), source, request, need, draft.host, draft.matrix)
        branch = f" {'in branch' if request.driver.isdigit() else 'at'} {request.driver}" * bool(request.branch)
        if draft.host.switches and not draft.host.container:
            offers = _with_fabric_manager(offers, draft.index.debs(source), draft.host)
            branch += " with its Fabric Manager"
        problems = []
        kinds = itertools.groupby(offers, lambda offer: offer.signed)
        for offer in (offer for _, of_kind in kinds for offer in itertools.islice(of_kind, _ATTEMPTS)):
            try:
                return _try(draft, source, offer, passed + decision.reason)
            except Lacking as lack:
                problems.append(str(lack))
            except Fault as fault:
                if fault.cause != "apt-dependency-conflict":
                    raise
                problems.append(fault.evidence)
        raise Lacking(problems[0] if problems else f"{source} has no driver {need}{branch}")

    try:
        draft.first_of(_sources(draft), request.driver_source, attempt)
    except Lacking as lack:
        debian = " Debian keeps its driver in contrib, non-free and non-free-firmware, which apt's sources must list."
        fix = "Choose another cudafit_driver or cudafit_driver_source." + debian * draft.host.system.startswith(
            "debian"
        )
        raise Fault("driver-missing", f"No driver can be installed: {lack}.", fix) from None


def _mend(draft: Draft, record: Json) -> None:
    """A driver of ours that is good enough may still have lost a part, or wait for its reboot."""
    host, request = draft.host, draft.request
    if versions.major(host.driver.installed) != versions.major(record["version"]):
        record["pins"] = {}  # the admin has moved on
        return
    lost = [name for name in record["packages"] if name not in host.packages and DRIVER_PACKAGE.match(name)]
    lost = [name for name in lost if not kernels.is_for_one_kernel(name)]
    specs, added = draft.simulate(dict.fromkeys(lost, ""), record["source"], draft.ledger)
    if added.remove or any(DRIVER_PACKAGE.match(name) and name in host.packages for name in added.install):
        raise Lacking(f"restoring {', '.join(lost)} would change the rest of the driver")
    if kernels.arriving(host, added):
        raise Lacking(f"restoring {', '.join(lost)} would bring a new kernel")
    was_cut = resume.was_interrupted(draft.before, "driver")
    record["boot"] = host.boot if was_cut else record["boot"]  # a boot before the step's end does not count
    awaits_boot = request.reboot and diagnose.awaits_boot(host, record["boot"] == host.boot)
    if awaits_boot:
        _warn_of_withheld_reboot(draft)
    reboot = awaits_boot and not host.operator and disturbance.may_reboot(host, request.end_sessions)
    if specs or reboot or was_cut or host.files.get(paths.NOUVEAU) != NOUVEAU:
        reason = "it waits for a reboot" if reboot else "a part of it is gone or was changed"
        _add_step(draft, Resolved(record, specs, added), resume.REASON if was_cut else reason)


def _warn_of_withheld_reboot(draft: Draft) -> None:
    people = disturbance.people_in_the_way(draft.host, draft.request.end_sessions)
    if people:
        draft.warn(disturbance.withheld_reboot(people))


def _install_unless_deferred(draft: Draft, decision: Decision) -> bool:
    host, request = draft.host, draft.request
    replaces_loaded = bool(host.driver.loaded and host.driver.installed) and not host.container
    deferral = disturbance.deferral(host, request.reboot, request.end_sessions) if replaces_loaded else None
    if deferral:
        draft.warn(deferral)
        return True
    _install(draft, decision)
    if replaces_loaded and host.desktop_runs and host.operator:
        draft.warn(disturbance.desktop_needs_reboot("replaced"))
    if request.reboot and host.driver.nouveau:
        _warn_of_withheld_reboot(draft)
    return False


def add(draft: Draft, decision: Decision) -> bool:
    """Add the driver's step, if one is due. Returns whether a change of driver is deferred."""
    if decision.action == "install":
        return _install_unless_deferred(draft, decision)
    if decision.action == "keep" and draft.ledger["driver"]:
        try:
            _mend(draft, draft.ledger["driver"])
        except Lacking as lack:
            draft.warn(
                warning("driver-missing", f"The driver is incomplete: {lack}.", "Upgrade the driver's packages.")
            )
    return False
