"""The CUDA toolkit of a stack, from the first source that has one that fits."""

from typing import Dict, List, Optional

from .. import frameworks
from ..fit.needs import Needs
from ..fit.outline import Outline
from ..model import codec, versions
from ..model.codec import Json
from ..model.findings import Fault
from ..model.ledger import Ledger
from ..model.matrix import Matrix
from ..model.stack import Part, Stack
from ..model.words import Cause
from ..planning.draft import Cost, Draft, Lacking
from ..sources import registry as sources
from ..state import resume
from ..system import paths
from . import libraries
from .base import Claims, Component, Stage


def _sources_for_new(draft: Draft) -> List[str]:
    if draft.repairing:
        return list(sources.LAST_RESORTS)
    named = sources.ALL[sources.AUTO if draft.request.source == "auto" else draft.request.source]
    first = [] if named.installs_packages and not draft.host.manager else [named.name, *named.fallbacks]
    return first + [name for name in sources.LAST_RESORTS if name not in first]


def _is_of_the_kind(draft: Draft, old: Part) -> bool:
    return draft.repairing or old.kind in ("", draft.request.toolkit) or not sources.of(old).installs_packages


def _way_out(needs: Needs, matrix: Matrix) -> str:
    if needs.build.cuda not in matrix.cuda.exact:
        return "Choose another cudafit_source."
    releases = matrix.releases["tensorflow"].items()
    later = [version for version, builds in releases if versions.within(builds[0].cuda, needs.toolkit_below)]
    nearest = f"tensorflow=={versions.oldest(*later)}"
    return f"No later toolkit can stand in for that one. The nearest request that works here is {nearest}."


def add(draft: Draft, stack: Stack, needs: Needs, old: Optional[Part]) -> Stack:
    """Return the stack with its toolkit, and add the step that installs that."""
    why = f"{needs.framework} was built with CUDA {needs.build.cuda}"
    if needs.of is frameworks.CUDA:
        why = f"CUDA {needs.version} is asked for"
    elif not needs.of.names_its_cuda:
        why = f"{needs.framework} needs CUDA {needs.cuda_major}"
    if needs.toolkit_least != needs.build.cuda:
        why += f", and its GPUs need {needs.toolkit_least}"

    def schedule(part: Part, passed: str) -> Stack:
        part = part._replace(asked=part.asked or libraries.asked_source(draft), kind=part.kind or draft.request.toolkit)
        return libraries.schedule(draft, Toolkit.name, part, stack._replace(toolkit=part), passed + why)

    def attempt(source: str, passed: str) -> Stack:
        return schedule(sources.ALL[source].toolkit(draft, needs), passed)

    try:
        if not (old and libraries.is_still_chosen(draft, old) and needs.admits_toolkit(old.version)):
            return draft.first_of(_sources_for_new(draft), draft.request.source, attempt)
        if _is_of_the_kind(draft, old):
            return schedule(old, libraries.RESTORED)
        return draft.first_of([old.source, *sources.of(old).fallbacks], draft.request.source, attempt)
    except Lacking as lack:
        evidence = f"No source has a toolkit for {needs.framework}: {lack}."
        raise Fault(Cause.NO_SOURCE, evidence, _way_out(needs, draft.matrix)) from None


class Toolkit(Component):
    """The framework's component calls `add` for each stack. This one looks after /usr/local/cuda."""

    name = "toolkit"
    stage = Stage.AFTER_PRUNE

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        link = resume.cuda_link(draft.before, draft.present)
        moves_link = any((step.shown.component, step.shown.source) == (self.name, "nvidia") for step in draft.steps)
        if moves_link and link:
            draft.ledger = draft.ledger._replace(cuda_link=draft.before.cuda_link or link)
        if interrupted and link and link != draft.present.cuda_link:
            draft.add_step(self.name, "", [paths.CUDA_LINK], resume.REASON, Cost(), libraries.LibrariesWork([], [], []))

    def claims(self, kept: Ledger) -> Claims:
        return Claims([name for stack in kept.stacks for part in stack.parts for name in part.packages])

    def finish_work(self, draft: Draft, work: Dict[str, Json]) -> None:
        own = work[self.name]
        own["cuda_link"] = codec.dump(resume.cuda_link(draft.before, draft.present))
        if "cudnn" in work:  # one transaction, as it was simulated, which spares apt a start
            own["packages"] += work["cudnn"]["packages"]
            work["cudnn"]["packages"] = []
