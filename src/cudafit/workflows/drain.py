"""A node's side of a rolling upgrade. The reason of a drain tells cudafit's from the admin's, which is never lifted."""

import time
from typing import List, NamedTuple, Optional, Union

from ..model.findings import Fault, warning
from ..model.report import Result
from ..model.request import Request
from ..model.words import Cause, Status
from ..state import ledger_store
from ..survey import gpu_users
from ..system import schedulers
from ..system.schedulers import Scheduler

OURS = "cudafit: "
_PATIENCE = 50  # seconds in one call, so that ssh never sits silent for long


class Looked(NamedTuple):
    outcome: Optional[Result]  # why the node may not be changed
    waiting: bool = False  # it is to be asked again


class Drained(NamedTuple):
    changed: bool
    deadline: float
    was_sound: bool


class Released(NamedTuple):
    changed: bool
    note: str
    drained: bool = False
    entry: Optional[Result] = None


class Failed(NamedTuple):
    outcome: Result
    entry: Optional[Result]


def _busy(scheduler: Scheduler) -> List[str]:
    return scheduler.jobs() or list(gpu_users.survey().jobs)


def _deferral(evidence: str, fix: str) -> Result:
    return Result(Status.DEFERRED, [warning(Cause.GPU_BUSY, evidence, fix)])


def look(request: Request) -> Looked:
    """See that the scheduler answers, before any node is touched. Without one, a GPU in use defers the node."""
    scheduler = schedulers.of(request)
    scheduler.reason()
    users = gpu_users.survey().jobs if scheduler.name == "none" else []
    evidence = f"The GPU is in use by {', '.join(users)}, and no scheduler can drain this host."
    return Looked(_deferral(evidence, "Run again when it is idle.") if users else None)


def drain(request: Request) -> Drained:
    """Drain the node, unless the admin has."""
    scheduler = schedulers.of(request)
    before = scheduler.reason()
    if before in (None, OURS + "upgrade"):  # again, in case a run was ended in the middle of it
        scheduler.drain(OURS + "upgrade")
    patience = request.drain_timeout if scheduler.name != "none" else 0
    changed = before is None and scheduler.name != "none"
    # One that an earlier upgrade left half changed, or drained with a cause, stays drained unless it is proven.
    was_sound = before is None or (before == OURS + "upgrade" and not ledger_store.load().unfinished)
    return Drained(changed, time.time() + patience, was_sound)


def wait(request: Request, deadline: float) -> Looked:
    """Wait a while for the node's jobs to end."""
    scheduler, pause = schedulers.of(request), min(deadline, time.time() + _PATIENCE)
    busy = _busy(scheduler)
    while busy and time.time() < pause:
        time.sleep(2)
        busy = _busy(scheduler)
    evidence = f"The node is still in use by {', '.join(busy)}."
    outcome = _deferral(evidence, "Run again later, or raise cudafit_drain_timeout.") if busy else None
    return Looked(outcome, waiting=bool(busy) and time.time() < deadline)


def release(request: Request, reason: str) -> Released:
    """Resume the node; or, given a reason, keep it drained with that."""
    scheduler = schedulers.of(request)
    now = scheduler.reason()
    if now is not None and not now.startswith(OURS):
        return Released(False, f"It stays drained, as the admin left it: {now or 'no reason is given'}.")
    if now is None or scheduler.name == "none":
        return Released(False, "")
    if not reason:
        scheduler.resume()
        return Released(True, "It is back in service.")
    if now != OURS + reason:
        scheduler.drain(OURS + reason)
    return Released(now != OURS + reason, f"It stays drained: {OURS}{reason}.", drained=True)


def serve(
    request: Request, state: str, deadline: float, reason: str, entry: Optional[Result]
) -> Union[Looked, Drained, Released, Failed]:
    """Bring the node to a state. A scheduler's failure becomes its outcome. In the user scope no node is drained."""
    request = request._replace(scheduler="none", drain_command="") if request.scope == "user" else request
    try:
        if state == "released":
            done = release(request, reason)
            if not entry:
                return done
            notes = [*(entry.notes or []), *filter(None, [done.note])]
            return done._replace(entry=entry._replace(notes=notes, drained=done.drained))
        if state == "idle":
            return wait(request, deadline)
        return drain(request) if state == "drained" else look(request)
    except Fault as fault:
        broken = entry and entry._replace(status=Status.BROKEN, findings=[fault.finding(), *entry.findings])
        return Failed(Result(Status.REFUSED, [fault.finding()]), broken)
