"""The controller's side of a rolling upgrade. library/cudafit_rollout.py documents it."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "src"))

from ansible.plugins.action import ActionBase

from cudafit.controller import results, rollout
from cudafit.controller.report import entry
from cudafit.controller.survey_action import plain
from cudafit.model.codec import Json
from cudafit.model.request import Request


def _held_back(known: Json) -> Json | None:
    """The outcome of a host whose plan has steps, and that may not take them."""
    plan, looked = known["__cudafit_plan"], known.get("__cudafit_look", {})
    if looked.get("unreachable"):
        return entry.unfinished()
    if plan.get("deferred"):
        return {"status": "deferred"}
    return plain(looked.get("outcome"))  # type: ignore[no-any-return]


def _start(task_vars: Json) -> Json:
    hosts = {str(name): task_vars["hostvars"][name] for name in task_vars["ansible_play_hosts_all"]}
    plans = {name: plain(known["__cudafit_plan"]) for name, known in hosts.items()}
    held = {name: _held_back(hosts[name]) for name, plan in plans.items() if plan["due"] and plan["steps"]}
    changing = [name for name, outcome in held.items() if not outcome]
    request = Request(**next((plan["request"] for plan in plans.values() if "request" in plan), {}))
    entries = {name: entry.of_host(plans[name], outcome or rollout.waiting()) for name, outcome in held.items()}
    serial = rollout.batches([name in entries and not held[name] for name in hosts], request)
    return {"serial": serial, "changing": changing, "entries": entries, "request": request._asdict()}


def _gate(task_vars: Json) -> Json:
    start, hostvars = task_vars["__cudafit_rollout"], task_vars["hostvars"]
    changing, batch = [str(name) for name in start["changing"]], set(task_vars["ansible_play_batch"])
    earlier = changing[: min((changing.index(name) for name in batch if name in changing), default=0)]
    # A node that was lost in its turn has no verdict.
    verdicts = {name: hostvars[name].get("__cudafit_verdict") or {"status": "unreachable"} for name in earlier}
    turns = {name: str(verdict["status"]) for name, verdict in verdicts.items()}
    return {"outcome": rollout.stop(turns, len(changing), Request(**plain(start["request"])))}


def _judge(task_vars: Json, options: Json) -> Json:
    plan = plain(task_vars["__cudafit_plan"])
    found = entry.of_host(plan, plain(options["outcome"]) or results.outcome(plan, task_vars, True))
    goes_back = found["status"] == "broken" and not options["failed"]
    reason = "" if options["untouched"] else rollout.reason(found)
    if options["failed"]:
        failed = plain(options["failed"])
        found, reason = rollout.after_rollback(failed, found), reason and rollout.reason(failed)
    return {"entry": found, "reason": reason, "way_back": plan.get("way_back") if goes_back else None}


class ActionModule(ActionBase):  # type: ignore[misc]
    _requires_connection = False

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        super().run(tmp, task_vars)
        task_vars = task_vars or {}
        options = self.validate_argument_spec(
            {
                "stage": {"required": True, "choices": ["start", "gate", "judge"]},
                **{name: {"type": "dict"} for name in ("outcome", "failed")},
                "untouched": {"type": "bool", "default": False},
            }
        )[1]
        if options["stage"] == "judge":
            return _judge(task_vars, options)
        return _start(task_vars) if options["stage"] == "start" else _gate(task_vars)
