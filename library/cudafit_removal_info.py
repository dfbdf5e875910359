#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_removal_info
short_description: List what undoing the ledger would remove
description:
  - Returns the packages, files and directories that cudafit brought and that nothing else needs. It changes
    nothing.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  keep:
    description: The names of the stacks that stay. Without it, everything goes.
    type: list
    elements: str
  thorough:
    description: Whether packages and directories go, or only settings that are no longer wanted.
    type: bool
    default: true
  containers:
    description: Whether the container toolkit stays beside the stacks in O(keep).
    type: bool
    default: true
  health:
    description: Whether the health check stays beside them.
    type: bool
    default: true
  drop:
    description: The other components that go beside them.
    type: list
    elements: str
    default: []
  status:
    description: The status of the proof of the stacks in O(keep). Unless it passed, the other stacks stay too.
    type: str
  request:
    description: The checked variables, named without their prefix, as M(cudafit.stack.cudafit_plan_info) returns them.
      Those that are left out have their defaults.
    type: dict
  local:
    description: Whether Ansible runs on this very host. It then cannot reboot it, and the desktop session of whoever
      runs it defers nothing.
    type: bool
    default: false
  first:
    description: Whether this starts a run. It then waits for other users of the package manager, and may answer with
      C(resume) alone, for M(cudafit.stack.cudafit_dpkg).
    type: bool
    default: false
"""

EXAMPLES = """
- name: List what an uninstall would remove
  cudafit.stack.cudafit_removal_info:
  register: going
"""

RETURN = """
removal:
  description: The work for the package manager and M(cudafit.stack.cudafit_undo).
  returned: success
  type: dict
steps:
  description: The same as a step of a plan.
  returned: success
  type: list
findings:
  description: What stays, and why.
  returned: success
  type: list
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.model.codec import Json
from ..module_utils.cudafit.workflows import uninstall
from ..module_utils.cudafit.workflows.module import request_of
from ..module_utils.cudafit.workflows.preflight import serve_plan


def main() -> None:
    options = {
        "keep": {"type": "list", "elements": "str"},
        "thorough": {"type": "bool", "default": True},
        "containers": {"type": "bool", "default": True},
        "health": {"type": "bool", "default": True},
        "drop": {"type": "list", "elements": "str", "default": []},
        "status": {"type": "str"},
        "request": {"type": "dict"},
        "local": {"type": "bool", "default": False},
        "first": {"type": "bool", "default": False},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Json:
        given = module.params
        drop = given["drop"] + [name for name in ("containers", "health") if not given[name]]
        pruning = None if given["keep"] is None else uninstall.Pruning(given["keep"], drop, given["status"])
        return uninstall.removal_plan(request_of(module), pruning, given["thorough"], given["local"])

    serve_plan(module, work)


if __name__ == "__main__":
    main()
