#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_repair_info
short_description: Plan the repair of what the doctor finds
description:
  - The first stage moves files aside and lets dpkg finish, and needs no source. The second is planned after that,
    when apt works, and installs what is still missing. It changes nothing.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  request:
    description: The checked variables, named without their prefix, as M(cudafit.stack.cudafit_plan_info) returns them.
      Those that are left out have their defaults.
    type: dict
    required: true
  matrix:
    description: The version matrix. The action plugin supplies it.
    type: dict
    required: true
  after:
    description: The work of the first stage, once it is done. With it, the second stage is planned.
    type: dict
  proxy:
    description: The proxy for downloads, with its password.
    type: str
  first:
    description: Whether this starts a run. It then waits for other users of the package manager, and may answer with
      C(resume) alone, for M(cudafit.stack.cudafit_dpkg).
    type: bool
    default: false
"""

EXAMPLES = """
- name: Plan a repair for the cudafit_* variables in force
  cudafit.stack.cudafit_repair_info:
  register: plan
"""

RETURN = """
steps:
  description: What will be done, and why.
  returned: for the first stage
  type: list
work:
  description: The part of each task or role.
  returned: success
  type: dict
ledger:
  description: The ledger as it is to be, if that changes.
  returned: success
  type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit import frameworks
from ..module_utils.cudafit.model.codec import Json
from ..module_utils.cudafit.workflows import repair
from ..module_utils.cudafit.workflows.module import request_of
from ..module_utils.cudafit.workflows.preflight import serve_plan


def main() -> None:
    options = {
        "request": {"type": "dict", "required": True},
        "matrix": {"type": "dict", "required": True},
        "after": {"type": "dict"},
        "proxy": {"type": "str", "no_log": True},
        "first": {"type": "bool", "default": False},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Json:
        request, matrix, after = (
            request_of(module),
            frameworks.matrix_of(module.params["matrix"]),
            module.params["after"],
        )
        if after:
            return repair.second_stage(request, matrix, after["keyring"], after["kernel"])
        return repair.first_stage(request, matrix)

    serve_plan(module, work)


if __name__ == "__main__":
    main()
