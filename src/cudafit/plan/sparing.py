"""Which unwanted stacks must stay for now, and what the user is told about those that go."""

from typing import List, NamedTuple, Sequence

from ..model.codec import Json
from ..model.findings import warning
from ..model.host import Additions, Host
from ..survey import additions, stack_users
from ..system import paths

KEPT = "stack-kept"


class Spared(NamedTuple):
    stacks: List[Json]  # the wanted ones first
    findings: List[Json]


def _listed(names: Sequence[str], most: int = 8) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _why_it_stays(stack: Json, wanted: Sequence[Json], prefix: str, host: Host) -> str:
    use = host.stack_use
    shared = {place for other in wanted for place in stack_users.places(prefix, other)}
    own = [place for place in stack_users.places(prefix, stack) if place not in shared]
    for other in wanted:
        if set(own) & set(use.foundations.get(other["python"], ())):
            return f"{other['python']} depends on its files"
    running = sorted({name for place in own for name in use.processes.get(place, ())})
    return f"it is in use by {_listed(running)}" if running else ""


def spare(ledger: Json, wanted: Sequence[Json], host: Host, proven: bool = True) -> Spared:
    """Add to the wanted stacks those that are in use, or all while the wanted ones are not `proven`."""
    names = [stack["name"] for stack in wanted]
    stacks, findings = list(wanted), []
    for stack in (stack for stack in ledger["stacks"] if stack["name"] not in names):
        why = _why_it_stays(stack, wanted, ledger["prefix"], host)
        if not why and not proven:
            why = "the stacks that replace it are not proven yet"
        if why:
            stacks.append(stack)
            evidence = f"{stack['name']} stays: {why}."
            findings.append(warning(KEPT, evidence, "Run again once that has changed.", stack=stack["framework"]))
    return Spared(stacks, findings)


def saved_work(ledger: Json, removal: Json, host: Host) -> List[Json]:
    """Name what users added to the stacks that go, and where it is kept."""
    findings = []
    for stack in (stack for stack in ledger["stacks"] if stack["name"] in removal["stacks"]):
        added = host.stack_use.additions.get(stack["name"], Additions())
        place = paths.rescued(ledger["prefix"], stack)
        if added.packages:
            listing = place + additions.PACKAGE_LIST if removal["lists_added_packages"] else "the report"
            evidence = f"These packages were added to {stack['name']}, and go with it: {', '.join(added.packages)}."
            fix = f"Their list is kept in {listing}. Install again those that you need."
            findings.append(warning("work-saved", evidence, fix, stack=stack["framework"]))
        if added.files:
            evidence = f"These files were added to {stack['name']}, which goes: {_listed(added.files)}."
            findings.append(warning("work-saved", evidence, f"They move to {place}.", stack=stack["framework"]))
    return findings
