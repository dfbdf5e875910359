"""What every Ansible module of cudafit does around its one call."""

import os
from typing import Any, Callable, List, NamedTuple

from ..model import codec
from ..model.findings import Fault
from ..model.request import Request
from ..state import scope
from ..system import network, paths


def request_of(module: Any) -> Request:
    """Read a module's request. One that was given none gets the defaults."""
    return scope.effective_request(Request(**(module.params.get("request") or {})))


def proxy_of(module: Any) -> str:
    """Read a module's proxy. With a mirror, that is the controller's way out, and hosts go without it."""
    return "" if request_of(module).mirror_url else (module.params.get("proxy") or "").strip()


class Changed(NamedTuple):
    """The answer of a module that has nothing else to say."""

    changed: bool


class Installed(NamedTuple):
    changed: bool
    installed: List[str]


def state_of(module: Any) -> paths.State:
    """Say where the ledger of a module's request lies."""
    return paths.state(request_of(module))


def serve(module: Any, work: Callable[[], object], in_turn: bool = False) -> None:
    """End an AnsibleModule with the record that `work` returns, or with the finding of its Fault.

    Downloads go by its `request` and `proxy` options. With `in_turn`, no other node changes the prefix meanwhile.
    """
    os.umask(0o022)
    try:
        request = request_of(module)
        state = paths.state(request) if in_turn and not module.check_mode else paths.State()
        with network.applied(request, proxy_of(module)), scope.turn(state):
            answer = work()
    except Fault as fault:
        module.fail_json(msg=str(fault), finding=codec.dump(fault.finding()), **fault.facts)
    except OSError as error:
        module.fail_json(msg=str(error))
    module.exit_json(**codec.dump(answer))
