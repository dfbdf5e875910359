"""The plans that undo a ledger or a part of it, less what is in use or is not cudafit's to take back."""

from typing import List, Sequence

from ..fit import requirement
from ..model.causes import INSTALL
from ..model.entries import entry_of
from ..model.findings import Fault, Finding, warning
from ..model.host import Host, Present
from ..model.ledger import Ledger
from ..model.plan import RemovalPlan
from ..model.request import Request
from ..model.stack import Stack
from ..model.words import Cause
from ..steps import profile
from ..steps import registry as components
from ..steps.base import Uninstalling
from . import removal, sparing

# The survey sees by itself what an interrupted run has left undone of these steps.
_STEPS_OF_STACKS = {"repository", "toolkit", "cudnn", "compiler", "framework", "profile", "removal"}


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
    fix = "To remove only some, name them in cudafit_uninstall_stacks."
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


def named_stacks(ledger: Ledger, host: Host, present: Present, names: Sequence[str]) -> RemovalPlan:
    """Remove some stacks, with what only they need. The profile goes with the stack whose libraries it gives."""
    undone = sorted(set(ledger.unfinished.steps) - _STEPS_OF_STACKS) if ledger.unfinished else []
    if undone:
        evidence = f"An earlier run has not finished its steps for: {', '.join(undone)}."
        raise Fault(Cause.BAD_REQUEST, evidence, "Run that again first, or uninstall everything.")
    wanted = [stack for stack in ledger.stacks if stack.name not in names]
    spared = sparing.spare(ledger, wanted, present.stack_use)
    kept = ledger._replace(stacks=[stack for stack in ledger.stacks if stack in spared.stacks])
    findings = list(spared.findings)
    heir = profile.first_stack(kept.stacks)
    if ledger.profile and heir != profile.first_stack(ledger.stacks):
        kept = kept.without(["profile"])
        if heir:
            evidence = "The profile goes too, so login shells no longer get CUDA on their paths."
            fix = f"The other stacks work without it. To give it to {heir.name}, run an install."
            findings.append(warning(Cause.STACK_KEPT, evidence, fix, INSTALL))
    for name in sorted(set(names) - {stack.name for stack in ledger.stacks}):
        findings.append(warning(Cause.BAD_REQUEST, f"This host has no stack {name}.", "`cudafit list` names them."))
    going = removal.plan(ledger, kept, host, present, thorough=True)
    findings += [*removal.left_behind(going), *sparing.saved_work(ledger, going, present.stack_use)]
    return RemovalPlan(going, findings, waits=len(kept.stacks) > len(wanted))
