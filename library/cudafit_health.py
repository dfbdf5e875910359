#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_health
short_description: Install the health check
description:
  - Writes C(/usr/local/sbin/cudafit-health), one file with its code and settings, for the interpreter that runs
    this module.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  settings:
    description: The settings of the check, from the plan.
    type: dict
    required: true
"""

EXAMPLES = """
- name: Install the check
  cudafit.stack.cudafit_health:
    settings: "{{ step.settings }}"
"""

RETURN = """
{}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.health import program
from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.model.plan import HealthSettings
from ..module_utils.cudafit.workflows.module import Changed, serve


def main() -> None:
    options = {
        "settings": {"type": "dict", "required": True},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Changed:
        return Changed(program.ensure(codec.load(HealthSettings, module.params["settings"]), module.check_mode))

    serve(module, work)


if __name__ == "__main__":
    main()
