#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_wheels
short_description: Unpack NVIDIA's libraries from PyPI
description:
  - Downloads each wheel that is missing or damaged, checks its SHA-256, and unpacks it into a directory of
    its own under O(prefix).
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  wheels:
    description: The C(name), C(version), C(size) and C(sha256) of each wheel.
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
  request:
    description: The checked variables, named without their prefix, as M(cudafit.stack.cudafit_plan_info) returns them.
      Those that are left out have their defaults.
    type: dict
  proxy:
    description: The proxy for downloads, with its password.
    type: str
"""

EXAMPLES = """
- name: Unpack the wheels of a step
  cudafit.stack.cudafit_wheels:
    wheels: "{{ step.wheels }}"
    prefix: /opt/cudafit
    index_url: https://pypi.org/simple
"""

RETURN = """
installed:
  description: The names of the wheels that were missing.
  returned: success
  type: list
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.apply import wheels
from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.model.stack import WheelFile
from ..module_utils.cudafit.workflows.module import Installed, serve


def main() -> None:
    options = {
        "wheels": {"type": "list", "elements": "dict", "required": True},
        "prefix": {"type": "path", "required": True},
        "index_url": {"type": "str", "required": True},
        "request": {"type": "dict"},
        "proxy": {"type": "str", "no_log": True},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Installed:
        given = module.params
        missing = wheels.missing(given["prefix"], codec.load_list(WheelFile, given["wheels"]))
        if missing and not module.check_mode:
            wheels.install(given["prefix"], missing, given["index_url"])
        return Installed(bool(missing), [wheel.name for wheel in missing])

    serve(module, work, in_turn=True)


if __name__ == "__main__":
    main()
