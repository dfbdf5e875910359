#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_links
short_description: Let a stack find its own libraries
description:
  - Gathers links to the libraries, ptxas and libdevice of a stack in one directory, and puts a hook into the
    environment that loads them when the framework is imported.
  - Also writes its shell snippets, launcher, Lmod module, Jupyter kernel and conda hooks.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  stacks:
    description: The records of the stacks, from the plan.
    type: list
    elements: dict
    required: true
  prefix:
    description: The directory that holds all stacks.
    type: path
    required: true
  request:
    description: The checked variables, named without their prefix, as M(cudafit.stack.cudafit_plan_info) returns them.
      Those that are left out have their defaults.
    type: dict
"""

EXAMPLES = """
- name: Link the libraries of a stack
  cudafit.stack.cudafit_links:
    stacks: "{{ step.stacks }}"
    prefix: /opt/cudafit
"""

RETURN = """
{}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.apply import links
from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.model.stack import Stack
from ..module_utils.cudafit.workflows.module import Changed, serve


def main() -> None:
    options = {
        "stacks": {"type": "list", "elements": "dict", "required": True},
        "prefix": {"type": "path", "required": True},
        "request": {"type": "dict"},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Changed:
        changed = [
            links.ensure(module.params["prefix"], stack, module.check_mode)
            for stack in codec.load_list(Stack, module.params["stacks"])
        ]
        return Changed(any(changed))

    serve(module, work, in_turn=True)


if __name__ == "__main__":
    main()
