#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_fetch
short_description: Download ahead for the steps of a run, and wait for those of one step
description:
  - Starts a process that makes the downloads of a plan in their order, unless that is running, and returns when
    those of O(component) have ended. The process ends with the run, also with one that is killed.
  - It also unpacks NVIDIA's wheels and builds new environments, which count as changes. Whatever fails is left to
    its step.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  fetches:
    description: The downloads of each step, from the plan.
    type: list
    elements: dict
    required: true
  component:
    description: The one whose step comes next.
    type: str
    required: true
  run:
    description: The identity of this run, from the plan.
    type: dict
    required: true
  request:
    description: The checked variables, named without their prefix, as M(cudafit.stack.cudafit_plan_info) returns them.
      Those that are left out have their defaults.
    type: dict
    required: true
  proxy:
    description: The proxy for downloads, with its password.
    type: str
"""

EXAMPLES = """
- name: Wait for the driver's packages, and go on fetching the rest
  cudafit.stack.cudafit_fetch:
    fetches: "{{ plan.fetches }}"
    component: driver
    run: "{{ plan.run }}"
    request: "{{ plan.request }}"
"""

RETURN = """
{}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.apply import fetching
from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.model.plan import Fetch
from ..module_utils.cudafit.state.lease import RunId
from ..module_utils.cudafit.workflows.module import proxy_of, request_of


def main() -> None:
    options = {
        "fetches": {"type": "list", "elements": "dict", "required": True},
        "component": {"type": "str", "required": True},
        "run": {"type": "dict", "required": True},
        "request": {"type": "dict", "required": True},
        "proxy": {"type": "str", "no_log": True},
    }
    module = AnsibleModule(options, supports_check_mode=True)
    given = module.params
    run, fetches = codec.load(RunId, given["run"]), codec.load_list(Fetch, given["fetches"])
    order = fetching.Order(run, fetches, request_of(module), proxy_of(module))
    if not module.check_mode:
        fetching.start(order)
        fetching.wait_for(given["component"], order)
    awaited = [one for one in fetches if one.component == given["component"]]
    module.exit_json(changed=any(one.wheels or one.environments for one in awaited))


if __name__ == "__main__":
    main()
