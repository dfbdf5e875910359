"""Fabric Manager, without which CUDA does not start on a host with NVSwitches. It must be of the driver's version."""

import functools
import re
from typing import Dict, List, NamedTuple, Sequence

from ..fit.outline import Outline
from ..model import versions
from ..model.findings import warning
from ..model.host import Host
from ..model.ledger import ComponentRecord, Ledger
from ..model.offers import Listed
from ..model.words import Cause
from ..packages import kernels, managers
from ..planning.draft import Cost, Draft, Lacking
from ..state import resume
from ..system import paths
from .base import Claims, Component, Stage, Staying, Uninstalling

# NVIDIA's and Ubuntu's names, with the branch up to 575, and that of the rpm until then.
PACKAGE = re.compile(r"nvidia-fabric-?manager(-\d+)?")


class FabricWork(NamedTuple):
    packages: List[str]
    start: bool


def matching(listed: Sequence[Listed], version: str, host: Host) -> Dict[str, str]:
    """Pick the one package for a driver's version, or none."""
    fitting = [one for one in listed if PACKAGE.fullmatch(one.name) and versions.upstream(one.version) == version]
    # Where a name with the branch remains beside the plain one, it is only a transition.
    return dict(sorted(fitting, key=lambda one: (-len(one.name), managers.of(host).version_key(one.version)))[-1:])


def _install(draft: Draft, source: str, passed: str) -> None:
    host, manager = draft.host, managers.of(draft.host)
    packages = matching(draft.index.listed(source), host.driver.installed, host)
    if not packages:
        raise Lacking(f"{source} has none for driver {host.driver.installed}")
    ledger = draft.ledger._replace(fabric=ComponentRecord(source, packages))
    specs, added = manager.simulate(draft, packages, source, ledger)
    if any(not PACKAGE.fullmatch(name) for name in [*added.remove, *set(added.install) & set(host.packages)]):
        raise Lacking(f"that of {source} would change other packages")
    if kernels.arriving(host, added):
        raise Lacking(f"that of {source} would bring a kernel")
    draft.ledger = ledger
    draft.claim_path(paths.FABRIC_ENABLED)
    reason = f"{passed}the host has NVSwitches and driver {host.driver.installed}"
    work = FabricWork(manager.native(specs), start=host.driver.loaded == host.driver.installed)
    draft.add_step(Fabric.name, source, specs, reason, draft.accept(source, specs, added), work)


class Fabric(Component):
    """For a driver that stays. One that cudafit installs brings it along."""

    name = "fabric"
    stage = Stage.DRIVER

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        host = draft.host
        driver_stays = outline.driver.action == "keep" and not draft.has_step("driver")
        if not (driver_stays and host.has_fabric and host.driver.origin == "package"):
            return
        installed = [Listed(name, package.version) for name, package in host.packages.items()]
        if matching(installed, host.driver.installed, host):
            if interrupted:
                work = FabricWork([], start=host.driver.loaded == host.driver.installed)
                draft.add_step(self.name, "", ["its service"], resume.REASON, Cost(), work)
            return
        try:
            draft.first_of(["distro", "nvidia"], "", functools.partial(_install, draft))
        except Lacking as lack:
            fix = "Name a branch that has it in cudafit_driver, and run playbooks/upgrade.yml."
            draft.warn(warning(Cause.FABRIC_MANAGER_MISSING, f"Fabric Manager cannot be installed: {lack}.", fix))

    def claims(self, kept: Ledger) -> Claims:
        return Claims(list(kept.fabric.packages), [paths.FABRIC_ENABLED]) if kept.fabric else Claims()

    def at_uninstall(self, situation: Uninstalling) -> Staying:
        jobs = situation.host.gpu_users
        if not (situation.ledger.fabric and jobs):
            return Staying()
        evidence = f"Fabric Manager stays: the GPUs are in use by {', '.join(jobs)}."
        return Staying(
            [self.name], [warning(Cause.DRIVER_KEPT, evidence, "Run the uninstall again when they are idle.")], True
        )
