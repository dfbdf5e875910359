"""Plans a repair."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src"))

from cudafit.controller.survey_action import SurveyAction
from cudafit.model.codec import Json
from cudafit.model.request import Request


class ActionModule(SurveyAction):
    def ask(self, request: Request, task_vars: Json) -> Json:
        return self.survey("cudafit_repair_info", self.arguments({"request": request._asdict()}), task_vars)
