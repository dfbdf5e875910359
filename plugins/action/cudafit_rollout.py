"""Hands what the roles have registered to controller/rollout.py. library/cudafit_rollout.py documents it."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src"))

from ansible.plugins.action import ActionBase

from cudafit.controller import registered, rollout
from cudafit.controller.registered import Registered
from cudafit.controller.report import entry
from cudafit.model import codec
from cudafit.model.codec import Json
from cudafit.model.report import Result
from cudafit.model.request import Request
from cudafit.model.words import Status


def _hindrance(host: Registered) -> Result | None:
    if host.value("__cudafit_look", "unreachable"):
        return entry.unfinished()
    return codec.load_optional(Result, host.value("__cudafit_look", "outcome"))


def _start(hosts: dict[str, Registered]) -> rollout.Start:
    request: Json = next(filter(None, (host.value("__cudafit_plan", "request") for host in hosts.values())), {})
    agendas = {name: host.agenda() for name, host in hosts.items()}
    return rollout.start(agendas, {name: _hindrance(host) for name, host in hosts.items()}, Request(**request))


def _gate(own: Registered, hosts: dict[str, Registered]) -> rollout.Gate:
    begun = codec.load(rollout.Start, own.value("__cudafit_rollout"))
    batch = [name for name in own.value("ansible_play_batch") if hosts[name].value("__cudafit_plan", "request")]
    statuses = {name: hosts[name].value("__cudafit_verdict", "status") for name in begun.changing}
    return rollout.gate(begun, batch, {name: Status(status) for name, status in statuses.items() if status})


class ActionModule(ActionBase):  # type: ignore[misc]
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        super().run(tmp, task_vars)
        specification = {
            "stage": {"required": True, "choices": ["start", "gate", "judge"]},
            "outcome": {"type": "dict"},
            "failed": {"type": "dict"},
            "untouched": {"type": "bool", "default": False},
            "was_sound": {"type": "bool", "default": False},
            "may_go_back": {"type": "bool", "default": True},
        }
        options, own = registered.plain(self.validate_argument_spec(specification)[1]), Registered(task_vars or {})
        if options["stage"] == "judge":
            hindrance, failed = (codec.load_optional(Result, options[name]) for name in ("outcome", "failed"))
            judged = rollout.judge(own.run(), hindrance, failed, options["was_sound"], options["may_go_back"])
            return dict(codec.dump(judged._replace(reason="") if options["untouched"] else judged))
        hosts = registered.of_play(own.variables)
        if options["stage"] == "start":
            return dict(codec.dump(_start(hosts)))
        gate = _gate(own, hosts)
        return dict(codec.dump(gate._replace(turns={}) if self._task.check_mode else gate))
