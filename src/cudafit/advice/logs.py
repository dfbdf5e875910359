"""The fix for a fault in a log, from what the log itself tells."""

import os
import re
import shlex
from typing import Dict, List, Optional

from .. import frameworks
from ..fit import hardware, needs
from ..fit.hardware import Card
from ..model import versions
from ..model.causes import CAUSES, DOCTOR, FIX, INSTALL
from ..model.findings import Fault, Fix
from ..model.host import Gpu
from ..model.matrix import Matrix
from ..model.words import Cause
from . import clues, commands
from .clues import Clues, Excerpt
from .log_rules import RULES, Rule

_TITLES = {framework.package: framework.title for framework in frameworks.IN_PYTHON.values()}


def _torch_for(card: Card, matrix: Matrix) -> str:
    """Name in a sentence the first and the last build of PyTorch that have code for a GPU."""
    fitting = []
    for version in sorted(matrix.releases["torch"], key=versions.key):
        for build in (build for build in matrix.releases["torch"][version] if build.architecture == "x86_64"):
            try:
                fit = needs.of_build("torch", version, build, [card], matrix)
            except Fault:
                continue
            fitting += [] if fit.warnings else [f"{version}+{fit.build_name}"]
    if not fitting:
        return "No build that cudafit knows has."
    return f"The first build that has is {fitting[0]}, and the newest is {fitting[-1]}."


def _usual_cuda(releases: List[str]) -> str:
    """The newest major needs the newest driver, so one before it is taken where that serves."""
    return versions.newest(*([one for one in releases if not versions.within(one, "13")] or releases))


def _of_capability(sm: str, matrix: Matrix) -> Dict[str, str]:
    """Work out what serves a compute capability that is written as 86 or 8.6."""
    capability = "{}.{}".format(*divmod(int(sm.replace(".", "")), 10))
    values = {"capability": capability, "toolkit_for_it": ""}
    try:
        (card,) = hardware.identify([Gpu("The GPU", capability=capability)], matrix)
    except Fault:
        return {**values, "torch_for_it": "No build that cudafit knows has.", "nvcc_for_it": "CUDA 11 has dropped it."}
    row = card.generation
    known = [release for release in matrix.cuda.own_branch if versions.within(release, row.cuda_from, row.cuda_below)]
    release = _usual_cuda(known)
    return {
        **values,
        "torch_for_it": _torch_for(card, matrix),
        "nvcc_for_it": f"That of CUDA {release} does.",
        "toolkit_for_it": commands.toolkit(release),
    }


def _about(command: str, told: Clues) -> str:
    """An environment may hold several frameworks. CuPy's log does not tell which of its projects it is."""
    framework = next((name for name, one in frameworks.IN_PYTHON.items() if one.package == told.program), "")
    return commands.about(command, told.python, "" if told.program == "cupy" else framework)


def _values(told: Clues, groups: Dict[str, str], matrix: Matrix) -> Dict[str, str]:
    """List what a rule may name."""
    python = shlex.quote(told.python or "python3")
    doctor, fix = _about(DOCTOR, told), _about(FIX, told)
    values = {
        "title": _TITLES.get(told.program, "the framework"),
        "python": python,
        "pip": f"{python} -m pip",
        "conda_prefix": f"-p {shlex.quote(os.path.dirname(os.path.dirname(told.python)))} " if told.python else "",
        "fix": fix,
        "doctor": doctor,
        "fix_or_doctor": doctor if told.program == "other" else fix,
        "branch": str(max(matrix.driver.long_term)),
        "usual_cuda": _usual_cuda(list(matrix.cuda.own_branch)),
        "install_gcc_10": commands.install_gcc(10, told.manager),
        **groups,
    }
    if "below" in groups:
        values["gcc"] = str(int(groups["below"]) - 1)
    if "gcc" in values:
        values["install_gcc"] = commands.install_gcc(int(values["gcc"]), told.manager)
    if "kernel" in groups:
        values["build_module"] = commands.build_module(groups["kernel"], told.manager)
    return {**values, **_of_capability(groups["sm"], matrix)} if "sm" in groups else values


def _groups(rule: Rule, told: Clues, text: str) -> Optional[Dict[str, str]]:
    """Return the groups of a rule's pattern, if the rule holds."""
    is_for_it = told.program in (rule.programs or [told.program]) and rule.manager in ("", told.manager)
    match = re.search(rule.when, text, re.I | re.A) if is_for_it and (told.is_windows or not rule.on_windows) else None
    return match.groupdict() if match else None


def _of_catalogue(cause: Cause, told: Clues) -> Fix:
    command = commands.BY_MANAGER.get(told.manager, {}).get(cause, CAUSES[cause].command)
    if command == FIX:
        command = _about(FIX, told)
    elif command and command.startswith(INSTALL + " -e") and told.program in ("torch", "jax"):
        command = f"{INSTALL} {told.program}{command[len(INSTALL) :]}"
    return Fix(CAUSES[cause].fix, command)


def advise(cause: Cause, excerpt: Excerpt, own_manager: str, matrix: Matrix) -> Fix:
    """Write the fix. A log that names no package manager is taken to be from a system like this one."""
    told = clues.of(excerpt)
    told = told._replace(manager=told.manager or own_manager)
    fix = _of_catalogue(cause, told)
    for rule in RULES.get(cause, []):
        # The fault's own line comes first, so that a group is taken from it.
        groups = _groups(rule, told, f"{excerpt.line} {excerpt.near}")
        if groups is not None:
            values = _values(told, groups, matrix)
            fix = Fix(rule.text.format(**values), (rule.command or "").format(**values) or None)
            break
    return Fix(fix.text) if told.is_windows else fix
