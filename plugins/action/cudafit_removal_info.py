"""Plans an uninstall."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src"))

from cudafit.controller.survey_action import SurveyAction
from cudafit.model.codec import Json
from cudafit.model.request import Request


class ActionModule(SurveyAction):
    takes_matrix = False

    def arguments(self, given: Json) -> Json:
        return {"local": self.is_local, **given}

    def ask(self, request: Request, task_vars: Json) -> Json:
        plan = self.survey("cudafit_removal_info", {"request": request._asdict(), "local": self.is_local}, task_vars)
        return {**plan, "result": plan.get("outcome")}
