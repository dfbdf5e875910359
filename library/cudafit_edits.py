#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_edits
short_description: Add cudafit's part to a file of the admin's, or take it out
description:
  - The rest of the file is kept.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  docker:
    description: Add NVIDIA's runtime to Docker's daemon.json, unless that has one.
    type: bool
    default: false
  locks:
    description: The lines that cudafit is to have in dnf's versionlock.list.
    type: list
    elements: str
  undo:
    description: Files of the ledger's from which cudafit's part goes.
    type: list
    elements: str
    default: []
"""

EXAMPLES = """
- name: Tell Docker of NVIDIA's runtime
  cudafit.stack.cudafit_edits:
    docker: true
"""

RETURN = """
{}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.apply import edits
from ..module_utils.cudafit.workflows.module import Changed, serve


def main() -> None:
    options = {
        "docker": {"type": "bool", "default": False},
        "locks": {"type": "list", "elements": "str"},
        "undo": {"type": "list", "elements": "str", "default": []},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Changed:
        given, check = module.params, module.check_mode
        added = given["docker"] and edits.add_runtime(check)
        locked = given["locks"] is not None and edits.set_locks(given["locks"], check)
        return Changed(edits.undo(given["undo"], check) or added or locked)

    serve(module, work)


if __name__ == "__main__":
    main()
