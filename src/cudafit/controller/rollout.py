"""The decisions of a rolling upgrade: who goes when, when to stop, and what becomes of each node."""

import math
from typing import Dict, List, Optional, Sequence

from ..model.codec import Json
from ..model.findings import FAILING, PROVEN, warning
from ..model.request import Request


def _share(amount: str, total: int) -> float:
    return total * int(amount[:-1]) / 100 if amount.endswith("%") else int(amount)


def batches(changing: Sequence[bool], request: Request) -> List[int]:
    """The size of each batch of hosts, in order. Only those that change count, so a rerun has a real canary too."""
    most = max(math.floor(_share(request.batch_size, sum(changing))), 1)
    sizes: List[int] = []
    size = counted = 0
    for changes in changing:
        size, counted = size + 1, counted + changes
        if counted == (most if sizes else 1):
            sizes, size, counted = [*sizes, size], 0, 0
    return sizes + [size] * bool(size)


def _stopped(evidence: str, fix: str) -> Json:
    return {"status": "deferred", "findings": [warning("rollout-stopped", evidence, fix)]}


def stop(turns: Json, total: int, request: Request) -> Optional[Json]:
    """The outcome of those who still wait, if the rollout ends here. `turns` has the status of each node so far."""
    failed = [name for name, status in turns.items() if status in FAILING]
    for canary, status in list(turns.items())[:1]:
        if status not in PROVEN:
            fix = "See its findings. To start with another node, leave it out with --limit."
            return _stopped(f"The canary {canary} is {status}, so no other node was changed.", fix)
    # A node that waits for its reboot is out of service just as one that failed.
    failed += [name for name, status in turns.items() if status not in (*FAILING, *PROVEN, "deferred")]
    if len(failed) > _share(request.failure_budget, total):
        evidence = f"The upgrade failed on {', '.join(failed[:5])}, past the budget of {request.failure_budget}."
        return _stopped(evidence, "Remove their causes, or raise cudafit_failure_budget, and run again.")
    return None


def waiting() -> Json:
    """What stands in the report until a node's turn."""
    return _stopped("The rollout has not reached this node.", "If the run has ended, run it again.")


def reason(entry: Json) -> str:
    """Why a node stays drained, or nothing for one that was proven."""
    causes = [found["cause"] for found in entry["findings"] if found["severity"] == "error"]
    return "" if entry["status"] in PROVEN else ", ".join(dict.fromkeys(causes)) or entry["status"]


def after_rollback(failed: Json, back: Json) -> Json:
    """The entry of a node that failed, from that of its way back."""
    if back["status"] in PROVEN:
        return {**back, "status": "rolled-back", "steps": failed["steps"], "findings": failed["findings"]}
    why = " ".join(found["evidence"] for found in back["findings"][:1])
    told = warning("rollback-failed", f"Its previous versions are {back['status']}. {why}".strip(), "Mend it by hand.")
    return {**failed, "findings": [*failed["findings"], told]}


def failing(entries: Json) -> Dict[str, str]:
    """Say of each host that fails the run what it is. So does one that is left drained, or that stopped the rollout."""
    was_stopped = any(found["cause"] == "rollout-stopped" for entry in entries.values() for found in entry["findings"])
    described = {}
    for name, entry in entries.items():
        status = entry["status"]
        if status in FAILING:
            described[name] = status
        elif entry.get("drained"):
            described[name] = f"{status}, and stays drained"
        elif was_stopped and entry["steps"] and status in ("reboot-needed", "unproven"):
            described[name] = f"{status}, which stopped the rollout"
    return described
