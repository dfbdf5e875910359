"""Going back: what a run does when its proof fails, and the request that gives a host what it has now."""

from typing import Optional, Tuple

from ..model import codec
from ..model.host import Host
from ..model.ledger import Ledger
from ..model.plan import AfterProof, FileText, Plan, WayBack
from ..model.request import NO_FRAMEWORK
from ..model.words import Status


def _earlier_driver(host: Host, ledger: Ledger, plan: Plan) -> Tuple[str, str]:
    """Give the cudafit_driver and the cudafit_driver_module that bring back the driver from before a change."""
    interrupted = ledger.unfinished
    if plan.driver.action == "install" and host.driver.origin == "package":
        return host.driver.installed, host.driver.module or "auto"
    if interrupted and interrupted.driver and interrupted.driver != ledger.driver:
        return interrupted.driver.version, interrupted.driver.module
    return "skip", "auto"


def rollback_request(host: Host, ledger: Ledger, plan: Plan) -> Optional[WayBack]:
    """Say what to ask for in order to go back, unless the host has neither a stack nor a driver to go back to."""
    interrupted = ledger.unfinished
    stacks = [stack for stack in ledger.stacks if not interrupted or stack.name in interrupted.stacks]
    driver, module = _earlier_driver(host, ledger, plan)
    source = ledger.driver.source if ledger.driver else "auto"
    way_back = WayBack([stack.entry() for stack in stacks], bool(ledger.containers), driver, source)
    way_back = way_back._replace(driver_module=module, dcgm="dcgm" in ledger.components)
    if not plan.stacks:
        return None if driver == "skip" else way_back._replace(frameworks=[NO_FRAMEWORK], prune=False)
    return way_back if stacks else None


def after_proof(plan: Plan, status: Status) -> AfterProof:
    """Prune, unless the proof has failed. Then the old stack stays, and gets the profile back."""
    if status != Status.BROKEN:
        return AfterProof(removes="removal" in plan.work)
    profile = plan.work.get("profile", {})
    return AfterProof(codec.load_list(FileText, profile.get("previous", [])), ldconfig=bool(profile.get("loader")))
