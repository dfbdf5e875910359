#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_conda
short_description: Unpack NVIDIA's libraries from conda-forge
description:
  - Downloads each package that is missing or damaged, checks its SHA-256, and unpacks it into a directory of its
    own under the prefix. None of its scripts is run.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  packages:
    description: The C(name), C(version), C(build), C(file) and C(sha256) of each package.
    type: list
    elements: dict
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
- name: Unpack the conda packages of a step
  cudafit.stack.cudafit_conda:
    packages: "{{ step.conda }}"
    request: "{{ plan.request }}"
"""

RETURN = """
installed:
  description: The names of the packages that were missing.
  returned: success
  type: list
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.apply import conda
from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.model.stack import CondaFile
from ..module_utils.cudafit.workflows.module import Installed, request_of, serve


def main() -> None:
    options = {
        "packages": {"type": "list", "elements": "dict", "required": True},
        "request": {"type": "dict", "required": True},
        "proxy": {"type": "str", "no_log": True},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Installed:
        request = request_of(module)
        missing = conda.missing(request.prefix, codec.load_list(CondaFile, module.params["packages"]))
        if missing and not module.check_mode:
            conda.install(request.prefix, missing, request.conda_url)
        return Installed(bool(missing), [package.name for package in missing])

    serve(module, work, in_turn=True)


if __name__ == "__main__":
    main()
