#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_dpkg
short_description: Let dpkg finish what a run left halfway
description:
  - Configures what is unpacked, mends the dependencies, and marks those as automatic. It removes only packages of
    cudafit's and parts of a driver that was being replaced. It holds the lease meanwhile.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  run:
    description: The identity of this run, from the plan.
    type: dict
    required: true
  dead:
    description: A run that holds the lease and is known to have ended.
    type: dict
"""

EXAMPLES = """
- name: Let dpkg finish
  cudafit.stack.cudafit_dpkg:
    run: "{{ plan.run }}"
"""

RETURN = """
{}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.packages.apt import dpkg
from ..module_utils.cudafit.state import lease, ledger_store
from ..module_utils.cudafit.state.lease import RunId
from ..module_utils.cudafit.workflows.module import Changed, serve


def main() -> None:
    options = {
        "run": {"type": "dict", "required": True},
        "dead": {"type": "dict"},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Changed:
        if not module.check_mode:
            with lease.held(codec.load(RunId, module.params["run"]), codec.load_optional(RunId, module.params["dead"])):
                dpkg.finish(ledger_store.load())
        return Changed(True)

    serve(module, work)


if __name__ == "__main__":
    main()
