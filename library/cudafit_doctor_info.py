#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_doctor_info
short_description: Name every fault of a host's GPU stack
description:
  - Examines the driver, apt and the libraries of each environment as the login shell of the user would find them,
    and runs a convolution with and without the framework. It changes nothing, and needs no root.
  - Without options, the action plugin of the same name takes them from the C(cudafit_*) variables.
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
  repaired:
    description: Whether this follows a repair, so that what the repair may not do is told too.
    type: bool
    default: false
"""

EXAMPLES = """
- name: Examine the host
  cudafit.stack.cudafit_doctor_info:
  register: examined
"""

RETURN = """
status:
  description: One of ready, no-gpu, unproven and broken.
  returned: success
  type: str
findings:
  description: Causes with their evidence and fixes, root causes first.
  returned: success
  type: list
environments:
  description: For each library, the copy that wins and those that it shadows.
  returned: success
  type: list
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit import frameworks
from ..module_utils.cudafit.model.report import Result
from ..module_utils.cudafit.workflows import repair
from ..module_utils.cudafit.workflows.module import request_of, serve


def main() -> None:
    options = {
        "request": {"type": "dict", "required": True},
        "matrix": {"type": "dict", "required": True},
        "repaired": {"type": "bool", "default": False},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Result:
        given = module.params
        ask = repair.outcome if given["repaired"] else repair.examination
        return ask(request_of(module), frameworks.matrix_of(given["matrix"]))

    serve(module, work)


if __name__ == "__main__":
    main()
