"""Reading what the roles have registered in Ansible's variables."""

from collections.abc import Mapping
from typing import Any

from ..model import codec
from ..model.findings import Finding
from ..model.report import Agenda, Result
from .report.entry import Failure
from .results import HostRun


def plain(value: Any) -> Any:
    """Copy a value in Python's own types, free of Ansible's tagged and lazy ones."""
    if isinstance(value, dict):
        return {plain(name): plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return "".join(list(value)) if isinstance(value, str) else value


class Registered:
    """One host's variables."""

    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.variables = variables

    def has(self, name: str) -> bool:
        return name in self.variables

    def value(self, name: str, field: str = "") -> Any:
        """Return a variable or one of its fields, or None where that is not set."""
        whole = self.variables.get(name)
        return plain(whole.get(field) if whole and field else whole)

    def agenda(self) -> Agenda:
        answer = self.variables["__cudafit_plan"]
        return codec.load(Agenda, {field: plain(answer[field]) for field in Agenda._fields if field in answer})

    def verdict(self) -> Result | None:
        return codec.load_optional(Result, self.value("__cudafit_verdict"))

    def run(self) -> HostRun:
        return HostRun(
            self.agenda(),
            codec.load_optional(Failure, self.value("__cudafit_failure")),
            codec.load_optional(Result, self.value("__cudafit_outcome")),
            codec.load_list(Finding, self.value("__removal_plan", "findings") or []),
            self.value("__framework_built", "notes") or [],
            self.verdict(),
        )


def of_play(task_vars: Mapping[str, Any]) -> dict[str, Registered]:
    """Return the variables of each host of the play, lost ones too, in its order."""
    return {str(name): Registered(task_vars["hostvars"][name]) for name in task_vars["ansible_play_hosts_all"]}
