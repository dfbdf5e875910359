"""The read-only questions that the modules and the command line ask of a host: survey it, then plan."""

import contextlib
import os
import time
from typing import Optional, Sequence, Tuple

from . import architectures, files, lease, paths, saved, scope, settled, watch
from . import ledger as ledgers
from .diagnose import verdict
from .findings import PROVEN, Fault, Json, warning
from .index import apt, dnf_index
from .index.live import LiveIndex
from .index.session import Session
from .plan import access, planner, removal, repository, resume, sparing, systems, uninstall, way_back
from .probe import proof
from .request import Request
from .survey import accounts, stack_users, system
from .survey import host as survey
from .survey.host import Host


def surveyed(request: Request, matrix: Json) -> Tuple[Host, Json]:
    """The host and its ledger. A system that is not served is refused before its packages are read."""
    bare = Host(system.name(), architectures.own(), system.glibc(), bases=system.bases(), vendor=system.vendor())
    systems.settle(request, bare, matrix)
    path = paths.state(request).ledger
    while True:
        ledger = ledgers.load(path)
        host = survey.survey(request, ledger)
        # Else another node has begun meanwhile, and its directories would pass for a stranger's.
        if ledgers.load(path) == ledger:
            return systems.settle(request, host, matrix), ledger


def install_plan(
    request: Request, matrix: Json, local_repo: Optional[Json] = None, key: str = "", local: bool = False
) -> Json:
    """The plan for this host. Where no step is due and no probe is needed, `result` holds the outcome.

    With a `key`, such an answer is kept for settled.py, unless the host changed while it was being made.
    `local` says that cudafit is run on this very machine.
    """
    request, began = scope.settle(request), time.time()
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
    plan["findings"] += saved.warnings(plan["ledger"], paths.state(request)) if plan["ledger"] else []
    answer = {
        **plan,
        "due": due,
        "result": result,
        "diff": diff,
        "way_back": way_back.of(host, ledger, plan),
        "request": request._asdict(),
        "based_on": files.digest(ledger),
        "lease": holder,
    }
    # No file changes when the last job of a stack that is to be pruned ends.
    waits_for_jobs = any(found["cause"] == sparing.KEPT for found in plan["findings"])
    if key and not due and result and result["status"] in PROVEN and request.scope == "system" and not waits_for_jobs:
        _keep(answer, key, watch.watched(request, host, ledger, plan["verify"]), began)
    return answer


def _keep(answer: Json, key: str, watched: settled.Watched, began: float) -> None:
    state = settled.state(key, watched)
    on_disk = [path for path in watched.matches() + watched.paths if not path.startswith(("/proc", "/sys", "/dev"))]
    if all(os.stat(path).st_ctime < began for path in on_disk if os.path.exists(path)):
        # The request may hold commands that are not for every user to read.
        brief = {name: value for name, value in answer.items() if name not in ("request", "diff")}
        files.write_json(paths.SETTLED, {"state": state, "watched": watched._asdict(), "answer": brief})


def _check_nothing_else_goes(going: Sequence[str]) -> None:
    simulate = dnf_index.simulate_removal if system.uses_rpm() else apt.simulate_purge
    others = sorted(set(simulate(going)) - set(going)) if going else []
    if others:
        evidence = f"Removing cudafit's packages would take {', '.join(others)} along, which cudafit did not install."
        raise Fault("apt-dependency-conflict", evidence, "Remove those first, or hold the packages that they need.")


def removal_plan(
    request: Request,
    keep: Optional[Sequence[str]],
    thorough: bool,
    containers: bool = True,
    health: bool = True,
    status: Optional[str] = None,
    local: bool = False,
) -> Json:
    """What goes if only the stacks in `keep` stay; with None, what an uninstall removes.

    `status` is that of the proof of those stacks. `local` says that cudafit is run on this very machine.
    """
    state = paths.state(request)
    ledger = ledgers.load(state.ledger)
    host = survey.machine(Request(user="root"))._replace(
        operator=accounts.logged_in() if local else "",
        stack_use=stack_users.survey(ledger) if thorough else stack_users.StackUse(),
        cuda_link=survey.cuda_link(),
        manager="dnf" if system.uses_rpm() else "apt",
        docker_runs=bool(ledger["containers"]) and survey.docker_runs(),
        files={path: files.read(path) for path in [*ledger["edits"], paths.HEALTH_TIMER] if os.path.exists(path)},
    )
    ledger, based_on = resume.as_it_is(ledger, host), files.digest(ledger)
    if keep is None:
        plan = uninstall.plan(ledger, host, request)
    else:
        stacks = [stack for stack in ledger["stacks"] if stack["name"] in keep]
        spared = sparing.spare(ledger, stacks, host, proven=status in (None, *PROVEN))
        kept = {**ledger, "stacks": spared.stacks, "containers": ledger["containers"] if containers else None}
        kept["health"] = ledger["health"] if health else None
        work = removal.plan(ledger, kept, host, thorough)
        findings = [*spared.findings, *removal.left_behind(work), *sparing.saved_work(ledger, work, host)]
        plan = {"removal": work, "findings": findings}
    if state.shared and keep is None and ledger == ledgers.empty():
        fix = "If the stacks are somewhere else, name that in cudafit_prefix."
        plan["findings"].append(warning("bad-request", f"cudafit has nothing under {request.prefix}.", fix))
    work = plan["removal"]
    _check_nothing_else_goes(work["purge"] + work["remove"])
    plan["access"] = access.of(Request(lock_timeout=request.lock_timeout), host)
    holder = None if state.shared else lease.holder()
    due = bool(removal.items(work) or work["stacks"] or work["records"] or ledger["unfinished"] or holder) or (
        ledger != ledgers.empty() and not (ledger["driver"] or ledger["containers"] or ledger["fabric"])
    )
    edited = saved.warnings(ledger, state) if due else []
    plan["findings"] += edited
    intent = {**ledger, "unfinished": None if state.shared else resume.record(ledger, ledger, host, ["removal"])}
    return {
        **plan,
        "ledger": intent if edited or work["purge"] or work["remove"] or ledger["unfinished"] else None,
        "gpus": [],
        "stacks": [],
        "steps": removal.steps(work),
        "due": due,
        "based_on": based_on,
        "lease": holder,
    }
