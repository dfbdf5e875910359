"""The step that installs the driver, finishes or mends one of ours, or waits."""

import itertools
from typing import Dict, Iterator, List, Sequence

from .. import paths, versions
from ..diagnose import driver as diagnose
from ..findings import Fault, Json, warning
from ..index.model import Deb
from ..survey.driver import KERNEL_PACKAGE
from ..survey.host import Host
from ..survey.packages import DRIVER_PACKAGE
from . import driver_packages, fabric, resume, rpm_repository
from .draft import GOES, Cost, Draft, Lacking
from .driver import Decision
from .driver_packages import Offer

NOUVEAU = """# Written by cudafit: nouveau would take the GPU before NVIDIA's driver does.
blacklist nouveau
options nouveau modeset=0
"""
_ATTEMPTS = 4
_PINNING = "nvidia-driver-pinning-"


def _sources(draft: Draft) -> List[str]:
    request, host, recorded = draft.request, draft.host, draft.before["driver"]
    if request.driver_source != "auto":
        return [request.driver_source]
    signed = host.secure_boot and any(
        "signed" in scheme for scheme in draft.matrix["driver"]["schemes"][host.system.partition(":")[0]]["distro"]
    )
    distro_first = recorded["source"] == "distro" if recorded else signed or request.source == "distro"
    return ["distro", "nvidia"] if distro_first else ["nvidia", "distro"]


def _add_step(draft: Draft, record: Json, reason: str, specs: List[str], cost: Cost) -> None:
    host, request = draft.host, draft.request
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
        cost,
        first=[] if at_once else draft.native(first),
        packages=draft.native(rest),
        stale=[] if at_once else stale,
        replacing=replacing + ["--purge", *first, *(name + GOES for name in stale)] * at_once,
        files=texts,
        initramfs=host.has_initramfs,
        systemd=host.systemd,
        fabric_manager=fabric_manager,
        load=bool(host.gpus) and not host.container,
        reboot=request.reboot and not host.container,
    )


def _following(host: Host, offer: Offer) -> Dict[str, str]:
    """The installed parts that keep their name in the new version. apt downgrades only what is named."""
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
    """The old driver's parts that the new one does not have. Left to itself, apt ends in "held broken packages"."""
    old = [
        name for name, package in host.packages.items() if versions.upstream(package.version) == host.driver.installed
    ]
    going = [name for name in old if DRIVER_PACKAGE.match(name) and name.partition(":")[0] not in offer.family]
    return dict.fromkeys(going, GOES) if host.manager == "apt" else {}


def _replacing(draft: Draft, specs: List[str]) -> List[str]:
    """The command that replaces a driver on an apt host, or nothing."""
    if draft.host.manager != "apt" or draft.host.driver.origin != "package" or not specs:
        return []
    settings = [f"-oDPkg::Lock::Timeout={draft.request.lock_timeout}", "-oDpkg::Options::=--force-confold"]
    return ["apt-get", "install", "--yes", "--no-install-recommends", "--allow-downgrades", *settings, *specs]


def _try(draft: Draft, source: str, offer: Offer, reason: str) -> None:
    host, old = draft.host, draft.before["driver"]
    packages = {
        **({} if offer.signed else driver_packages.build_packages(host, draft.index.debs("distro"))),
        **_following(host, offer),
        **offer.pinning,
        **offer.packages,
    }
    # The distribution's driver follows its updates, unless those or the admin's NVIDIA entry would change its branch.
    pinned = source == "nvidia" or offer.superseded or not draft.origin.managed
    record = {
        "source": source,
        "version": offer.version,
        "module": offer.module,
        "packages": packages,
        "pins": offer.family if pinned else {},
        "replaced": old["replaced"] if old else host.driver.installed,
        "boot": host.boot,
    }
    ledger = {**draft.ledger, "driver": record}
    try:
        specs, added = draft.simulate({**_obsolete(host, offer), **packages}, source, ledger)
    except Fault as fault:
        if fault.cause != "apt-dependency-conflict" or not _obsolete(host, offer):
            raise
        # The new driver may need one of them at a version of its own, as Debian's does nvidia-modprobe.
        specs, added = draft.simulate(packages, source, ledger)
    others = [name for name in added.remove if not DRIVER_PACKAGE.match(name)]
    if others:
        raise Lacking(f"driver {offer.version} from {source} would remove {', '.join(others)}")
    # Ubuntu keeps the names of ended branches as packages that lead to a later one.
    for name, change in added.install.items():
        branch = versions.major(change.version)
        if KERNEL_PACKAGE.fullmatch(name) and branch != versions.major(offer.version):
            raise Lacking(f"driver {offer.version} from {source} leads to branch {branch}")
    draft.ledger.update(driver=record, fabric=None)
    modules = "signed" if offer.signed else "DKMS"
    _add_step(draft, record, f"{reason}; {offer.module} {modules} modules", specs, draft.accept(source, specs, added))
    if host.secure_boot and not offer.signed:
        draft.warn(diagnose.enrol_key(host, "warning"))


