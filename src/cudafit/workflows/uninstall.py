"""Surveying a host, and planning what an uninstall or a prune removes."""

from typing import NamedTuple, Optional, Sequence

from ..model.codec import Json
from ..model.findings import Fault, warning
from ..model.host import StackUse
from ..model.ledger import Ledger, empty_ledger
from ..model.plan import Removal
from ..model.report import Result
from ..model.request import Request
from ..model.words import PROVEN, Cause, Status
from ..packages import managers
from ..plan import removal, uninstall
from ..state import backups, lease, ledger_store, resume
from ..steps import access
from ..survey import accounts, stack_users, surroundings
from ..survey import host as survey
from ..system import files, paths


def _check_nothing_else_goes(going: Sequence[str]) -> None:
    others = sorted(set(managers.native().simulate_removal(going)) - set(going)) if going else []
    if others:
        evidence = f"Removing cudafit's packages would take {', '.join(others)} along, which cudafit did not install."
        raise Fault(Cause.APT_DEPENDENCY_CONFLICT, evidence, "Remove those first, or hold the packages that they need.")


class Pruning(NamedTuple):
    """What stays of a ledger, where not everything goes."""

    keep: Sequence[str]  # stacks
    drop: Sequence[str]  # records
    status: Optional[str]  # of the proof of those stacks


def _is_due(going: Removal, ledger: Ledger) -> bool:
    """A ledger with nothing left to remove is itself to go, unless it records packages that stay."""
    is_spent = ledger != empty_ledger() and not (
        ledger.driver or ledger.containers or ledger.fabric or ledger.components
    )
    return bool(removal.items(going) or going.stacks or going.records or ledger.unfinished or is_spent)


def _outcome(request: Request, ledger: Ledger, going: Removal, waits: bool) -> Result:
    status = Status.DEFERRED if waits else Status.ABSENT
    if not request.uninstall_stacks:
        return Result(status)
    staying = [stack.name for stack in ledger.stacks if stack.name not in going.stacks]
    return Result(status, notes=[f"These stacks stay: {', '.join(staying)}." if staying else "No stack is left."])


def removal_plan(
    request: Request, pruning: Optional[Pruning] = None, thorough: bool = True, local: bool = False
) -> Json:
    """Plan a prune, or else an uninstall, and answer as cudafit_removal_info does.

    `local` says that cudafit is run on this very machine.
    """
    state = paths.state(request)
    stored = ledger_store.load(state.ledger)
    host = survey.machine(Request(user="root"))._replace(operator=accounts.logged_in() if local else "")
    stack_use = stack_users.survey(stored) if thorough else StackUse()
    present = surroundings.present([*stored.edits, paths.HEALTH_TIMER], bool(stored.containers), stack_use)
    ledger = resume.without_missing_driver(stored, host)
    if pruning:
        kept = ledger.without(pruning.drop)._replace(stacks=[one for one in ledger.stacks if one.name in pruning.keep])
        going, findings, waits = uninstall.prune(
            kept, ledger, host, present, thorough, pruning.status in (None, *PROVEN)
        )
    elif request.uninstall_stacks:
        going, findings, waits = uninstall.named_stacks(ledger, host, present, request.uninstall_stacks)
    else:
        going, findings, waits = uninstall.plan(ledger, host, present, request)
    if state.shared and not pruning and ledger == empty_ledger():
        fix = "If the stacks are somewhere else, name that in cudafit_prefix."
        findings.append(warning(Cause.BAD_REQUEST, f"cudafit has nothing under {request.prefix}.", fix))
    _check_nothing_else_goes(going.purge + going.remove)
    holder = None if state.shared else lease.holder()
    due = holder is not None or (
        bool(going.stacks) if request.uninstall_stacks and not pruning else _is_due(going, ledger)
    )
    edited = backups.warnings(ledger, state) if due else []
    unfinished = None if state.shared else resume.begun(ledger, ledger, host, present.cuda_link, ["removal"])
    is_recorded_first = edited or going.purge or going.remove or ledger.unfinished
    return {
        **({} if pruning else {"outcome": _outcome(request, ledger, going, waits)}),
        "removal": going,
        "findings": findings + edited,
        "access": access.of(Request(lock_timeout=request.lock_timeout), host),
        "ledger": ledger._replace(unfinished=unfinished) if is_recorded_first else None,
        "gpus": [],
        "stacks": [],
        "steps": removal.steps(going),
        "due": due,
        "based_on": files.digest(stored),
        "lease": holder,
    }
