#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_profile
short_description: Write the shell snippet for CUDA_HOME, PATH and LD_LIBRARY_PATH
description:
  - Sourcing the snippet twice equals sourcing it once. It keeps the entries that are there, and never makes an
    empty one. It runs in dash, bash and zsh, or in fish or csh where O(path) ends in C(.fish) or C(.csh).
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: full
options:
  path:
    description: The snippet.
    type: path
    required: true
  cuda_home:
    description: The value of CUDA_HOME.
    type: str
    required: true
  programs:
    description: Directories for the front of PATH, where they exist.
    type: list
    elements: str
    default: []
  libraries:
    description: Directories for the front of LD_LIBRARY_PATH, where they exist.
    type: list
    elements: str
    default: []
  memory_growth:
    description: Whether to set TF_FORCE_GPU_ALLOW_GROWTH, unless the user has.
    type: bool
    default: true
  login:
    description: The C(path) of a login file that is to source the snippet, and the C(user) who owns it.
    type: dict
  request:
    description: The checked variables, named without their prefix, as M(cudafit.stack.cudafit_plan_info) returns them.
      Those that are left out have their defaults.
    type: dict
"""

EXAMPLES = """
- name: Give every login shell CUDA 12.3
  cudafit.stack.cudafit_profile:
    path: /etc/profile.d/cudafit.sh
    cuda_home: /usr/local/cuda-12.3
    programs: [/usr/local/cuda-12.3/bin]
    libraries: [/usr/local/cuda-12.3/lib64, /usr/lib/wsl/lib]
"""

RETURN = """
{}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.model.host import LoginFile
from ..module_utils.cudafit.stack import profile
from ..module_utils.cudafit.workflows.module import serve


def main() -> None:
    options = {
        "path": {"type": "path", "required": True},
        "cuda_home": {"type": "str", "required": True},
        "programs": {"type": "list", "elements": "str", "default": []},
        "libraries": {"type": "list", "elements": "str", "default": []},
        "memory_growth": {"type": "bool", "default": True},
        "login": {"type": "dict"},
        "request": {"type": "dict"},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> profile.Written:
        given = module.params
        settings = codec.load(profile.Settings, given)
        text = profile.text_for(given["path"], settings)
        return profile.ensure(given["path"], text, codec.load_optional(LoginFile, given["login"]), module.check_mode)

    serve(module, work, in_turn=True)


if __name__ == "__main__":
    main()
