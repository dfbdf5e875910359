#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_download
short_description: Download a file with a known checksum
description:
  - Unlike M(ansible.builtin.get_url), it takes a proxy without putting its password on a command line.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  url:
    description: The address.
    type: str
    required: true
  sha256:
    description: The checksum.
    type: str
    required: true
  path:
    description: Where the file goes.
    type: path
    required: true
  request:
    description: The checked variables, named without their prefix, as M(cudafit.stack.cudafit_plan_info) returns them.
      Those that are left out have their defaults.
    type: dict
  proxy:
    description: The proxy for downloads, with its password.
    type: str
"""

EXAMPLES = """
- name: Download cuda-keyring
  cudafit.stack.cudafit_download:
    url: "{{ step.keyring.url }}"
    sha256: "{{ step.keyring.sha256 }}"
    path: "{{ step.keyring.path }}"
"""

RETURN = """
{}
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.system import download
from ..module_utils.cudafit.workflows.module import Changed, serve


def main() -> None:
    options = {
        "url": {"type": "str", "required": True},
        "sha256": {"type": "str", "required": True},
        "path": {"type": "path", "required": True},
        "request": {"type": "dict"},
        "proxy": {"type": "str", "no_log": True},
    }
    module = AnsibleModule(options, supports_check_mode=True)

    def work() -> Changed:
        url, path, sha256 = (module.params[name] for name in ("url", "path", "sha256"))
        if module.check_mode:
            return Changed(not download.is_there(path, sha256))
        return Changed(download.ensure(url, "cudafit_repo_url", path, sha256))

    serve(module, work)


if __name__ == "__main__":
    main()
