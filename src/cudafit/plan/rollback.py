"""Going back: what a run does when its proof fails, and the request that gives a host what it has now."""

from typing import Optional

from ..model import codec
from ..model.host import Host
from ..model.ledger import Ledger
from ..model.plan import AfterProof, FileText, Plan, WayBack
from ..model.words import Status


def rollback_request(host: Host, ledger: Ledger, plan: Plan) -> Optional[WayBack]:
    """Say what to ask for in order to go back, unless the host has no stack to go back to."""
    interrupted = ledger.unfinished
    stacks = [stack for stack in ledger.stacks if not interrupted or stack.name in interrupted.stacks]
    if not stacks:
        return None
    if plan.driver.action == "install" and host.driver.origin == "package":
        driver = host.driver.installed
    elif interrupted and interrupted.driver and interrupted.driver != ledger.driver:
        driver = interrupted.driver.version
    else:
        driver = "skip"
    source = ledger.driver.source if ledger.driver else "auto"
    return WayBack([stack.entry() for stack in stacks], bool(ledger.containers), driver, source)


def after_proof(plan: Plan, status: Status) -> AfterProof:
    """Prune, unless the proof has failed. Then the old stack stays, and gets the profile back."""
    if status != Status.BROKEN:
        return AfterProof(removes="removal" in plan.work)
    profile = plan.work.get("profile", {})
    return AfterProof(codec.load_list(FileText, profile.get("previous", [])), ldconfig=bool(profile.get("loader")))
