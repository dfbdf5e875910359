#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_undo
short_description: Remove the files and directories of the ledger
description:
  - Restores each file to what was there, removes directories, hooks and login lines, and then lets the ledger
    forget them. It removes no file or directory that the ledger does not list.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  removal:
    description: The work, as M(cudafit.stack.cudafit_removal_info) returns it.
    type: dict
    required: true
  forget:
    description: If false, only the files are restored, and the ledger stays as it is.
    type: bool
    default: true
  request:
    description: The checked variables, named without their prefix, as M(cudafit.stack.cudafit_plan_info) returns them.
      Those that are left out have their defaults.
    type: dict
"""

EXAMPLES = """
- name: Undo what is not a package
  cudafit.stack.cudafit_undo:
    removal: "{{ going.removal }}"
"""

RETURN = """
{}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.apply import undo
from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.model.plan import Removal
from ..module_utils.cudafit.state import scope
from ..module_utils.cudafit.workflows.module import Changed, serve, state_of


def main() -> None:
    options = {
        "removal": {"type": "dict", "required": True},
        "forget": {"type": "bool", "default": True},
        "request": {"type": "dict"},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Changed:
        if not module.check_mode:
            removal, state = codec.load(Removal, module.params["removal"]), state_of(module)
            # Whichever node comes last finds the prefix empty.
            with scope.turn(state, removal.directories):
                (undo.undo if module.params["forget"] else undo.restore_files)(removal, state)
        return Changed(True)

    serve(module, work)


if __name__ == "__main__":
    main()
