"""A host's entry for the report, from what the run has left in its variables."""

from ..model.codec import Json
from .report import entry
from .survey_action import plain

_AT_REMOVAL = ("stack-kept", "work-saved", "driver-kept")


def outcome(plan: Json, known: Json, is_active: bool) -> Json:
    if not plan["due"]:
        return dict(plan["result"])
    if not is_active:
        return entry.unfinished()
    if known.get("__cudafit_failure"):
        return entry.of_failure(**plain(known["__cudafit_failure"]))
    result = dict(plan["result"] or plain(known["__cudafit_outcome"]))
    # A prune is planned again after the proof, and may then keep a stack.
    later = plain(known.get("__removal_plan", {}).get("findings", []))
    unplanned = [found for found in later if found["cause"] in _AT_REMOVAL and found not in plan["findings"]]
    result["findings"] = [*result.get("findings", []), *unplanned]
    notes = plain(known.get("__framework_built", {}).get("notes", []))
    return {**result, "notes": [*result.get("notes", []), *notes]} if notes else result


def entry_of(known: Json, is_active: bool) -> Json:
    """In a rolling upgrade a host has its verdict, once its turn is over."""
    verdict = known.get("__cudafit_verdict")
    if verdict:
        return dict(plain(verdict))
    plan = plain(known["__cudafit_plan"])
    return entry.of_host(plan, outcome(plan, known, is_active))
