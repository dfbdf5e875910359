"""Which of a plan's downloads are fetched ahead, while earlier steps install and DKMS builds."""

from collections import Counter
from typing import Dict, List

from ..model.plan import DebFile, Fetch
from ..planning.draft import Draft, DueStep
from ..steps import registry as components
from ..steps.cudnn import Cudnn
from ..steps.framework import FrameworkWork
from ..steps.libraries import LibrariesWork
from ..steps.repository import Repository
from ..steps.toolkit import Toolkit

# Fewer bytes than this arrive before a task that waits for them has started.
_WORTH_A_TASK = 5_000_000


def _installer_of_packages(step: DueStep, draft: Draft) -> str:
    """Name the component whose role installs a step's packages. cuDNN's join the toolkit's transaction."""
    if step.shown.component == Cudnn.name and draft.has_step(Toolkit.name):
        return Toolkit.name
    return step.shown.component


def _add(step: DueStep, draft: Draft, fetches: Dict[str, Fetch]) -> None:
    # A package with no `file` is left to its step: dnf's, and those of a cudnn-local-repo file.
    debs = [DebFile(change.url, change.sha256, change.file) for change in step.packages if change.file]
    fetches[_installer_of_packages(step, draft)].packages.extend(debs)
    own = fetches[step.shown.component]
    if isinstance(step.work, LibrariesWork):
        own.wheels.extend(step.work.wheels)
        own.conda.extend(step.work.conda)
    if isinstance(step.work, FrameworkWork):
        own.environments.extend(step.work.stacks)


def of(draft: Draft) -> List[Fetch]:
    """List the fetches of a plan, in the order of its steps."""
    if draft.request.scope == "user":  # nodes that share a prefix take turns instead, so that one of them downloads
        return []
    fetches = {name: Fetch(name, [], [], [], []) for name in components.names()}
    sizes: Dict[str, int] = Counter()
    for step in draft.steps:
        if step.cost.download and step.shown.component != Repository.name:
            _add(step, draft, fetches)
            sizes[_installer_of_packages(step, draft)] += step.cost.package_cache
            sizes[step.shown.component] += step.cost.download - step.cost.package_cache
    due = [fetch for name, fetch in fetches.items() if sizes[name] >= _WORTH_A_TASK]
    if any(fetch.packages for fetch in due) and draft.has_step(Repository.name):
        # The repository's own fetch is empty. It starts the others, so packages arrive while the sources are set up.
        return [fetches[Repository.name], *due]
    return due if len(due) > 1 else []  # one step alone gains no time
