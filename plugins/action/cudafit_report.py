"""Prints each host's plan or result, and saves the report. library/cudafit_report.py documents it."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src"))

from ansible.plugins.action import ActionBase

from cudafit.controller import results, rollout
from cudafit.controller.report import entry, store
from cudafit.controller.survey_action import plain
from cudafit.model.codec import Json
from cudafit.model.findings import FAILING
from cudafit.model.request import Request
from cudafit.portable import text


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
        active = set(task_vars["ansible_play_hosts"])
        hosts = {str(name): task_vars["hostvars"][name] for name in task_vars["ansible_play_hosts_all"]}
        surveyed = {name: known for name, known in hosts.items() if "__cudafit_plan" in known}

        if options["stage"] == "plan":
            batch = set(task_vars["ansible_play_batch"])
            plans = {name: known["__cudafit_plan"] for name, known in surveyed.items() if name in batch}
            due = {name: plain(plan) for name, plan in plans.items() if plan["due"]}
            starting = {name: plan for name, plan in due.items() if plan["steps"]}
            for block in [] if task_vars.get("__cudafit_plan_shown") else text.plans(starting):
                self._display.display(block)
            if due:
                store.save(directory, {name: entry.of_host(plan, entry.unfinished()) for name, plan in due.items()})
            return {"failing": {}}

        if options["stage"] == "verdicts":
            # Between batches, for those that have one and those that were lost in their turn.
            verdicts = [name for name, known in surveyed.items() if "__cudafit_verdict" in known]
            store.save(directory, {name: results.entry_of(hosts[name], False) for name in verdicts})
            return {"failing": {}}

        entries = {name: results.entry_of(known, name in active) for name, known in surveyed.items()}
        for status, block in text.fleet(entries):
            self._display.display(block, color="red" if status in FAILING else None)
        path = store.save(directory, entries)
        self._display.display(f"Report: {path} and {path.with_suffix('.html')}")
        return {"failing": rollout.failing(entries), "path": str(path)}
