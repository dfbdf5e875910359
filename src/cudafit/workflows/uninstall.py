"""Surveying a host, and planning what an uninstall or a prune removes."""

import os
from typing import Optional, Sequence

from ..model.codec import Json
from ..model.findings import PROVEN, Fault, warning
from ..model.host import StackUse
from ..model.request import Request
from ..packages.apt import sandbox as apt_sandbox
from ..packages.dnf import index as dnf_index
from ..plan import removal, sparing, uninstall
from ..state import backups, lease, ledger_store, resume
from ..steps import access
from ..survey import accounts, stack_users
from ..survey import host as survey
from ..system import files, os_release, paths


def _check_nothing_else_goes(going: Sequence[str]) -> None:
    simulate = dnf_index.simulate_removal if os_release.uses_rpm() else apt_sandbox.simulate_purge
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
    ledger = ledger_store.load(state.ledger)
    host = survey.machine(Request(user="root"))._replace(
        operator=accounts.logged_in() if local else "",
        stack_use=stack_users.survey(ledger) if thorough else StackUse(),
        cuda_link=survey.cuda_link(),
        manager="dnf" if os_release.uses_rpm() else "apt",
        docker_runs=bool(ledger["containers"]) and survey.docker_runs(),
        files={path: files.read(path) for path in [*ledger["edits"], paths.HEALTH_TIMER] if os.path.exists(path)},
    )
    ledger, based_on = resume.without_missing_driver(ledger, host), files.digest(ledger)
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
    if state.shared and keep is None and ledger == ledger_store.empty():
        fix = "If the stacks are somewhere else, name that in cudafit_prefix."
        plan["findings"].append(warning("bad-request", f"cudafit has nothing under {request.prefix}.", fix))
    work = plan["removal"]
    _check_nothing_else_goes(work["purge"] + work["remove"])
    plan["access"] = access.of(Request(lock_timeout=request.lock_timeout), host)
    holder = None if state.shared else lease.holder()
    due = bool(removal.items(work) or work["stacks"] or work["records"] or ledger["unfinished"] or holder) or (
        ledger != ledger_store.empty() and not (ledger["driver"] or ledger["containers"] or ledger["fabric"])
    )
    edited = backups.warnings(ledger, state) if due else []
    plan["findings"] += edited
    intent = {**ledger, "unfinished": None if state.shared else resume.begun(ledger, ledger, host, ["removal"])}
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
