"""A host's entry for the report, from what the run has left in its variables."""

from collections.abc import Sequence
from typing import NamedTuple

from ..model.findings import Finding
from ..model.report import Agenda, Result
from ..model.words import Cause
from .report import entry
from .report.entry import Failure

_AT_REMOVAL = (Cause.STACK_KEPT, Cause.WORK_SAVED, Cause.DRIVER_KEPT)


class HostRun(NamedTuple):
    """What the roles have registered for one host so far."""

    agenda: Agenda
    failure: Failure | None = None
    proof: Result | None = None
    at_removal: Sequence[Finding] = ()  # a prune is planned again after the proof, and may then keep a stack
    notes: Sequence[str] = ()
    verdict: Result | None = None  # in a rolling upgrade, while it waits and once its turn is over


def outcome(run: HostRun, is_active: bool) -> Result:
    """Say how the run went on a host. One that is not `is_active` was lost."""
    agenda = run.agenda
    if agenda.result and not agenda.due:
        return agenda.result
    if is_active and run.failure:
        return entry.of_failure(run.failure)
    result = agenda.result or run.proof
    if not (is_active and result):
        return entry.unfinished()
    unplanned = [one for one in run.at_removal if one.cause in _AT_REMOVAL and one not in agenda.findings]
    notes = [*(result.notes or []), *run.notes] if run.notes else result.notes
    return result._replace(findings=[*result.findings, *unplanned], notes=notes)


def entry_of(run: HostRun, is_active: bool) -> Result:
    """Make the host's entry in the report."""
    return run.verdict or entry.of_host(run.agenda, outcome(run, is_active))
