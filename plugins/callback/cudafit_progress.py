DOCUMENTATION = """
name: cudafit_progress
type: stdout
short_description: Show a run as a few lines of progress
description:
  - C(cudafit install) uses it. It tells what is installed next and what has changed, and leaves failures to the report.
author: The cudafit authors (!UNKNOWN)
"""

import time
from typing import Any

from ansible.plugins.callback import CallbackBase

# These take long, and are never skipped, so they are told as they start.
_SLOW = ("cudafit_plan_info", "cudafit_verify")


class CallbackModule(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "cudafit_progress"

    def __init__(self) -> None:
        super().__init__()
        self.started = time.monotonic()
        self.task: Any = None

    def _tell(self, line: str) -> None:
        minutes, seconds = divmod(int(time.monotonic() - self.started), 60)
        self._display.display(f"{minutes:3}:{seconds:02}  {line}")

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        self.task = task
        if task.action.endswith(_SLOW) and not task.when:
            self._tell(task.name)

    def v2_runner_on_ok(self, result: Any) -> None:
        if self.task.action.endswith("debug"):
            answer = result.result if hasattr(type(result), "result") else result._result  # before ansible-core 2.19
            for summary in answer["msg"]:
                self._tell(f"Next: {summary}")
        elif result.is_changed():
            self._tell(f"Done: {self.task.name}")