def _find_dkms(draft: Draft) -> None:
    """RHEL and its relatives have DKMS in EPEL, which Rocky and Alma offer as a package."""
    offered = {deb.name for deb in draft.index.debs("distro")}
    if "dkms" in {*offered, *draft.host.packages}:
        return
    if rpm_repository.EPEL in offered and rpm_repository.EPEL not in draft.host.packages:
        draft.apt_sources.append("epel")
    elif all(deb.name != "dkms" for deb in draft.index.debs("nvidia")):
        major = draft.host.system.partition(":")[2]
        command = f"sudo dnf install https://dl.fedoraproject.org/pub/epel/epel-release-latest-{major}.noarch.rpm"
        evidence = "The driver needs DKMS, and no enabled repository has it."
        raise Fault("driver-missing", evidence, "Add or enable EPEL, and run again.", command)


def _with_fabric_manager(offers: Iterator[Offer], debs: Sequence[Deb], host: Host) -> Iterator[Offer]:
    for offer in offers:
        manager = fabric.matching(debs, offer.version, host)
        if manager:
            yield offer._replace(packages={**offer.packages, **manager})


def _install(draft: Draft, decision: Decision) -> None:
    request, need = draft.request, decision.need
    if draft.host.manager == "dnf":
        _find_dkms(draft)

    def attempt(source: str, passed: str) -> None:
        offers = driver_packages.offers(draft.index.debs(source), source, request, need, draft.host, draft.matrix)
        branch = f" {'in branch' if request.driver.isdigit() else 'at'} {request.driver}" * bool(request.branch)
        if draft.host.switches and not draft.host.container:
            offers = _with_fabric_manager(offers, draft.index.debs(source), draft.host)
            branch += " with its Fabric Manager"
        problems = []
        for offer in itertools.islice(offers, _ATTEMPTS):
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


def _must_wait(draft: Draft) -> bool:
    """Replacing a loaded driver breaks new GPU jobs at once, so it needs leave to reboot and an idle GPU."""
    host = draft.host
    if not host.driver.loaded or not host.driver.installed or host.container:
        return False
    replacing = f"Driver {host.driver.loaded} is loaded, and replacing it would break GPU jobs until a reboot."
    if not draft.request.reboot:
        draft.warn(warning("driver-change-deferred", replacing, "Run again with cudafit_reboot: true."))
    elif host.gpu_users:
        evidence = f"{replacing} The GPU is in use by {', '.join(host.gpu_users)}."
        draft.warn(warning("driver-change-deferred", evidence, "Run again when the GPU is idle."))
    return not draft.request.reboot or bool(host.gpu_users)


def _mend(draft: Draft, record: Json) -> None:
    """A driver of ours that is good enough may still have lost a part, or wait for its reboot."""
    host = draft.host
    if versions.major(host.driver.installed) != versions.major(record["version"]):
        record["pins"] = {}  # the admin has moved on
        return
    lost = [name for name in record["packages"] if name not in host.packages and DRIVER_PACKAGE.match(name)]
    specs, added = draft.simulate(dict.fromkeys(lost, ""), record["source"], draft.ledger)
    if added.remove or any(DRIVER_PACKAGE.match(name) and name in host.packages for name in added.install):
        raise Lacking(f"restoring {', '.join(lost)} would change the rest of the driver")
    was_cut = resume.was_cut(draft.before, "driver")
    record["boot"] = host.boot if was_cut else record["boot"]  # a boot before the step's end does not count
    reboot = draft.request.reboot and not host.gpu_users and diagnose.awaits_boot(host, record["boot"] == host.boot)
    if specs or reboot or was_cut or host.files.get(paths.NOUVEAU) != NOUVEAU:
        reason = "it waits for a reboot" if reboot else "a part of it is gone or was changed"
        reason = resume.REASON if was_cut else reason
        _add_step(draft, record, reason, specs, draft.accept(record["source"], specs, added))


def add(draft: Draft, decision: Decision) -> bool:
    """Returns whether a change of driver is deferred."""
    if decision.action == "install":
        if _must_wait(draft):
            return True
        _install(draft, decision)
    elif decision.action == "keep" and draft.ledger["driver"]:
        try:
            _mend(draft, draft.ledger["driver"])
        except Lacking as lack:
            draft.warn(
                warning("driver-missing", f"The driver is incomplete: {lack}.", "Upgrade the driver's packages.")
            )
    return False
