"""The step that readies the package manager: the key, the source, and the pins or locks."""

from ..fit.outline import Outline
from ..model.ledger import Ledger
from ..packages import managers
from ..packages.repository import KEYRING_PACKAGE
from ..planning.draft import Draft
from ..system import paths
from .base import Claims, Component, Stage, Staying, Uninstalling


class Repository(Component):
    name = "repository"
    stage = Stage.SOURCES
    disturbs_jobs = False

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        managers.of(draft.host).add_repository_step(draft)

    def claims(self, kept: Ledger) -> Claims:
        packages, texts = [], []
        if kept.repository or kept.driver or kept.prefix:  # only an uninstall keeps no prefix
            texts += [paths.PINS, paths.LOCKS]
        if kept.repository:
            packages.append(KEYRING_PACKAGE)
            texts += [paths.RPM_REPOSITORY, paths.RPM_KEY]
            texts += [path for path in kept.files if path.startswith("/etc/apt/sources.list.d/")]
        if kept.local_repo:
            packages.append(kept.local_repo.package)
            texts.append(kept.local_repo.keyring)
        return Claims(packages, texts)

    def at_uninstall(self, situation: Uninstalling) -> Staying:
        kept = situation.kept
        records = ["local_repo"] if kept.stacks else []
        if kept.containers or kept.fabric or kept.uses_nvidias_repository():
            records.append(self.name)
        return Staying(records)
