"""The read-only questions that the modules and the command line ask of a host: survey it, then plan."""

import contextlib
import os
import time
from typing import Optional, Tuple

from ..diagnose import verdict
from ..fit import systems
from ..model import architectures
from ..model.codec import Json
from ..model.findings import PROVEN
from ..model.host import Host
from ..model.request import Request
from ..packages import repository
from ..packages.session import Session
from ..plan import planner, rollback, sparing
from ..probe import proof
from ..sources.live_index import LiveIndex
from ..state import backups, kept_plan, lease, ledger_store, scope
from ..survey import accounts
from ..survey import host as survey
from ..system import files, os_release, paths
from . import watch


def surveyed(request: Request, matrix: Json) -> Tuple[Host, Json]:
    """The host and its ledger. A system that is not served is refused before its packages are read."""
    bare = Host(
        os_release.name(), architectures.own(), os_release.glibc(), bases=os_release.bases(), vendor=os_release.vendor()
    )
    systems.with_base_system(request, bare, matrix)
    path = paths.state(request).ledger
    while True:
        ledger = ledger_store.load(path)
        host = survey.survey(request, ledger)
        # Else another node has begun meanwhile, and its directories would pass for a stranger's.
        if ledger_store.load(path) == ledger:
            return systems.with_base_system(request, host, matrix), ledger


def install_plan(
    request: Request, matrix: Json, local_repo: Optional[Json] = None, key: str = "", local: bool = False
) -> Json:
    """The plan for this host. Where no step is due and no probe is needed, `result` holds the outcome.

    With a `key`, such an answer is kept for settled.py, unless the host changed while it was being made.
    `local` says that cudafit is run on this very machine.
    """
    request, began = scope.effective_request(request), time.time()
    host, ledger = surveyed(request, matrix)
    host = host._replace(operator=accounts.logged_in() if local else "")
    with contextlib.closing(Session()) as session:
        index = LiveIndex(session, request, host, repository.origin(request, host, ledger, matrix), local_repo)
        plan = planner.plan(request, host, ledger, matrix, index)
    del plan["downloads"]  # which only a mirror needs
    result = None if plan["steps"] or plan["deferred"] else proof.reusable(request, host, plan["verify"])
    if request.verify == "never":
        status = "deferred" if plan["deferred"] else "unproven"
        result = {
            "status": status,
            "stacks": [verdict.outline(stack, status) for stack in plan["verify"]],
            "findings": [],
        }
    texts = [text for step in plan["work"].values() for text in step.get("first_files", []) + step.get("files", [])]
    diff = [
        {
            "before_header": text["path"],
            "after_header": text["path"],
            "before": host.files.get(text["path"], ""),
            "after": text["content"],
        }
        for text in texts
    ]
    holder = None if request.scope == "user" else lease.holder()
    due = bool(plan["ledger"] or ledger["unfinished"] or holder) or result is None
    plan["findings"] += backups.warnings(plan["ledger"], paths.state(request)) if plan["ledger"] else []
    answer = {
        **plan,
        "due": due,
        "result": result,
        "diff": diff,
        "way_back": rollback.rollback_request(host, ledger, plan),
        "request": request._asdict(),
        "based_on": files.digest(ledger),
        "lease": holder,
    }
    # No file changes when the last job of a stack that is to be pruned ends.
    waits_for_jobs = any(found["cause"] == sparing.KEPT for found in plan["findings"])
    if key and not due and result and result["status"] in PROVEN and request.scope == "system" and not waits_for_jobs:
        _keep(answer, key, watch.watched(request, host, ledger, plan["verify"]), began)
    return answer


def _keep(answer: Json, key: str, watched: kept_plan.Watched, began: float) -> None:
    state = kept_plan.state(key, watched)
    on_disk = [path for path in watched.matches() + watched.paths if not path.startswith(("/proc", "/sys", "/dev"))]
    if all(os.stat(path).st_ctime < began for path in on_disk if os.path.exists(path)):
        # The request may hold commands that are not for every user to read.
        brief = {name: value for name, value in answer.items() if name not in ("request", "diff")}
        files.write_json(paths.SETTLED, {"state": state, "watched": watched._asdict(), "answer": brief})
