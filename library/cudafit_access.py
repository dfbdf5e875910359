#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_access
short_description: Let apt or dnf use the proxy, the private authority or the mirror for one run
description:
  - Writes settings that only root can read, and that go when the run ends. The host's own stay as they are, so this
    never counts as a change.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  manager:
    description: The host's package manager.
    type: str
    choices: ['apt', 'dnf']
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
- name: Point apt at the mirror
  cudafit.stack.cudafit_access:
    manager: apt
    request: "{{ plan.request }}"
"""

RETURN = """
{}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.apply import access
from ..module_utils.cudafit.workflows.module import Changed, proxy_of, request_of, serve


def main() -> None:
    options = {
        "manager": {"type": "str", "choices": ["apt", "dnf"], "required": True},
        "request": {"type": "dict", "required": True},
        "proxy": {"type": "str", "no_log": True},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Changed:
        if not module.check_mode:
            access.prepare(request_of(module), module.params["manager"], proxy_of(module))
        return Changed(False)

    serve(module, work)


if __name__ == "__main__":
    main()
