#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_aside
short_description: Move files aside
description:
  - Renames each file within its directory, as the owner of that directory, and may put an edited copy in its place.
    It deletes nothing.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  moves:
    description: The moves, as M(cudafit.stack.cudafit_repair_info) plans them.
    type: list
    elements: dict
    required: true
"""

EXAMPLES = """
- name: Move aside what is in the way
  cudafit.stack.cudafit_aside:
    moves: "{{ plan.work.moves }}"
"""

RETURN = """
{}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.apply import aside
from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.model.ledger import Move
from ..module_utils.cudafit.workflows.module import Changed, serve


def main() -> None:
    options = {
        "moves": {"type": "list", "elements": "dict", "required": True},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Changed:
        due = [move for move in codec.load_list(Move, module.params["moves"]) if aside.is_due(move)]
        for move in [] if module.check_mode else due:
            aside.put_aside(move)
        return Changed(bool(due))

    serve(module, work)


if __name__ == "__main__":
    main()
