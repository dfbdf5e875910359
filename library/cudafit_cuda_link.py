#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_cuda_link
short_description: Keep /usr/local/cuda where it was
description:
  - Toolkit packages take over that link through update-alternatives, which changes the nvcc of every user. This
    module points it back.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  before:
    description: The C(target) and C(mode) of the link before the install.
    type: dict
    required: true
"""

EXAMPLES = """
- name: Point the link back
  cudafit.stack.cudafit_cuda_link:
    before: {mode: auto, target: /usr/local/cuda-11.8}
"""

RETURN = """
{}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.apply import cuda_link
from ..module_utils.cudafit.model import codec
from ..module_utils.cudafit.model.host import CudaLink
from ..module_utils.cudafit.survey import host
from ..module_utils.cudafit.workflows.module import Changed, serve


def main() -> None:
    options = {
        "before": {"type": "dict", "required": True},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Changed:
        before = codec.load(CudaLink, module.params["before"])
        moved = cuda_link.has_moved(before, host.cuda_link())
        if moved and not module.check_mode:
            cuda_link.point(before)
        return Changed(moved)

    serve(module, work)


if __name__ == "__main__":
    main()
