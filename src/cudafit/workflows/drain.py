"""A node's side of a rolling upgrade. The reason of a drain tells cudafit's from the admin's, which is never lifted."""

import time
from typing import List, Optional

from ..model.codec import Json
from ..model.findings import Fault, warning
from ..model.request import Request
from ..state import ledger_store
from ..survey import gpu_users
from ..system import schedulers
from ..system.schedulers import Scheduler

OURS = "cudafit: "
_PATIENCE = 50  # seconds in one call, so that ssh never sits silent for long


def _busy(scheduler: Scheduler) -> List[str]:
    return scheduler.jobs() or list(gpu_users.survey().jobs)


def _deferral(evidence: str, fix: str) -> Json:
    return {"status": "deferred", "findings": [warning("gpu-busy", evidence, fix)]}


def look(request: Request) -> Json:
    """Before any node is touched: whether the scheduler answers. Without one, a GPU in use defers the node."""
    scheduler = schedulers.of(request)
    scheduler.reason()
    users = gpu_users.survey().jobs if scheduler.name == "none" else []
    evidence = f"The GPU is in use by {', '.join(users)}, and no scheduler can drain this host."
    return {"outcome": _deferral(evidence, "Run again when it is idle.") if users else None}


def drain(request: Request) -> Json:
    scheduler = schedulers.of(request)
    before = scheduler.reason()
    if before in (None, OURS + "upgrade"):  # again, in case a run was ended in the middle of it
        scheduler.drain(OURS + "upgrade")
    patience = request.drain_timeout if scheduler.name != "none" else 0
    changed = before is None and scheduler.name != "none"
    # One that an earlier upgrade left half changed, or drained with a cause, stays drained unless it is proven.
    was_sound = before is None or (before == OURS + "upgrade" and not ledger_store.load()["unfinished"])
    return {"changed": changed, "deadline": time.time() + patience, "was_sound": was_sound}


def wait(request: Request, deadline: float) -> Json:
    """`outcome` is None once the node is idle, and `waiting` says whether to ask again."""
    scheduler, pause = schedulers.of(request), min(deadline, time.time() + _PATIENCE)
    busy = _busy(scheduler)
    while busy and time.time() < pause:
        time.sleep(2)
        busy = _busy(scheduler)
    evidence = f"The node is still in use by {', '.join(busy)}."
    outcome = _deferral(evidence, "Run again later, or raise cudafit_drain_timeout.") if busy else None
    return {"waiting": bool(busy) and time.time() < deadline, "outcome": outcome}


def release(request: Request, reason: str) -> Json:
    """Resume the node; or, given a reason, keep it drained with that."""
    scheduler = schedulers.of(request)
    now = scheduler.reason()
    if now is not None and not now.startswith(OURS):
        return {"changed": False, "note": f"It stays drained, as the admin left it: {now or 'no reason is given'}."}
    if now is None or scheduler.name == "none":
        return {"changed": False, "note": ""}
    if not reason:
        scheduler.resume()
        return {"changed": True, "note": "It is back in service."}
    if now != OURS + reason:
        scheduler.drain(OURS + reason)
    return {"changed": now != OURS + reason, "note": f"It stays drained: {OURS}{reason}.", "drained": True}


def serve(request: Request, state: str, deadline: float, reason: str, entry: Optional[Json]) -> Json:
    """A scheduler's failure becomes the node's outcome. In the user scope no node is cudafit's to drain."""
    request = request._replace(scheduler="none", drain_command="") if request.scope == "user" else request
    try:
        if state == "released":
            done = release(request, reason)
            notes = [*(entry or {}).get("notes", []), *filter(None, [done["note"]])]
            return {**done, "entry": {**(entry or {}), "notes": notes, "drained": done.get("drained", False)}}
        return wait(request, deadline) if state == "idle" else drain(request) if state == "drained" else look(request)
    except Fault as fault:
        broken = {**entry, "status": "broken", "findings": [fault.finding(), *entry["findings"]]} if entry else None
        return {"outcome": {"status": "refused", "findings": [fault.finding()]}, "entry": broken}
