"""Each stack in turn: its toolkit, its cuDNN, its environment, and the links and hook that tie them together."""

from typing import List, NamedTuple, Optional, Sequence

from ..fit.outline import Outline
from ..fit.releases import Wanted
from ..fit.requirement import project_name
from ..model.findings import Fault, warning
from ..model.ledger import Ledger
from ..model.matrix import Build
from ..model.plan import Size
from ..model.stack import Stack, StackEnvironment
from ..model.words import Cause
from ..planning.draft import Cost, Draft
from ..stack import activation
from ..system import paths
from . import cudnn, stack_record, toolkit
from .base import Claims, Component, Stage

# Rounded up from TensorFlow 2.16.1: its other wheels with ipykernel, uv and the bytecode, and a conda-forge Python.
_DEPENDENCIES = Size(download=130_000_000, disk=650_000_000)
_CONDA_PYTHON = Size(download=60_000_000, disk=300_000_000)


class FrameworkWork(NamedTuple):
    stacks: List[Stack]


def _environment_cost(
    draft: Draft, build: Build, environment: StackEnvironment, old: Optional[StackEnvironment]
) -> Cost:
    """Also checks that the sources answer, since nothing may change before that is known."""
    for project in map(project_name, environment.requirements):
        if not draft.index.has_project(project):
            evidence = f"{draft.request.index_url} has no package named {project}."
            raise Fault(Cause.BAD_REQUEST, evidence, "Check cudafit_packages and cudafit_index_url.")
    if old and old.python == environment.python and draft.has(old.path):
        return Cost()
    sizes = [Size(build.download, build.disk), _DEPENDENCIES]
    if environment.python.source == "conda":
        draft.index.reach_conda()
        sizes.append(_CONDA_PYTHON)
    return Cost(sum(size.download for size in sizes), prefix=sum(size.disk for size in sizes))


def _why_mended(draft: Draft, environment: StackEnvironment, old: Optional[StackEnvironment]) -> str:
    """Say what is wrong with an environment that was finished once. Raises where no account can mend it."""
    owner = environment.owner
    if owner in draft.drift.gone_accounts:
        evidence = f"{environment.path} has to be changed, and belongs to {owner}, whose account is gone."
        raise Fault(Cause.BAD_REQUEST, evidence, "Name the account that is to take it over in cudafit_user.")
    if old and old.owner != owner:
        return f"{old.owner}'s account is gone, so {owner} takes the environment over"
    if old and draft.drift.finished.get(environment.path):
        return "; ".join(draft.drift.environment_faults.get(environment.path, [])[:6])
    return ""


def _why_built(draft: Draft, stack: Stack) -> str:
    python = stack.environment.python
    reason = f"an environment of its own, with Python {python.version} from "
    reason += "the host" if python.source == "host" else "conda-forge"
    if python.version not in draft.surroundings.pythons:
        reason += ", as the host has none that fits"
    if stack.toolkit.bundled:
        reason += f"; it brings its own CUDA {stack.cuda} and cuDNN"
    return reason


def _add_step(draft: Draft, stack: Stack, build: Build, old: Optional[Stack]) -> None:
    environment, old_environment = stack.environment, old.environment if old else None
    for path in draft.drift.in_the_way.get(stack.name, []):
        place = paths.rescued(draft.request.prefix, stack)
        evidence = f"{path} lies where a link of cudafit's belongs. It moves to {place}."
        draft.warn(warning(Cause.FILE_EDITED, evidence, "Keep your own libraries in a directory of your own."))
    work = FrameworkWork([stack])
    if environment.ours and (environment != old_environment or not draft.has(environment.path)):
        reason = _why_mended(draft, environment, old_environment) or _why_built(draft, stack)
        cost = _environment_cost(draft, build, environment, old_environment)
        names = sorted(environment.requirements, key=lambda line: line != stack.requirement)
        draft.add_step(Framework.name, "wheels", names, reason, cost, work)
        return
    is_unchanged = old is not None and stack.is_fitted_like(old) and not draft.has_step("toolkit", "cudnn")
    is_intact = draft.has(stack.home) and (not stack.hook or draft.has(stack.hook.path))
    if not (is_unchanged and is_intact):
        reason = f"so that {stack.framework} finds its own libraries"
        draft.add_step(Framework.name, "", [f"links in {stack.home}"], reason, Cost(), work)


def add_stacks(draft: Draft, wanted_stacks: Sequence[Wanted]) -> None:
    """Plan the requested stacks. They come first in the ledger, and the others stay behind them."""
    others = {stack.name: stack for stack in draft.before.stacks}
    for wanted in wanted_stacks:
        old = others.pop(wanted.name, None)
        stack = stack_record.describe(draft, wanted, old)
        if not wanted.needs.of.bundled:
            stack = toolkit.add(draft, stack, wanted.needs, old.toolkit if old else None)
            stack = cudnn.add(draft, stack, wanted.needs, old.cudnn if old else None)
        _add_step(draft, stack, wanted.needs.build, old)
        for tree in paths.stack_trees(draft.request.prefix, stack):
            draft.claim_tree(tree)
        for path, text in activation.texts(stack).items():
            draft.note_written(path, text)
        draft.requested_stacks.append(stack)
        draft.ledger = draft.ledger._replace(stacks=[*draft.requested_stacks, *others.values()])


def _installed(draft: Draft, wanted_stacks: Sequence[Wanted]) -> List[Stack]:
    """List the stacks to prove, in a run that is to install none."""
    recorded = {stack.name: stack for stack in draft.before.stacks}
    missing = [wanted.name for wanted in wanted_stacks if wanted.name not in recorded]
    if missing and draft.request.verify != "never":
        evidence = f"{missing[0]} cannot be proven, as it is not installed."
        raise Fault(Cause.BAD_REQUEST, evidence, "Add the part or tag stacks.")
    return [recorded[wanted.name] for wanted in wanted_stacks if wanted.name in recorded]


class Framework(Component):
    name = "framework"
    stage = Stage.STACKS

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        if "stacks" in draft.request.parts:
            add_stacks(draft, outline.stacks)
        else:
            draft.requested_stacks = _installed(draft, outline.stacks)

    def claims(self, kept: Ledger) -> Claims:
        return Claims(trees=[tree for stack in kept.stacks for tree in paths.stack_trees(kept.root, stack)])
