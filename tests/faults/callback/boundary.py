"""Lists each task that has worked on a host, and stops ansible-playbook after the one that BOUNDARY counts to."""

import os
import signal

from ansible import constants
from ansible.plugins.callback import CallbackBase

# Between these the host does not change, so a kill there is a kill at the boundary before them.
ON_CONTROLLER = ("include", "set_fact", "debug", "fail", "validate_", "cudafit_report", "cudafit_rollout")


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "boundary"
    passed = 0

    def __init__(self):
        """Ansible packs each module anew in every run, which is a third of the time. The runs of a bench share that."""
        super().__init__()
        os.symlink(os.environ["PACKED_MODULES"], os.path.join(constants.DEFAULT_LOCAL_TMP, "ansiballz_cache"))

    def v2_runner_on_ok(self, result):
        if not result.task.action.rpartition(".")[2].startswith(ON_CONTROLLER):
            self.passed += 1
            print(f"boundary: {result.task.name}", flush=True)
            if str(self.passed) == os.environ.get("BOUNDARY"):
                os.killpg(0, signal.SIGSTOP)
