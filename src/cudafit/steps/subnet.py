"""NVLink's subnet manager. Fabric Manager starts it, on a host whose NVSwitches a ConnectX card manages."""

from typing import List, NamedTuple

from ..fit.outline import Outline
from ..model.ledger import ComponentRecord
from ..model.plan import FileText
from ..packages import managers
from ..planning.draft import Draft
from . import extras, fabric
from .base import Component, Staying, Uninstalling

# As NVIDIA's driver container installs them. Neither has the driver's version.
PACKAGES = ("nvlsm", "infiniband-diags")
MODULES = "/etc/modules-load.d/cudafit-fabric.conf"


class SubnetWork(NamedTuple):
    packages: List[str]
    files: List[FileText]
    start: bool  # a Fabric Manager that is there already, and could not run without this


class Subnet(Component):
    name = "subnet"

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        host, driver_changes = draft.host, draft.has_step("driver")
        is_packaged = driver_changes or (outline.driver.action == "keep" and host.driver.origin == "package")
        if not (host.hidden_switches and is_packaged) or host.container:
            return
        packages = dict.fromkeys(PACKAGES, "")
        draft.record(self.name, ComponentRecord(extras.source(draft, self.name, PACKAGES), packages, [MODULES]))
        specs, cost = extras.add_packages(draft, packages, "Install it as NVIDIA's Fabric Manager guide says.")
        texts = draft.claim_file(MODULES, "# Written by cudafit: nvlsm reaches the NVSwitches through it.\nib_umad\n")
        if not (specs or texts or interrupted):
            return
        has_manager = any(map(fabric.PACKAGE.fullmatch, host.packages)) and not driver_changes
        work = SubnetWork(
            managers.of(host).native(specs), texts, has_manager and host.driver.loaded == host.driver.installed
        )
        reason = "a ConnectX card manages this host's NVSwitches"
        draft.add_step(self.name, "nvidia" if specs else "", [*specs, MODULES], reason, cost, work)

    def at_uninstall(self, situation: Uninstalling) -> Staying:
        """Stay for as long as a driver or a Fabric Manager of cudafit's does, or a job runs."""
        if self.name not in situation.ledger.components:
            return Staying()
        is_busy = bool(situation.host.gpu_users)
        if is_busy or situation.kept.driver or situation.kept.fabric:
            return Staying([self.name], waits=is_busy)
        return Staying()
