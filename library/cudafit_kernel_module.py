#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_kernel_module
short_description: Load the NVIDIA kernel module where that needs no reboot
description:
  - A module that does not load is no failure here, since the proof names the cause.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  load:
    description: Whether to try. Otherwise the state is only read.
    type: bool
    default: true
  end_sessions:
    description: Whether a reboot may end the session of someone who is logged in at the desktop.
    type: bool
    default: false
"""

EXAMPLES = """
- name: Load the driver
  cudafit.stack.cudafit_kernel_module:
  register: kernel
"""

RETURN = """
loaded:
  description: Whether the installed driver is the one that runs.
  returned: success
  type: bool
awaits_boot:
  description: Whether a reboot would load it, and would end no GPU job and no session that must stay.
  returned: success
  type: bool
persistence:
  description: Whether systemd knows nvidia-persistenced.
  returned: success
  type: bool
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.apply import kernel
from ..module_utils.cudafit.workflows.module import serve


def main() -> None:
    options = {
        "load": {"type": "bool", "default": True},
        "end_sessions": {"type": "bool", "default": False},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> kernel.Activation:
        return kernel.activate(module.params["load"], module.params["end_sessions"], module.check_mode)

    serve(module, work)


if __name__ == "__main__":
    main()
