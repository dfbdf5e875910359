"""A fix as its reader can paste it: for the way that cudafit was started, the scope, and the account's rights."""

import json
import os
import re
import shlex
import shutil
import sys
import zipfile
from typing import Dict, List, NamedTuple, Optional, Sequence

from ..model.causes import INSTALL, REPAIR
from ..model.findings import Finding, Fix
from ..system import process

ROOT, SUDO, NO_RIGHTS = "root", "sudo", "none"
ASK_ADMIN = "This needs root, so send your admin these lines."
_PORTABLE = ("doctor", "explain", "fix")
_PLAYBOOKS = {"install": "site", "repair": "repair", "doctor": "doctor"}
_FLAGS = {"--compile": "cudafit_compile=true", "--adopt": "cudafit_adopt=true"}


class Reader(NamedTuple):
    """Someone who has either a `program` or `playbooks`."""

    program: str = "cudafit"  # as it is typed
    is_portable: bool = False  # it is cudafit.pyz
    playbooks: Dict[str, str] = {}  # the command that runs each, by its name
    scope: str = "system"
    rights: str = SUDO  # ROOT stands for a root that has no sudo, as in a container


def needs_root(command: str) -> bool:
    """Say whether a command of the catalogue's changes the system."""
    return "sudo " in command or command.startswith(REPAIR) or "cudafit_parts=driver" in command


def is_denied_sudo() -> bool:
    """Say whether it is certain that this account cannot become root. sudo tells that without a password."""
    if os.geteuid() == 0:
        return False
    return not shutil.which("sudo") or "may not run sudo" in process.run(["sudo", "-n", "-v"], 10).err


def _rights() -> str:
    if not shutil.which("sudo"):
        return NO_RIGHTS if os.geteuid() else ROOT
    groups = process.run(["id", "-Gn"]).out.split()
    if os.geteuid() == 0 or {"sudo", "wheel", "admin"} & set(groups):
        return SUDO
    return SUDO if process.run(["sudo", "-n", "-l"], 10).status == 0 else NO_RIGHTS


def _as_typed(path: str) -> str:
    name = os.path.basename(path)
    return name if shutil.which(name) == path else shlex.quote(path)


def of_this_process(scope: str = "system") -> Reader:
    """Describe whoever has started the `cudafit` command or cudafit.pyz."""
    started = os.path.abspath(sys.argv[0])
    if zipfile.is_zipfile(started):
        return Reader(f"{_as_typed(sys.executable)} {shlex.quote(started)}", True, {}, scope, _rights())
    return Reader(_as_typed(started) if started.endswith("/cudafit") else "cudafit", False, {}, scope, _rights())


def _as_variables(words: List[str]) -> List[str]:
    """Turn the arguments of the `cudafit` command into those of ansible-playbook."""
    settings: List[str] = []
    frameworks: List[object] = []
    remaining = iter(words)
    for word in remaining:
        if word == "-e":
            settings.append(next(remaining))
        elif word == "--scope":
            settings.append("cudafit_scope=" + next(remaining))
        elif word == "--python":
            frameworks.append({"python": next(remaining)})
        elif word in _FLAGS:
            settings.append(_FLAGS[word])
        else:
            frameworks.append(word)
    settings += [json.dumps({"cudafit_frameworks": frameworks})] if frameworks else []
    return ["-e " + shlex.quote(setting) for setting in settings]


def _respelled(command: str, reader: Reader) -> Optional[str]:
    """Rewrite a command that starts with `cudafit`. Returns None where the reader has nothing that does the same."""
    own, then = re.match(r"((?:'[^']*'|[^&])*?)( && .*|)$", command).groups()  # type: ignore[union-attr]
    name, *words = shlex.split(own)[1:]
    if reader.playbooks:
        playbook = reader.playbooks.get(_PLAYBOOKS.get(name, ""))
        return " ".join([playbook, *_as_variables(words)]) + then if playbook else None
    if reader.is_portable and name not in _PORTABLE:
        return None
    return reader.program + command[len("cudafit") :]


def _in_scope(command: str, reader: Reader) -> str:
    """The user scope has no repair, as an install mends its stacks."""
    if command.startswith(REPAIR) and reader.scope == "user":
        command = INSTALL + command[len(REPAIR) :].replace(" --adopt", " -e cudafit_adopt=true")
    is_unprivileged = reader.scope == "user" or reader.rights == NO_RIGHTS
    if command.startswith(INSTALL) and is_unprivileged and not needs_root(command) and "--scope" not in command:
        return command + " --scope user"
    return command


def _rewritten(fix: Fix, reader: Reader) -> Fix:
    text = fix.text if reader.playbooks else re.sub(r"\b([Rr]un) site\.yml", rf"\1 `{INSTALL}`", fix.text)
    if not fix.command:
        return Fix(text)
    command = _in_scope(fix.command, reader)
    if needs_root(command) and (reader.rights == NO_RIGHTS or reader.scope == "user"):
        return Fix(f"{ASK_ADMIN} {text} The command is: {command}")
    if reader.rights == ROOT:
        command = re.sub(r"(^|[&|;] )sudo ", r"\1", command)
    if not command.startswith("cudafit "):
        return Fix(text, command)
    respelled = _respelled(command, reader)
    if respelled:
        return Fix(text, respelled)
    lacking = (
        "On that host, with the cudafit package or cudafit.pyz" if reader.playbooks else "With the cudafit package"
    )
    return Fix(f"{text} {lacking} (docs/install.md), the command is: {command}")


def rewrite(findings: Sequence[Finding], reader: Reader) -> List[Finding]:
    """Give each finding the fix as this reader can use it."""
    return [one._replace(fix=_rewritten(one.fix, reader)) for one in findings]
