"""Gives the module of the same name the checked variables and the matrix."""

import json
import sys
from pathlib import Path

# A checkout's plugins are no package, so the path is the one way to the code that also works in a collection.
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src"))

from cudafit.controller import matrix, variables
from cudafit.controller.projects import requested
from cudafit.controller.registered import plain
from cudafit.controller.survey_action import SurveyAction
from cudafit.model import codec
from cudafit.model.codec import Json
from cudafit.model.project import Resolution
from cudafit.model.request import Request
from cudafit.system import files, paths


class ActionModule(SurveyAction):
    def ask(self, request: Request, task_vars: Json) -> Json:
        request = request._replace(**plain(self._templar.template(task_vars.get("__cudafit_instead", {}))))
        request = variables.narrowed(request, task_vars["ansible_run_tags"], task_vars["ansible_skip_tags"])
        request = requested.with_content(request, self.is_local)
        key = "" if request.scope == "user" else files.digest([request, matrix.code(request.matrix)])
        if key and not self._task.check_mode and self.is_first(task_vars):
            kept = self.call("cudafit_settled_info", {"path": paths.SETTLED, "key": key}, task_vars)["answer"]
            if kept:
                return dict(kept)
        arguments = {**self.plan_arguments(request), "key": key, "local": self.is_local}
        arguments["first"] = self.is_first(task_vars)
        # `cudafit install` has shown a plan, which is to hold.
        shown = json.loads(task_vars.get("__cudafit_resolutions", "{}"))
        known = {digest: codec.load(Resolution, answer) for digest, answer in shown.items()}
        plan = self.call_resolving("cudafit_plan_info", request, arguments, task_vars, known)
        if not self._task.check_mode:
            plan.pop("diff", None)  # each step shows its own
        return plan
