#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_drain
short_description: Take a node out of service, wait for its jobs, or give it back
description:
  - Works through Slurm or the commands of the request. A drain that the admin made is never lifted.
  - A scheduler that fails is a result, so that the rollout can count it. In check mode it is only asked.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  state:
    description: C(look) asks, C(drained) drains, C(idle) waits for up to a minute, and C(released) resumes.
    type: str
    choices: ['look', 'drained', 'idle', 'released']
    required: true
  request:
    description: The checked variables, named without their prefix, as M(cudafit.stack.cudafit_plan_info) returns them.
      Those that are left out have their defaults.
    type: dict
    required: true
  deadline:
    description: When to give up waiting, as C(drained) returned it.
    type: float
    default: 0
  reason:
    description: With one, C(released) keeps the node drained for this reason.
    type: str
    default: ""
  entry:
    description: The node's entry in the report, to which C(released) adds what it did.
    type: dict
"""

EXAMPLES = """
- name: Drain the node
  cudafit.stack.cudafit_drain:
    state: drained
    request: "{{ plan.request }}"
"""

RETURN = """
outcome:
  description: The status and findings of a node that may not be changed.
  returned: unless all is well
  type: dict
deadline:
  description: When the wait is to end.
  returned: for drained
  type: float
waiting:
  description: Whether to ask again.
  returned: for idle
  type: bool
entry:
  description: The entry, with a note.
  returned: for released
  type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.model.report import Result
from ..module_utils.cudafit.workflows import drain
from ..module_utils.cudafit.workflows.module import request_of, serve


def main() -> None:
    options = {
        "state": {"type": "str", "choices": ["look", "drained", "idle", "released"], "required": True},
        "request": {"type": "dict", "required": True},
        "deadline": {"type": "float", "default": 0},
        "reason": {"type": "str", "default": ""},
        "entry": {"type": "dict"},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> object:
        given = module.params
        state = "look" if module.check_mode else given["state"]
        return drain.serve(
            request_of(module), state, given["deadline"], given["reason"], codec.load_optional(Result, given["entry"])
        )

    serve(module, work)


if __name__ == "__main__":
    main()
