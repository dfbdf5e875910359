"""What every Ansible module of cudafit does around its one call."""

import os
from typing import Any, Callable

from ..model.codec import Json
from ..model.findings import Fault
from ..model.request import Request
from ..state import scope
from ..system import network, paths


def request_of(module: Any) -> Request:
    """The defaults, for a module that was given none."""
    return scope.effective_request(Request(**(module.params.get("request") or {})))


def proxy_of(module: Any) -> str:
    """With a mirror, the proxy is the controller's way out, and hosts go without it."""
    return "" if request_of(module).mirror_url else (module.params.get("proxy") or "").strip()


def state_of(module: Any) -> paths.State:
    return paths.state(request_of(module))


def serve(module: Any, work: Callable[[], Json], in_turn: bool = False) -> None:
    """`module` is the AnsibleModule. A Fault becomes a failure that carries its finding to the report.

    Downloads go by its `request` and `proxy` options. With `in_turn`, no other node changes the prefix meanwhile.
    """
    os.umask(0o022)
    try:
        request = request_of(module)
        state = paths.state(request) if in_turn and not module.check_mode else paths.State()
        with network.applied(request, proxy_of(module)), scope.turn(state):
            answer = work()
    except Fault as fault:
        module.fail_json(msg=str(fault), finding=fault.finding(), **fault.facts)
    except OSError as error:
        module.fail_json(msg=str(error))
    module.exit_json(**answer)
