"""Gives the module of the same name the checked variables and the matrix."""

import sys
from pathlib import Path

# A checkout's plugins are no package, so the path is the one way to the code that also works in a collection.
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src"))

from cudafit.controller.survey_action import SurveyAction
from cudafit.findings import Json
from cudafit.request import Request


class ActionModule(SurveyAction):
    def ask(self, request: Request, task_vars: Json) -> Json:
        plan = self.call("cudafit_plan_info", self.plan_arguments(request), task_vars)
        if self._connection.transport == "local" and "driver" in plan["work"]:
            plan["work"]["driver"]["reboot"] = False  # Ansible cannot reboot its own machine
        if not self._task.check_mode:
            del plan["diff"]  # each step shows its own
        return plan
