#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_ledger
short_description: Open or close a run in the ledger of a host
description:
  - Opening takes the lease that keeps two runs apart, and records what the plan is about to change with what is
    there now. Closing reconciles the ledger with the packages that really came, and gives up the lease.
  - In the user scope there is no lease and no package. Nodes that share a prefix each add to its one ledger.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  state:
    description: Whether the run starts or ends.
    type: str
    required: true
    choices: ['open', 'closed']
  run:
    description: The identity of this run, from the plan.
    type: dict
    required: true
  dead:
    description: A run that holds the lease and is known to have ended.
    type: dict
  based_on:
    description: The digest of the ledger that the plan was made from. Opening fails if it has changed since.
    type: str
  intent:
    description: The ledger as it is to be. Without it, only the lease is taken.
    type: dict
  finished:
    description: Whether every step passed. If not, they are due again in the next run.
    type: bool
    default: true
  request:
    description: The checked variables, named without their prefix, as M(cudafit.stack.cudafit_plan_info) returns them.
      Those that are left out have their defaults.
    type: dict
"""

EXAMPLES = """
- name: Record the plan before anything changes
  cudafit.stack.cudafit_ledger:
    state: open
    run: "{{ plan.run }}"
    based_on: "{{ plan.based_on }}"
    intent: "{{ plan.ledger }}"
"""

RETURN = """
{}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.model.ledger import Ledger
from ..module_utils.cudafit.state import runs
from ..module_utils.cudafit.state.lease import RunId
from ..module_utils.cudafit.workflows.module import Changed, serve, state_of


def main() -> None:
    options = {
        "state": {"type": "str", "required": True, "choices": ["open", "closed"]},
        "run": {"type": "dict", "required": True},
        "dead": {"type": "dict"},
        "based_on": {"type": "str"},
        "intent": {"type": "dict"},
        "finished": {"type": "bool", "default": True},
        "request": {"type": "dict"},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Changed:
        given = module.params
        intent = codec.load_optional(Ledger, given["intent"])
        if not module.check_mode and state_of(module).shared:
            runs.open_shared(state_of(module), given["based_on"], intent)
        elif not module.check_mode and given["state"] == "open":
            runs.open_run(
                codec.load(RunId, given["run"]), codec.load_optional(RunId, given["dead"]), given["based_on"], intent
            )
        elif not module.check_mode:
            runs.close_run(codec.load(RunId, given["run"]), given["finished"])
        return Changed(bool(given["intent"]))

    serve(module, work, in_turn=bool(module.params["intent"]))


if __name__ == "__main__":
    main()
