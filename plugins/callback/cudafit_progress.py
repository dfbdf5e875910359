DOCUMENTATION = """
name: cudafit_progress
type: stdout
short_description: Tell the cudafit command which step a run is at
description:
  - C(cudafit install) starts Ansible with it, and shows its lines as progress. Failures are left to the report.
author: The cudafit authors (!UNKNOWN)
"""

import sys
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src"))

from ansible.plugins.callback import CallbackBase

from cudafit.controller.cli import events
from cudafit.controller.cli.events import Event


class CallbackModule(CallbackBase):  # type: ignore[misc]
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "cudafit_progress"

    def _tell(self, event: Event) -> None:
        self._display.display(event.line())
        sys.stdout.flush()

    def v2_playbook_on_task_start(self, task: Any, is_conditional: bool) -> None:
        self._tell(Event(events.WORKING, events.step_of(task.action, task.get_vars())))

    def v2_runner_on_failed(self, result: Any, ignore_errors: bool = False) -> None:
        self._tell(Event(events.FAILED))

    def v2_playbook_on_stats(self, stats: Any) -> None:
        self._tell(Event(events.ENDED))
