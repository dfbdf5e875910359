"""Which ansible-core a checkout uses, on which Python, and in which directory."""

import glob
import os
import re
from typing import List, NamedTuple, Optional, Tuple

NEWEST = "2.22"
# The Pythons on which we run each ansible-core. The first is fetched where the machine has none of them.
PYTHONS = {NEWEST: ("3.15",), "2.19": ("3.12", "3.11", "3.13"), "2.16": ("3.12", "3.11")}
# The last ansible-core that manages a host with each old Python, the oldest first.
LAST_TO_MANAGE = {"3.6": "2.16", "3.7": "2.16", "3.8": "2.19"}
# RHEL 8 may have a later python3, but its dnf runs on 3.6.
SYSTEM_PYTHONS = [os.path.realpath(path) for path in ("/usr/bin/python3", "/usr/libexec/platform-python")]


class Choice(NamedTuple):
    core: str
    pythons: Tuple[str, ...]
    venv: str


def installed_core(venv: str) -> Optional[str]:
    """Name the ansible-core in a virtual environment, if it has one of ours."""
    for core in PYTHONS:
        if glob.glob(f"{glob.escape(venv)}/lib/python*/site-packages/ansible_core-{core}.*.dist-info"):
            return core
    return None


def newest_core_for(system_pythons: List[str]) -> str:
    """Name the newest ansible-core that can manage the machine that has these interpreters."""
    for python, core in LAST_TO_MANAGE.items():
        if any(re.search(rf"python{re.escape(python)}m?$", path) for path in system_pythons):
            return core
    return NEWEST


def python_directory(checkout: str, cache: str, version: str) -> str:
    """Say where a fetched Python goes: beside .venv, so that whoever can read the checkout can run it.

    A Windows disk under WSL cannot hold a conda Python, so there it goes into the cache.
    """
    ignores_letter_case = os.path.exists(checkout + "/readme.MD")  # the file is README.md
    if ignores_letter_case:
        return f"{cache}/python-{version}"
    return f"{checkout}/.venv-python-{version}"


def choose(checkout: str, named: Optional[str], system_pythons: List[str]) -> Choice:
    """Take the ansible-core that the user names, else the one that .venv has, else the newest that will do.

    A .venv keeps its ansible-core, as a later one may not manage all the hosts of its owner's inventory.
    """
    usual = installed_core(checkout + "/.venv") or newest_core_for(system_pythons)
    core = named or usual
    if core not in PYTHONS:
        raise SystemExit(f"CUDAFIT_ANSIBLE is {core!r}. It must be {' or '.join(PYTHONS)}.")
    return Choice(core, PYTHONS[core], checkout + ("/.venv" if core == usual else f"/.venv-{core}"))
