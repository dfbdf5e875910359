"""The decisions of a rolling upgrade: who goes when, when to stop, and what becomes of each node."""

import math
from typing import NamedTuple, Sequence

from ..model.findings import warning
from ..model.plan import WayBack
from ..model.report import Agenda, Result
from ..model.request import Request
from ..model.words import FAILING, PROVEN, Cause, Status
from . import results
from .report import entry
from .results import HostRun


def _share(amount: str, total: int) -> float:
    return total * int(amount[:-1]) / 100 if amount.endswith("%") else int(amount)


def batches(changing: Sequence[bool], request: Request) -> list[int]:
    """Give the size of each batch of hosts, in order. Only those that change count, so a rerun has a canary too."""
    most = max(math.floor(_share(request.batch_size, sum(changing))), 1)
    sizes: list[int] = []
    size = counted = 0
    for changes in changing:
        size, counted = size + 1, counted + changes
        if counted == (most if sizes else 1):
            sizes, size, counted = [*sizes, size], 0, 0
    return [*sizes, size] if size else sizes


def _stopped(evidence: str, fix: str) -> Result:
    return Result(Status.DEFERRED, [warning(Cause.ROLLOUT_STOPPED, evidence, fix)])


def stop(turns: dict[str, Status], total: int, request: Request) -> Result | None:
    """Give the outcome of those who still wait, if the rollout ends here. `turns` has the nodes so far."""
    failed = [name for name, status in turns.items() if status in FAILING]
    for canary, status in list(turns.items())[:1]:
        if status not in PROVEN:
            fix = "See its findings. To start with another node, leave it out with --limit."
            return _stopped(f"The canary {canary} is {status}, so no other node was changed.", fix)
    # A node that waits for its reboot is out of service just as one that failed.
    failed += [name for name, status in turns.items() if status not in (*FAILING, *PROVEN, Status.DEFERRED)]
    if len(failed) > _share(request.failure_budget, total):
        evidence = f"The upgrade failed on {', '.join(failed[:5])}, past the budget of {request.failure_budget}."
        return _stopped(evidence, "Remove their causes, or raise cudafit_failure_budget, and run again.")
    return None


def waiting() -> Result:
    """Give what stands in the report until a node's turn."""
    return _stopped("The rollout has not reached this node.", "If the run has ended, run it again.")


class Start(NamedTuple):
    serial: list[int]
    changing: list[str]  # those that take their turns after a canary
    entries: dict[str, Result]  # of those that wait, or may not be changed
    request: Request
    drains: bool = True


def _hindrance(agenda: Agenda, said: Result | None) -> Result | None:
    """A GPU in use is no hindrance to a change that cannot disturb a job."""
    if agenda.deferred and not (said and said.status == Status.UNREACHABLE):
        return Result(Status.DEFERRED)
    if said and said.status == Status.DEFERRED and not agenda.disturbs:
        return None
    return said


def start(agendas: dict[str, Agenda], hindrances: dict[str, Result | None], request: Request) -> Start:
    """Choose who changes, and in which batches. `hindrances` has what each node's scheduler or jobs had to say.

    A node whose change is harmless tells nothing of those whose change is not. Beside them it is no canary, and takes
    its steps in passing.
    """
    due = {
        name: _hindrance(agenda, hindrances[name]) for name, agenda in agendas.items() if agenda.due and agenda.steps
    }
    free = [name for name, hindrance in due.items() if not hindrance]
    draining = [name for name in free if agendas[name].disturbs]
    changing = draining or free
    entries = {
        name: entry.of_host(agendas[name], hindrance or waiting())
        for name, hindrance in due.items()
        if hindrance or name in changing
    }
    return Start(batches([name in changing for name in agendas], request), changing, entries, request, bool(draining))


class Turn(NamedTuple):
    """What one node of a batch does. One with nothing to change is only proven, and resumed if cudafit drained it."""

    drains: bool
    hindrance: Result | None  # why it is not changed
    releases: bool


class Gate(NamedTuple):
    outcome: Result | None  # why the rollout ends
    turns: dict[str, Turn]


def gate(begun: Start, batch: Sequence[str], statuses: dict[str, Status]) -> Gate:
    """Decide whether a batch goes on, and each node's turn. `batch` lists those that have a request to carry out."""
    first = min((begun.changing.index(name) for name in batch if name in begun.changing), default=0)
    # A node that was lost in its turn has no status.
    earlier = {name: statuses.get(name, Status.UNREACHABLE) for name in begun.changing[:first]}
    if not begun.drains:  # its jobs may have left no room for the proof
        earlier = {name: status for name, status in earlier.items() if status != Status.UNPROVEN}
    stopped = stop(earlier, len(begun.changing), begun.request)
    turns = {}
    for name in batch:
        if name in begun.changing:
            turns[name] = Turn(drains=begun.drains and not stopped, hindrance=stopped, releases=not stopped)
        elif name not in begun.entries:
            turns[name] = Turn(drains=False, hindrance=None, releases=True)
    return Gate(stopped, turns)


def reason(verdict: Result) -> str:
    """Say why a node stays drained, or nothing for one that was proven."""
    return "" if verdict.status in PROVEN else ", ".join(verdict.error_causes) or str(verdict.status)


def after_rollback(failed: Result, back: Result) -> Result:
    """Make the entry of a node that failed, from that of its way back."""
    if back.status in PROVEN:
        return back._replace(status=Status.ROLLED_BACK, steps=failed.steps, findings=failed.findings)
    why = " ".join(one.evidence for one in back.findings[:1])
    evidence = f"Its previous versions are {back.status}. {why}".strip()
    return failed._replace(findings=[*failed.findings, warning(Cause.ROLLBACK_FAILED, evidence, "Mend it by hand.")])


class Judgement(NamedTuple):
    entry: Result
    reason: str  # with which it stays drained
    way_back: WayBack | None


def judge(
    run: HostRun, hindrance: Result | None, failed: Result | None, was_sound: bool, may_go_back: bool
) -> Judgement:
    """Decide what becomes of a node. `failed` is its attempt, where this run was the way back from that.

    One that `was_sound` before its drain and has not been changed is resumed without a proof.
    """
    verdict = entry.of_host(run.agenda, hindrance or results.outcome(run, is_active=True))
    why = "" if was_sound and (hindrance or not run.agenda.due) else reason(verdict)
    if failed:
        return Judgement(after_rollback(failed, verdict), why and reason(failed), None)
    return Judgement(verdict, why, run.agenda.way_back if verdict.status == Status.BROKEN and may_go_back else None)


def failing(entries: dict[str, Result]) -> dict[str, str]:
    """Say of each host that fails the run what it is. So does one that is left drained, or that stopped the rollout."""
    was_stopped = any(one.cause == Cause.ROLLOUT_STOPPED for verdict in entries.values() for one in verdict.findings)
    described = {}
    for name, verdict in entries.items():
        status = verdict.status
        if status in FAILING:
            described[name] = str(status)
        elif verdict.drained:
            described[name] = f"{status}, and stays drained"
        elif was_stopped and verdict.steps and status in (Status.REBOOT_NEEDED, Status.UNPROVEN):
            described[name] = f"{status}, which stopped the rollout"
    return described
