"""What ansible-playbook needs in order to work on this machine, for scripts/provision and for `cudafit install`."""

import os
import shutil
import subprocess
import sys
from typing import Dict, List

from ..model import versions
from ..system import os_release

# Not in the checkout, which under WSL may be on a Windows disk that cannot hold conda's packages.
CACHE = os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "cudafit")


def settings() -> Dict[str, str]:
    """Return the variables that Ansible is to be started with."""
    # ansible-core 2.19 and 2.22 import a part of cryptography that warns at every start.
    variables = {"PYTHONWARNINGS": os.environ.get("PYTHONWARNINGS", "ignore:DSA is deprecated")}
    if "utf" not in (os.environ.get("LC_ALL") or os.environ.get("LANG") or "").lower():
        # Ansible does not start without UTF-8, and CentOS 7 has no C.UTF-8.
        variables["LC_ALL"] = "C.UTF-8" if versions.within(os_release.glibc() or "99", "2.18") else "en_US.UTF-8"
    return variables


def sudo_arguments(may_ask: bool = True) -> List[str]:
    """Ask for sudo's password if it needs one and a person is there."""
    if os.geteuid() == 0 or not shutil.which("sudo"):
        return []
    if shutil.which("sudo.ws"):  # ansible-core 2.19 does not know the prompt of Ubuntu's sudo-rs
        os.environ.setdefault("ANSIBLE_BECOME_EXE", "sudo.ws")
    needs_password = subprocess.call(["sudo", "-k", "-n", "true"], stderr=subprocess.DEVNULL) != 0
    return ["--ask-become-pass"] if needs_password and may_ask and sys.stdin.isatty() else []
