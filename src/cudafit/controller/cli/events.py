"""What the callback plugin cudafit_progress tells the `cudafit` command of a run, one line at a time."""

import json
from collections.abc import Mapping
from typing import NamedTuple

_MARK = "@cudafit "
PROOF = "proof"  # which is shown as a step, and belongs to no component
WORKING, FAILED, ENDED = "working", "failed", "ended"


class Event(NamedTuple):
    kind: str
    step: str = ""  # a component, PROOF, or nothing between steps

    def line(self) -> str:
        return _MARK + json.dumps(self)


def parse(line: str) -> Event | None:
    """Read a line of Ansible's output, which may be something else."""
    return Event(*json.loads(line.removeprefix(_MARK))) if line.startswith(_MARK) else None


def step_of(action: str, task_variables: Mapping[str, object]) -> str:
    """Say to which step a task belongs, by its module and by the variables that roles/cudafit has given it."""
    if action.endswith("cudafit_verify"):
        return PROOF
    if "removal_step" in task_variables:
        return "removal"
    return str(task_variables.get("__cudafit_component", ""))
