#!/usr/bin/python
DOCUMENTATION = """
module: cudafit_initramfs_info
short_description: Say whether the initramfs was rebuilt after a file was written
description:
  - It looks at the newest kernel's image, as Debian and Ubuntu name it. Where there is none, the answer is no.
author: The cudafit authors (!UNKNOWN)
attributes:
  check_mode:
    description: Changes nothing in check mode, and says whether it would.
    support: full
  diff_mode:
    description: Shows the changed text in diff mode.
    support: none
options:
  path:
    description: The file.
    type: path
    required: true
"""

EXAMPLES = """
- name: Ask whether the initramfs has the blacklist
  cudafit.stack.cudafit_initramfs_info:
    path: /etc/modprobe.d/cudafit-nouveau.conf
  register: initramfs
"""

RETURN = """
is_rebuilt:
  description: Whether the image is newer than the file.
  returned: success
  type: bool
"""

from ansible.module_utils.basic import AnsibleModule

from ..module_utils.cudafit.apply import initramfs


def main() -> None:
    module = AnsibleModule({"path": {"type": "path", "required": True}}, supports_check_mode=True)
    module.exit_json(changed=False, is_rebuilt=initramfs.is_rebuilt_since(module.params["path"]))


if __name__ == "__main__":
    main()
