"""Sets up .venv with nothing but Python 3.6 or later: no pip, no ensurepip and no root."""

import hashlib
import os
import platform
import re
import shutil
import subprocess
import sys
from typing import List, NoReturn

import ansible_choice

CHECKOUT = os.path.dirname(os.path.dirname(os.path.realpath(__file__)))
sys.path.insert(0, CHECKOUT + "/src")

from cudafit.model.findings import Fault
from cudafit.model.request import Request
from cudafit.portable import launch
from cudafit.portable.launch import CACHE
from cudafit.system import files, tools

INDEX_URL = (os.environ.get("PIP_INDEX_URL") or Request().index_url).rstrip("/")
CONDA_URL = os.environ.get("CONDA_FORGE_URL", Request().conda_url).rstrip("/")
CORE, PYTHONS, VENV = ansible_choice.choose(CHECKOUT, os.environ.get("CUDAFIT_ANSIBLE"), ansible_choice.SYSTEM_PYTHONS)

_ANSIBLES_OPTIONS = """
options:
  -e NAME=VALUE   set a variable; docs/variables.md lists them
  -i INVENTORY    work on the hosts of an inventory, and not on this machine
  --limit HOSTS   work on only these of them
  --check --diff  show each step and its reason, and change nothing
  -K              ask for the password of sudo on those hosts
  -v              show more of each task

Every other option of ansible-playbook works too. The first run sets up .venv.
On one machine, scripts/cudafit is simpler.
"""


def conda_python(version: str, directory: str) -> str:
    """Return the interpreter of conda-forge's Python in that directory, fetched if need be."""
    return tools.conda_python(directory, version, CONDA_URL, CACHE, CACHE + "/conda")


def _python() -> str:
    if "{}.{}".format(*sys.version_info) in PYTHONS and not sys.executable.startswith(VENV):
        return sys.executable
    for path in filter(None, (shutil.which("python" + version) for version in PYTHONS)):
        # A pyenv shim is on PATH even where its version is not selected.
        if subprocess.call([path, "-c", ""], stderr=subprocess.DEVNULL) == 0 and not path.startswith(VENV):
            return path
    directory = ansible_choice.python_directory(CHECKOUT, CACHE, PYTHONS[0])
    print(f"Ansible gets Python {PYTHONS[0]} from conda-forge, in {directory}.", file=sys.stderr)
    return conda_python(PYTHONS[0], directory)


def _install(target: str) -> None:
    core = f"ansible-core=={CORE}.*"
    python = VENV + "/bin/python"
    if platform.system() != "Linux" or platform.machine() not in tools.UV_SHA256:
        # The pinned uv is for Linux. Other controllers bring their own Python and pip.
        subprocess.check_call([_python(), "-m", "venv", VENV])
        subprocess.check_call([python, "-m", "pip", "install", "--quiet", "--editable", target, core])
        return
    uv = tools.uv(CACHE, INDEX_URL)
    if not os.path.exists(python) or ansible_choice.installed_core(VENV) != CORE:
        files.remove(VENV)
        tools.run_uv(uv, ["venv", "--no-project", "--python", _python(), VENV], INDEX_URL, CACHE + "/uv")
    arguments = [
        "pip",
        "install",
        "--python",
        python,
        "--link-mode",
        "copy",
        "--compile-bytecode",
        "--editable",
        target,
    ]
    result = tools.prefer_wheels(
        lambda options: tools.try_uv(uv, [*arguments, *options, "--", core], INDEX_URL, CACHE + "/uv", None)
    )
    tools.succeed("uv pip install", result)


def ensure(extra: str = "") -> None:
    """Install the checkout into .venv, unless that was done for this pyproject.toml."""
    stamp = f"{VENV}/.cudafit-{extra or 'base'}"
    wanted = hashlib.sha256((CHECKOUT + files.read(CHECKOUT + "/pyproject.toml")).encode()).hexdigest()

    def is_due() -> bool:
        return files.read(stamp) != wanted or not os.path.exists(VENV + "/bin/python")

    if is_due():
        try:
            os.makedirs(CACHE, exist_ok=True)
            with files.locked(CACHE + "/lock"):  # nodes that share a home may all start at once
                if is_due():
                    print(f"Setting up {VENV}.", file=sys.stderr)
                    _install(CHECKOUT + (f"[{extra}]" if extra else ""))
                    files.write(stamp, wanted)
        except (Fault, OSError, subprocess.CalledProcessError) as error:
            problem = error.evidence if isinstance(error, Fault) else error
            sys.exit(f"Cannot set up {VENV}: {problem}\nFor mirrors, set PIP_INDEX_URL and CONDA_FORGE_URL.")
    os.environ["PATH"] = f"{VENV}/bin:{os.environ.get('PATH', os.defpath)}"
    os.environ.update(launch.settings())


def _sudo_arguments(arguments: List[str]) -> List[str]:
    """For the local inventory: ask for sudo's password if it needs one and a person is there."""
    given = [word for word in arguments if word.startswith(("-i", "--inventory", "-K", "--ask-become", "--become-p"))]
    local = not any(word.startswith(("-i", "--inventory")) for word in given) and "ANSIBLE_INVENTORY" not in os.environ
    rootless = any(re.search(r"cudafit_scope\W+user", word, re.I) for word in arguments)
    return launch.sudo_arguments(may_ask=not given) if local and not rootless else []


def play(playbook: str, arguments: List[str], usage: str) -> NoReturn:
    """Replace this process with ansible-playbook, or print the script's own help."""
    if {"-h", "--help"} & set(arguments):
        print(usage + _ANSIBLES_OPTIONS, end="")
        sys.exit(0)
    ensure()
    # In a world-writable directory Ansible ignores ansible.cfg, unless it is named.
    os.environ.setdefault("ANSIBLE_CONFIG", CHECKOUT + "/ansible.cfg")
    program = VENV + "/bin/ansible-playbook"
    os.execv(program, [program, f"{CHECKOUT}/{playbook}", *_sudo_arguments(arguments), *arguments])


def command(arguments: List[str]) -> NoReturn:
    """Replace this process with the `cudafit` command. It gets the user's own variables, which the doctor examines."""
    variables = dict(os.environ)
    ensure()
    os.execve(VENV + "/bin/cudafit", [VENV + "/bin/cudafit", *arguments], variables)


if __name__ == "__main__":
    command(sys.argv[1:])
