#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_verify
short_description: Prove stacks with their real frameworks
description:
  - Runs a probe in each stack as the user, from a login shell, with a time limit. It compares the build info with
    the libraries that really load, then runs a convolution with its gradients, an XLA step where the framework has
    XLA, and a timed matmul on every GPU, or on the CPU where there is none.
  - With no stacks, it proves the driver alone, by a convolution in PTX on every GPU. On a host with NVSwitches it
    first waits for the fabric, for at most five minutes.
  - A failed proof is a result, not a failure of the module. A passed one is stored for reuse, which does not count
    as a change. In check mode no probe runs.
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
  stacks:
    description: The records of the stacks, from the plan.
    type: list
    elements: dict
    required: true
  deferred:
    description: Whether a change of driver waits, so that the GPU is not expected to work.
    type: bool
    default: false
"""

EXAMPLES = """
- name: Prove the planned stacks
  cudafit.stack.cudafit_verify:
    request: "{{ plan.request }}"
    stacks: "{{ plan.verify }}"
"""

RETURN = """
status:
  description: Such as ready, no-gpu or broken.
  returned: success
  type: str
stacks:
  description: The status, loaded libraries and proof of each stack.
  returned: success
  type: list
findings:
  description: Causes with their fixes, errors first.
  returned: success
  type: list
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.model.report import Result
from ..module_utils.cudafit.model.stack import Stack
from ..module_utils.cudafit.model.words import Status
from ..module_utils.cudafit.probe import proof
from ..module_utils.cudafit.state import ledger_store
from ..module_utils.cudafit.workflows.module import request_of, serve, state_of


def main() -> None:
    options = {
        "request": {"type": "dict", "required": True},
        "stacks": {"type": "list", "elements": "dict", "required": True},
        "deferred": {"type": "bool", "default": False},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Result:
        given = module.params
        if module.check_mode:
            return Result(Status.PLANNED, stacks=[])
        driver = ledger_store.load(state_of(module).ledger).driver
        return proof.prove(request_of(module), codec.load_list(Stack, given["stacks"]), driver, given["deferred"])

    serve(module, work)


if __name__ == "__main__":
    main()
