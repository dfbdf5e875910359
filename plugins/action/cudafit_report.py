"""Prints each host's plan or result, and saves the report. library/cudafit_report.py documents it."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src"))

from ansible import context
from ansible.plugins.action import ActionBase

from cudafit.controller import registered, results, rollout
from cudafit.controller.readers import Start
from cudafit.controller.report import entry, store
from cudafit.model.codec import Json
from cudafit.model.report import Agenda, Result
from cudafit.model.request import Request
from cudafit.model.words import FAILING
from cudafit.portable import text

PROJECT = Path(__file__).resolve().parents[2]


class ActionModule(ActionBase):  # type: ignore[misc]
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        super().run(tmp, task_vars)
        task_vars = task_vars or {}
        options = self.validate_argument_spec(
            {"stage": {"default": "result", "choices": ["plan", "result", "verdicts"]}}
        )[1]
        named = self._templar.template(task_vars.get("cudafit_report_dir")) or Request().report_dir
        directory = Path(str(named)).expanduser()
        start = Start(PROJECT, context.CLIARGS, str(task_vars.get("__cudafit_reader", "")))

        def shown(result: Result, names: list[str]) -> Result:
            scope = task_vars["hostvars"][names[0]].get("cudafit_scope") or "system"
            return start.for_reader(result, names, str(scope).strip().lower())

        has_command = bool(task_vars.get("__cudafit_plan_shown"))  # which shows the plan and the verdict itself
        hosts = {name: host for name, host in registered.of_play(task_vars).items() if host.has("__cudafit_plan")}
        if options["stage"] == "plan":
            batch = set(task_vars["ansible_play_batch"])
            due = {
                name: host.agenda()
                for name, host in hosts.items()
                if name in batch and host.value("__cudafit_plan", "due")
            }
            self._announce(directory, due, is_shown=has_command)
            return {"failing": {}}
        if options["stage"] == "verdicts":
            # Between batches, for those that have one and those that were lost in their turn.
            runs = {name: host.run() for name, host in hosts.items() if host.has("__cudafit_verdict")}
            store.save(directory, {name: results.entry_of(run, is_active=False) for name, run in runs.items()})
            return {"failing": {}}
        active = set(task_vars["ansible_play_hosts"])
        entries = {name: results.entry_of(host.run(), name in active) for name, host in hosts.items()}
        for status, block in [] if has_command else text.fleet(entries, shown):
            self._display.display(block, color="red" if status in FAILING else None)
        path = store.save(directory, {name: shown(one, [name]) for name, one in entries.items()})
        if not has_command:
            self._display.display(f"Report: {path} and {path.with_suffix('.html')}")
        return {"path": str(path), "failing": rollout.failing(entries)}

    def _announce(self, directory: Path, due: dict[str, Agenda], is_shown: bool) -> None:
        if not is_shown:
            for block in text.plans({name: agenda for name, agenda in due.items() if agenda.steps}):
                self._display.display(block)
        if due:
            store.save(directory, {name: entry.of_host(agenda, entry.unfinished()) for name, agenda in due.items()})
