#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_environment
short_description: Build the Python environment of a stack
description:
  - Builds it with uv, as the account that owns it, on a Python from conda-forge where the plan says so. An
    environment that cudafit did not make is left alone.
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
  index_url:
    description: The Python package index.
    type: str
    required: true
  conda_url:
    description: The conda-forge channel.
    type: str
    required: true
  request:
    description: The checked variables, named without their prefix, as M(cudafit.stack.cudafit_plan_info) returns them.
      Those that are left out have their defaults.
    type: dict
  proxy:
    description: The proxy for downloads, with its password.
    type: str
"""

EXAMPLES = """
- name: Build an environment
  cudafit.stack.cudafit_environment:
    stacks: "{{ step.stacks }}"
    prefix: /opt/cudafit
    index_url: https://pypi.org/simple
    conda_url: https://conda.anaconda.org/conda-forge
"""

RETURN = """
notes:
  description: The packages that changed their version in an environment that was there.
  returned: success
  type: list
  elements: str
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.apply import environment
from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.model.codec import Json
from ..module_utils.cudafit.model.stack import Stack
from ..module_utils.cudafit.survey import drift
from ..module_utils.cudafit.workflows.module import request_of, serve, state_of


def main() -> None:
    options = {
        "stacks": {"type": "list", "elements": "dict", "required": True},
        "prefix": {"type": "path", "required": True},
        "index_url": {"type": "str", "required": True},
        "conda_url": {"type": "str", "required": True},
        "request": {"type": "dict"},
        "proxy": {"type": "str", "no_log": True},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Json:
        given = module.params
        request = request_of(module)._replace(
            prefix=given["prefix"], index_url=given["index_url"], conda_url=given["conda_url"]
        )
        due = [
            stack
            for stack in codec.load_list(Stack, given["stacks"])
            if drift.environment_faults(stack, state_of(module))
        ]
        notes = []
        for stack in [] if module.check_mode else due:
            changes = environment.install(stack, request)
            if changes:
                notes.append(f"In {stack.name}, {', '.join(changes)}.")
        return {"changed": bool(due), "notes": notes}

    serve(module, work, in_turn=True)


if __name__ == "__main__":
    main()
