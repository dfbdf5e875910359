#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_settled_info
short_description: Return the last plan, if nothing was due and nothing has changed since
description:
  - The action plugin of M(cudafit.stack.cudafit_plan_info) asks this first, as it is much quicker than a survey.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  path:
    description: Where that module kept its answer.
    type: path
    required: true
  key:
    description: What it was given as its key.
    type: str
    required: true
"""

EXAMPLES = """
- name: Ask for the kept plan
  cudafit.stack.cudafit_settled_info:
    path: /var/lib/cudafit/settled.json
    key: "{{ key }}"
"""

RETURN = """
answer:
  description: That module's answer, or null.
  returned: success
  type: dict
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.state import kept_plan


def main() -> None:
    options = {
        "path": {"type": "path", "required": True},
        "key": {"type": "str", "no_log": False, "required": True},
    }
    module = AnsibleModule(options, supports_check_mode=True)
    module.exit_json(changed=False, answer=kept_plan.recall(module.params["path"], module.params["key"]))


if __name__ == "__main__":
    main()
