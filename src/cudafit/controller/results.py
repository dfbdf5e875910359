"""A host's entry for the report, from what the run has left in its variables."""

from ..findings import Json
from ..report import entry
from .survey_action import plain


def outcome(plan: Json, known: Json, is_active: bool) -> Json:
    if not plan["due"]:
        return dict(plan["result"])
    if not is_active:
        return entry.unfinished()
    if known.get("__cudafit_failure"):
        return entry.of_failure(**plain(known["__cudafit_failure"]))
    return dict(plan["result"] or plain(known["__cudafit_outcome"]))


def entry_of(known: Json, is_active: bool) -> Json:
    """In a rolling upgrade a host has its verdict, once its turn is over."""
    verdict = known.get("__cudafit_verdict")
    if verdict:
        return dict(plain(verdict))
    plan = plain(known["__cudafit_plan"])
    return entry.of_host(plan, outcome(plan, known, is_active))
