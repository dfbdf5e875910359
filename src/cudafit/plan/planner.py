"""The plan: a pure function of the request, the survey, the ledger, the matrix and the sources' indexes."""

from typing import Dict, List, NamedTuple

from ..fit import driver, systems
from ..fit.outline import Outline
from ..fit.projects import Resolving
from ..model import codec
from ..model.codec import Json, Rest, omitting
from ..model.findings import Fault
from ..model.host import Survey
from ..model.ledger import Ledger
from ..model.matrix import Matrix
from ..model.plan import Download, Plan
from ..model.request import Request
from ..model.words import Cause
from ..packages import managers
from ..planning.draft import Cost, Draft
from ..planning.index import Index
from ..state import resume
from ..steps import access
from ..steps import registry as components
from ..steps.base import Stage
from . import document, fetches, places, removal, sparing

REMOVAL = "removal"  # the step that comes after the proof, and belongs to no component


class RemovalWork(NamedTuple):
    """For roles/removal, which plans again once the proof is known."""

    keep: List[str]  # stacks
    thorough: bool
    containers: bool
    health: bool
    drop: List[str] = []  # the records of other components
    rest: Rest = omitting("drop")


def new_draft(request: Request, survey: Survey, ledger: Ledger, matrix: Matrix, index: Index) -> Draft:
    """Begin a plan for a host that is under its base system's name."""
    return Draft(
        request, survey, ledger, matrix, index, managers.of(survey.host).origin(request, survey, ledger, matrix)
    )


def plan_stages(draft: Draft, outline: Outline, *stages: Stage) -> None:
    """Let each component of these stages plan, and tell it whether an earlier run had begun its step."""
    for component in components.in_planning_order():
        if component.stage in stages:
            component.plan(draft, outline, draft.before.was_interrupted(component.name))


def _choose_what_is_pruned(draft: Draft) -> None:
    # Whether the proof passes is asked again before anything goes.
    can_be_proven = draft.request.verify != "never" and not draft.deferred
    spared = sparing.spare(draft.ledger, draft.requested_stacks, draft.present.stack_use, can_be_proven)
    draft.findings += spared.findings
    staying = [stack.name for stack in spared.stacks]
    draft.pruned_stacks = [stack.name for stack in draft.ledger.stacks if stack.name not in staying]
    draft.pruned_records = [one.name for one in components.ALL if not one.is_asked_for(draft.request)]


def _add_removal(draft: Draft) -> None:
    prune, kept = draft.request.prune, draft.kept()
    going = removal.plan(draft.ledger, kept, draft.host, draft.present, thorough=prune)
    if not (removal.items(going) or draft.ledger.retired or going.stacks):
        return
    dropped = [name for name in draft.ledger.components if name not in kept.components]
    work = RemovalWork([stack.name for stack in kept.stacks], prune, bool(kept.containers), bool(kept.health), dropped)
    reason = "cudafit_prune is true" if prune else "it is no longer asked for"
    draft.add_step(REMOVAL, "", removal.items(going), reason, Cost(), work)
    draft.findings += [*removal.left_behind(going), *sparing.saved_work(draft.ledger, going, draft.present.stack_use)]


def work_of(draft: Draft) -> Dict[str, Json]:
    """Make each role's variables. Several steps of one component hold lists alone, which are joined."""
    work: Dict[str, Json] = {}
    for step in draft.steps:
        variables = work.setdefault(step.shown.component, {})
        for name, value in {**codec.dump(step.work), "summary": [step.shown.summary]}.items():
            variables[name] = variables[name] + value if name in variables else value
    for variables in work.values():
        variables["access"] = codec.dump(access.of(draft.request, draft.host))
    for component in components.ALL:
        if component.name in work:
            component.finish_work(draft, work)
    return work


def _finished(draft: Draft, outline: Outline, stored: Ledger) -> Plan:
    made = document.without_steps(draft.request, draft.host, draft.matrix, outline)
    if draft.ledger.driver and draft.has_step("driver"):
        coming = draft.ledger.driver
        made = made._replace(driver=made.driver._replace(version=coming.version, module=coming.module))
    order = [*components.names(), REMOVAL]
    disturbing = [component.name for component in components.ALL if component.disturbs_jobs]
    work, ahead = work_of(draft), fetches.of(draft)
    for fetch in ahead:
        work[fetch.component]["is_fetched_ahead"] = True
    return made._replace(
        steps=sorted((step.shown for step in draft.steps), key=lambda step: order.index(step.component)),
        findings=made.findings + draft.findings,
        deferred=draft.deferred,
        downloads=[Download(change.url, change.sha256) for change in draft.changes.values() if change.url],
        work=work,
        fetches=ahead,
        verify=draft.requested_stacks,
        disturbs=draft.has_step(*disturbing, REMOVAL),
        ledger=draft.ledger if draft.steps or draft.ledger != stored else None,
    )


def plan(request: Request, survey: Survey, ledger: Ledger, matrix: Matrix, index: Index) -> Plan:
    """Work out the steps that are due, or raise with the reason why the request cannot work on this host."""
    host = systems.with_base_system(request, survey.host, matrix)
    resolving = Resolving(index, survey.surroundings)
    outline = document.checked_outline(request, host, survey.surroundings.environments, ledger, matrix, resolving)
    driver.check_present(request, host, outline.driver.need)
    if ledger.stacks and ledger.prefix != request.prefix:
        evidence = f"This host has its stacks under {ledger.prefix}, and cudafit_prefix is {request.prefix}."
        raise Fault(Cause.BAD_REQUEST, evidence, f"Set cudafit_prefix to {ledger.prefix}, or uninstall first.")

    draft = new_draft(request, survey._replace(host=host), resume.without_missing_driver(ledger, host), matrix, index)
    plan_stages(draft, outline, Stage.DRIVER, Stage.STACKS)
    if "driver" in request.parts:
        plan_stages(draft, outline, Stage.HOST)
    if request.prune:
        _choose_what_is_pruned(draft)
    plan_stages(draft, outline, Stage.AFTER_PRUNE, Stage.SOURCES)
    _add_removal(draft)
    places.check(draft)
    if draft.steps and request.scope == "system":
        begun = [step.shown.component for step in draft.steps]
        unfinished = resume.begun(ledger, draft.ledger, host, draft.present.cuda_link, begun)
        draft.ledger = draft.ledger._replace(unfinished=unfinished)
    return _finished(draft, outline, ledger)
