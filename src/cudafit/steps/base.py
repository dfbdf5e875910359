"""What the planner asks of a step. registry.py lists them, and each has a role of the same name."""

import enum
from typing import Dict, NamedTuple, Sequence

from ..fit.outline import Outline
from ..model.codec import Json
from ..model.findings import Finding
from ..model.host import Host, Present
from ..model.ledger import Ledger
from ..model.request import Request
from ..planning.draft import Draft


class Stage(enum.IntEnum):
    """When a component plans. That is not when it runs: the repository runs first, for packages that others chose."""

    DRIVER = 1
    STACKS = 2
    HOST = 3  # all else that belongs to the part `driver`
    AFTER_PRUNE = 4  # these see which stacks stay
    SOURCES = 5


class Claims(NamedTuple):
    """What a component needs on the host. Whatever the ledger lists and nobody claims is removed."""

    packages: Sequence[str] = ()
    files: Sequence[str] = ()  # also those of the admin's in which it has a part
    trees: Sequence[str] = ()


class Staying(NamedTuple):
    """What a component keeps at an uninstall, and what the user is told of it."""

    records: Sequence[str] = ()
    findings: Sequence[Finding] = ()
    waits: bool = False  # it is in use, and a later uninstall will take it


class Uninstalling(NamedTuple):
    request: Request
    host: Host
    present: Present
    ledger: Ledger
    kept: Ledger  # what stays so far


class Component:
    """One that calls `draft.record` needs only `plan` and `is_asked_for`."""

    name: str
    stage = Stage.HOST
    disturbs_jobs = True  # if not, a rolling upgrade takes its step without a drain

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        """Record in the draft what it brings, and add its step if that is due.

        `interrupted` says that an earlier run had begun the step. The survey cannot see all that a step does, such as
        a new initramfs, so the step is then due again.
        """
        raise NotImplementedError

    def is_asked_for(self, request: Request) -> bool:
        """Say whether its record outlasts a prune."""
        return True

    def is_built_upon(self, present: Present) -> bool:
        """Say whether the admin has come to depend on it, so that neither a prune nor an uninstall may take it."""
        return False

    def claims(self, kept: Ledger) -> Claims:
        """Say what it needs for the records that a ledger still holds."""
        record = kept.components.get(self.name)
        return Claims(list(record.packages), record.files) if record else Claims()

    def at_uninstall(self, situation: Uninstalling) -> Staying:
        """Say what must stay for now."""
        return Staying()

    def finish_work(self, draft: Draft, work: Dict[str, Json]) -> None:
        """Change the roles' variables, once all steps are known and those of each component are joined."""
