"""Fills the mirror on the controller, asking the module of the same name what a host needs."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src"))

from cudafit.controller.mirror.fill import Filler
from cudafit.controller.mirror.store import Store
from cudafit.controller.survey_action import SurveyAction
from cudafit.model.codec import Json
from cudafit.model.findings import Fault, format_size
from cudafit.model.request import Request
from cudafit.state import lease
from cudafit.system import network


class ActionModule(SurveyAction):
    def ask(self, request: Request, task_vars: Json) -> Json:
        if not request.mirror_url:
            fix = f"Serve the directory {request.mirror_dir} with any web server, and set it to that address."
            raise Fault("bad-request", "cudafit_mirror_url is not set.", fix)
        if self._task.check_mode:
            fix = "Run it without --check. It changes nothing on the hosts."
            raise Fault("bad-request", "Hosts cannot plan until the mirror has fetched their indexes.", fix)
        os.umask(0o022)
        store = Store(request.mirror_dir, lease.identify(os.getppid()))
        filler, fetched = Filler(store, request), dict[str, Json]()
        arguments = {**self.plan_arguments(request), "mark": store.mark, "fetched": fetched}
        arguments.pop("proxy")
        while (needs := self.call("cudafit_mirror", arguments, task_vars))["wanted"]:
            with network.applied(request, self.proxy):
                fetched.update({name: filler.answer(wanted) for name, wanted in needs["wanted"].items()})
        with network.applied(request, self.proxy):
            count = filler.fill(needs)
        note = f"{store.root} has its {count} files, of which this host's turn fetched {format_size(store.fetched)}."
        told = {name: needs[name] for name in ("driver", "gpus", "stacks", "steps", "findings")}
        return {**told, "due": False, "changed": bool(store.fetched), "result": {"status": "mirrored", "notes": [note]}}
