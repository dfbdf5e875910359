"""The cuDNN of a stack, from the first source that has one that fits."""

from typing import List, Optional

from ..fit.needs import Needs
from ..fit.outline import Outline
from ..model.findings import Fault
from ..model.ledger import Ledger
from ..model.stack import Part, Stack
from ..model.words import Cause
from ..planning.draft import Draft, Lacking
from ..sources import cudnn_packages, local_repo
from ..sources import registry as sources
from . import libraries
from .base import Claims, Component, Stage


def _stays(draft: Draft, needs: Needs, old: Part, in_local_repo: bool) -> bool:
    if not (libraries.is_still_chosen(draft, old) and needs.admits_cudnn(old.version)):
        return False
    installed = draft.host.packages
    # A package that is gone or has moved is chosen anew, since its source may no longer have that version.
    unchanged = all(name in installed and installed[name].version == at for name, at in old.packages.items())
    return unchanged and (bool(old.packages) or not in_local_repo or cudnn_packages.name(needs) in installed)


def _sources_for_new(toolkit: Part, in_local_repo: bool) -> List[str]:
    first = []
    if in_local_repo:
        first = [local_repo.LocalRepo.name]
    elif sources.of(toolkit).has_cudnn:
        first = [toolkit.source]
    return first + [name for name in sources.LAST_RESORTS if name not in first]


def add(draft: Draft, stack: Stack, needs: Needs, old: Optional[Part]) -> Stack:
    """Return the stack with its cuDNN, and add the step that installs that."""
    toolkit, of_toolkit = stack.toolkit, sources.of(stack.toolkit)

    def schedule(part: Part, passed: str) -> Stack:
        part = part._replace(asked=part.asked or libraries.asked_source(draft))
        reason = f"{passed}here {needs.framework} needs a cuDNN {needs.cudnn_range}"
        return libraries.schedule(draft, Cudnn.name, part, stack._replace(cudnn=part), reason)

    def attempt(source: str, passed: str) -> Stack:
        if source == sources.LAST_RESORTS[0] and of_toolkit.installs_packages and not of_toolkit.has_cudnn:
            passed += f"{toolkit.source} has no cuDNN; "
        return schedule(sources.ALL[source].cudnn(draft, needs, toolkit), passed)

    try:
        in_local_repo = local_repo.serves(draft, needs)
        if old and _stays(draft, needs, old, in_local_repo):
            return schedule(old, libraries.RESTORED)
        return draft.first_of(_sources_for_new(toolkit, in_local_repo), draft.request.source, attempt)
    except Lacking as lack:
        fix = "Choose another cudafit_source, or supply cudafit_cudnn_local_repo."
        raise Fault(Cause.NO_SOURCE, f"No source has a cuDNN for {needs.framework}: {lack}.", fix) from None


class Cudnn(Component):
    name = "cudnn"
    stage = Stage.STACKS

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        """Check the user's cudnn-local-repo file. The framework's component then calls `add` for each stack."""
        if "stacks" in draft.request.parts:
            local_repo.check(draft, [wanted.needs for wanted in outline.stacks])

    def claims(self, kept: Ledger) -> Claims:
        return Claims([name for stack in kept.stacks for name in stack.cudnn.packages])
