"""What comes before every plan that a run is to carry out: the rights, a quiet host, and dpkg's unfinished work."""

from typing import Any, Callable

from ..model.codec import Json
from ..model.request import Request
from ..state import lease, ledger_store, resume, scope
from ..survey import activity
from ..survey import host as survey
from ..system import paths
from .module import request_of, serve


def resumption(request: Request) -> Json:
    """Answer with the plan that lets dpkg finish, or with nothing."""
    ledger = ledger_store.load(paths.state(request).ledger)
    if not ledger.unfinished:
        return {}
    step = resume.dpkg_step(ledger, survey.machine(Request(user="root")))
    plan: Json = {"resume": True, "due": True, "steps": [step], "work": {}, "gpus": [], "stacks": [], "findings": []}
    return {**plan, "result": None, "request": request, "lease": lease.holder()} if step else {}


def serve_plan(module: Any, plan: Callable[[], object]) -> None:
    """Serve a module that plans. Its `first` option says that this starts a run."""

    def work() -> object:
        request = request_of(module)
        is_first = module.params["first"] and request.scope == "system"
        if not module.check_mode:
            scope.require_rights(request)
            if is_first:
                activity.await_quiet(request.lock_timeout)
        return (resumption(request) if is_first else {}) or plan()

    serve(module, work)
