"""Which unwanted stacks must stay for now, and what the user is told about those that go."""

from typing import List, NamedTuple, Sequence

from ..model.findings import Finding, warning
from ..model.host import Additions, StackUse
from ..model.ledger import Ledger
from ..model.plan import Removal
from ..model.stack import Stack
from ..model.words import Cause
from ..survey import additions, stack_users
from ..system import paths


class Spared(NamedTuple):
    stacks: List[Stack]  # the wanted ones first
    findings: List[Finding]


def _listed(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _why_it_stays(stack: Stack, wanted: Sequence[Stack], prefix: str, use: StackUse) -> str:
    shared = {place for other in wanted for place in stack_users.places(prefix, other)}
    own = [place for place in stack_users.places(prefix, stack) if place not in shared]
    for other in wanted:
        if set(own) & set(use.foundations.get(other.python, ())):
            return f"{other.python} depends on its files"
    running = sorted({name for place in own for name in use.processes.get(place, ())})
    return f"it is in use by {_listed(running)}" if running else ""


def spare(ledger: Ledger, wanted: Sequence[Stack], use: StackUse, proven: bool = True) -> Spared:
    """Add to the wanted stacks those that are in use, or all while the wanted ones are not `proven`."""
    names = [stack.name for stack in wanted]
    stacks, findings = list(wanted), []
    for stack in (stack for stack in ledger.stacks if stack.name not in names):
        why = _why_it_stays(stack, wanted, ledger.root, use)
        if not why and not proven:
            why = "the stacks that replace it are not proven yet"
        if why:
            stacks.append(stack)
            evidence = f"{stack.name} stays: {why}."
            findings.append(
                warning(Cause.STACK_KEPT, evidence, "Run again once that has changed.", stack=stack.framework)
            )
    return Spared(stacks, findings)


def saved_work(ledger: Ledger, removal: Removal, use: StackUse) -> List[Finding]:
    """Name what users added to the stacks that go, and where it is kept."""
    findings = []
    for stack in (stack for stack in ledger.stacks if stack.name in removal.stacks):
        added = use.additions.get(stack.name, Additions())
        place = paths.rescued(ledger.root, stack)
        if added.packages:
            listing = place + additions.PACKAGE_LIST if removal.lists_added_packages else "the report"
            evidence = f"These packages were added to {stack.name}, and go with it: {', '.join(added.packages)}."
            fix = f"Their list is kept in {listing}. Install again those that you need."
            findings.append(warning(Cause.WORK_SAVED, evidence, fix, stack=stack.framework))
        if added.files:
            evidence = f"These files were added to {stack.name}, which goes: {_listed(added.files)}."
            findings.append(warning(Cause.WORK_SAVED, evidence, f"They move to {place}.", stack=stack.framework))
    return findings
