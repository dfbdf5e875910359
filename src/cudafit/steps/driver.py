"""The driver: install it, finish or mend one of ours, or wait until nobody is disturbed."""

from ..diagnose import driver as diagnose
from ..fit import disturbance
from ..fit.driver import Decision
from ..fit.outline import Outline
from ..model import versions
from ..model.findings import warning
from ..model.host import Host
from ..model.ledger import DriverRecord, Ledger
from ..model.request import Request
from ..model.words import Cause
from ..packages import kernels, managers
from ..packages.kinds import DRIVER_PACKAGE
from ..planning.draft import Draft, Lacking
from ..state import resume
from ..system import paths
from . import driver_install
from .base import Claims, Component, Stage, Staying, Uninstalling
from .driver_transaction import Resolved


def _warn_of_withheld_reboot(draft: Draft) -> None:
    people = disturbance.people_in_the_way(draft.host, draft.request.end_sessions)
    if people:
        draft.warn(disturbance.withheld_reboot(people))


def _mend(draft: Draft, record: DriverRecord, interrupted: bool) -> None:
    """A driver of ours that is good enough may still have lost a part, or wait for its reboot."""
    host, request = draft.host, draft.request
    if versions.major(host.driver.installed) != versions.major(record.version):
        draft.ledger = draft.ledger._replace(driver=record._replace(pins={}))  # the admin has moved on
        return
    lost = [name for name in record.packages if name not in host.packages and DRIVER_PACKAGE.match(name)]
    lost = [name for name in lost if not kernels.is_for_one_kernel(name)]
    specs, added = managers.of(host).simulate(draft, dict.fromkeys(lost, ""), record.source, draft.ledger)
    if added.remove or any(DRIVER_PACKAGE.match(name) and name in host.packages for name in added.install):
        raise Lacking(f"restoring {', '.join(lost)} would change the rest of the driver")
    if kernels.arriving(host, added):
        raise Lacking(f"restoring {', '.join(lost)} would bring a new kernel")
    if interrupted:  # a boot before the step's end does not count
        record = record._replace(boot=host.boot)
        draft.ledger = draft.ledger._replace(driver=record)
    awaits_boot = request.reboot and diagnose.awaits_boot(host, record.boot == host.boot)
    if awaits_boot:
        _warn_of_withheld_reboot(draft)
    if interrupted:
        reason = resume.REASON
    elif awaits_boot and not host.operator and disturbance.may_reboot(host, request.end_sessions):
        reason = "it waits for a reboot"
    elif specs or draft.present.files.get(paths.NOUVEAU) != driver_install.NOUVEAU:
        reason = "a part of it is gone or was changed"
    else:
        return
    driver_install.add_step(draft, Resolved(record, specs, added), reason)


def _install_unless_deferred(draft: Draft, decision: Decision) -> None:
    host, request = draft.host, draft.request
    replaces_loaded = bool(host.driver.loaded and host.driver.installed) and not host.container
    deferral = disturbance.deferral(host, request.reboot, request.end_sessions) if replaces_loaded else None
    if deferral:
        draft.warn(deferral)
        draft.deferred = True
        return
    driver_install.install(draft, decision)
    if replaces_loaded and host.desktop_runs and host.operator:
        draft.warn(disturbance.desktop_needs_reboot("replaced"))
    coming = draft.ledger.driver
    if replaces_loaded and coming and coming.version == host.driver.loaded and coming.module != host.driver.module:
        evidence = f"Driver {coming.version} is loaded, and takes its {coming.module} modules at the next boot."
        draft.warn(warning(Cause.DRIVER_CHANGE_DEFERRED, evidence, "Reboot when it suits you."))
    if request.reboot and host.driver.nouveau:
        _warn_of_withheld_reboot(draft)


def _why_busy(host: Host, request: Request) -> str:
    people = disturbance.people_in_the_way(host, request.end_sessions) if host.driver.loaded else []
    reasons = [f"it is in use by {', '.join(host.gpu_users)}"] if host.gpu_users else []
    if people:
        reasons.append(disturbance.at_the_desktop(people))
    return ", and ".join(reasons)


class Driver(Component):
    name = "driver"
    stage = Stage.DRIVER

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        if outline.driver.action == "install":
            _install_unless_deferred(draft, outline.driver)
        elif outline.driver.action == "keep" and draft.ledger.driver:
            try:
                _mend(draft, draft.ledger.driver, interrupted)
            except Lacking as lack:
                evidence = f"The driver is incomplete: {lack}."
                draft.warn(warning(Cause.DRIVER_MISSING, evidence, "Upgrade the driver's packages."))

    def claims(self, kept: Ledger) -> Claims:
        texts = [paths.NOUVEAU, paths.STREAM, paths.PERSISTENCE_ENABLED, paths.FABRIC_ENABLED]
        return Claims(list(kept.driver.packages), texts) if kept.driver else Claims()

    def at_uninstall(self, situation: Uninstalling) -> Staying:
        """Keep a driver that is in use, or that replaced the admin's."""
        host, record = situation.host, situation.ledger.driver
        if not record:
            return Staying()
        if record.replaced:
            evidence = f"Driver {record.version} stays: it replaced {record.replaced}, and cudafit never downgrades."
            return Staying(
                [self.name], [warning(Cause.DRIVER_KEPT, evidence, "Remove its packages if the host needs none.")]
            )
        busy = _why_busy(host, situation.request)
        if busy:
            fix = "Run the uninstall again when the GPU is idle." if host.gpu_users else disturbance.END_SESSIONS
            return Staying(
                [self.name], [warning(Cause.DRIVER_KEPT, f"Driver {record.version} stays: {busy}.", fix)], True
            )
        if host.driver.loaded and host.desktop_runs:
            return Staying(findings=[disturbance.desktop_needs_reboot("removed")])
        return Staying()
