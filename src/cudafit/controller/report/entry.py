"""A host's entry in the report, from its plan and from how the run went there."""

import time

from ...diagnose import errors
from ...model import causes
from ...model.codec import Json
from ...model.findings import finding, redacted
from ...system import failures


def of_failure(task: str, result: Json, had_host: bool = True) -> Json:
    """The outcome of a run in which a task failed. One that another run kept from the host has changed nothing."""
    failed = next((item for item in result.get("results", []) if item.get("failed")), result)
    text = redacted("\n".join(str(failed.get(part, "")) for part in ("stdout", "stderr", "module_stderr", "msg")))
    found = failed.get("finding")
    if not found or found["cause"] == "step-failed":
        evidence = found["evidence"] if found else f"'{task}' failed: {' '.join(text.split())[-600:]}"
        surroundings, cause = failures.of_surroundings(evidence, "" if found else text), errors.of_text(text, "")
        fix = "Remove that cause and run again. The ledger knows what was done so far."
        known = surroundings.finding() if surroundings else causes.known_finding(cause, evidence) if cause else None
        found = known or found or finding("step-failed", evidence, fix)
    is_turned_away = found["cause"] == "host-busy" and not had_host
    return {"status": "refused" if is_turned_away else "broken", "findings": [found]}


def unfinished() -> Json:
    """What stands in the report while a host is being changed, and stays if it is lost."""
    found = finding("host-unreachable", "The run has not finished on this host.", "If the run has ended, run it again.")
    return {"status": "unreachable", "findings": [found]}


def of_host(plan: Json, outcome: Json) -> Json:
    findings = [*outcome.get("findings", []), *plan.get("findings", [])]
    planned = [
        {**stack, "status": outcome["status"], "python": None, "libraries": {}, "proof": None}
        for stack in plan.get("stacks", [])
    ]
    return {
        "status": outcome["status"],
        "driver": {**plan["driver"], **outcome.get("driver", {})} if "driver" in plan else outcome.get("driver"),
        "gpus": outcome.get("gpus", plan.get("gpus", [])),
        "stacks": outcome.get("stacks", planned),
        **{part: outcome[part] for part in ("environments", "notes", "memory_holders") if part in outcome},
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "steps": plan.get("steps", []),
        "findings": sorted(findings, key=lambda found: found["severity"] != "error"),
    }
