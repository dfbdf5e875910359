"""The plans that undo a ledger or a part of it, less what is in use or is not cudafit's to take back."""

from typing import List

from ..fit import requirement
from ..model.entries import entry_of
from ..model.findings import Finding, warning
from ..model.host import Host, Present
from ..model.ledger import Ledger
from ..model.plan import RemovalPlan
from ..model.request import Request
from ..model.stack import Stack
from ..model.words import Cause
from ..steps import registry as components
from ..steps.base import Uninstalling
from . import removal, sparing


def _is_named(stack: Stack, request: Request) -> bool:
    name, _, version = stack.framework.partition("==")
    wanted = [requirement.parse(entry) for entry in request.frameworks if isinstance(entry, str)]
    by_requirement = any(one.name == name and one.admits(version) for one in wanted)
    by_name = any(entry.name == stack.name or entry == stack.named_by for entry in map(entry_of, request.frameworks))
    return by_name or {"python": stack.python} in request.frameworks or (stack.environment.ours and by_requirement)


def _not_narrowed(ledger: Ledger, request: Request) -> List[Finding]:
    others = [stack.name for stack in ledger.stacks if request.is_for_driver_alone or not _is_named(stack, request)]
    if not request.frameworks or not others:
        return []
    evidence = f"cudafit_frameworks does not narrow an uninstall: every stack goes, also {', '.join(others)}."
    fix = "To remove only some, name those that stay in cudafit_frameworks, and run site.yml with cudafit_prune: true."
    return [warning(Cause.BAD_REQUEST, evidence, fix)]


def plan(ledger: Ledger, host: Host, present: Present, request: Request) -> RemovalPlan:
    """Remove everything but the stacks that are in use, and what the components say must stay."""
    in_use = sparing.spare(ledger, [], present.stack_use)
    findings, waits = _not_narrowed(ledger, request) + in_use.findings, bool(in_use.stacks)
    kept = ledger.without(ledger.record_names())._replace(stacks=in_use.stacks, prefix=ledger.prefix if waits else None)
    for component in components.in_planning_order():
        staying = component.at_uninstall(Uninstalling(request, host, present, ledger, kept))
        kept = kept.with_records(ledger, staying.records)
        findings += staying.findings
        waits = waits or staying.waits
    going = removal.plan(ledger, kept, host, present, thorough=True)
    going = going._replace(aside=ledger.aside, ldconfig=going.ldconfig or removal.moves_library(ledger.aside))
    findings += [*removal.left_behind(going), *sparing.saved_work(ledger, going, present.stack_use)]
    return RemovalPlan(going, findings, waits)


def prune(kept: Ledger, ledger: Ledger, host: Host, present: Present, thorough: bool, proven: bool) -> RemovalPlan:
    """Remove what a ledger has beyond `kept`, less the stacks that are in use or whose successors are not `proven`."""
    spared = sparing.spare(ledger, kept.stacks, present.stack_use, proven)
    going = removal.plan(ledger, kept._replace(stacks=spared.stacks), host, present, thorough)
    saved = sparing.saved_work(ledger, going, present.stack_use)
    return RemovalPlan(going, [*spared.findings, *removal.left_behind(going), *saved])
