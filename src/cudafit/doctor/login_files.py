"""The line of a login file that has set a harmful variable. cudafit names it, and never edits it."""

import glob
import os
import re
import shlex
from typing import Dict, Iterator, List, NamedTuple

from ..model.findings import Finding, Fix
from ..model.host import Account
from ..model.words import Cause
from ..system import files, process

_IN_HOME = (
    *(".bashrc", ".bash_profile", ".bash_login", ".profile", ".zshrc", ".zprofile", ".zshenv"),
    *(".cshrc", ".tcshrc", ".login", ".config/fish/config.fish", ".config/fish/conf.d/*.fish"),
)
_IN_ENVIRONMENT = ("bin/activate", "etc/conda/activate.d/*.sh")
_OF_SYSTEM = ("/etc/environment", "/etc/profile", "/etc/profile.d/*.sh", "/etc/bash.bashrc", "/etc/bashrc")
_SEARCH_PATHS = ("LD_PRELOAD", "LD_LIBRARY_PATH", "PYTHONPATH", "CUDA_HOME")


class Setting(NamedTuple):
    variable: str
    value: str  # the part of it that does the harm


def _files(account: Account, python: str) -> List[str]:
    tops = [(account.home, _IN_HOME), (os.path.dirname(os.path.dirname(python)), _IN_ENVIRONMENT)]
    patterns = [f"{glob.escape(top)}/{name}" for top, names in tops if top for name in names]
    return [path for pattern in [*patterns, *_OF_SYSTEM] for path in sorted(glob.glob(pattern))]


def _lines(setting: Setting, account: Account, python: str, variables: Dict[str, str]) -> List[str]:
    """List the lines that give a variable that value, with the other variables as they are now."""
    assignment = re.compile(rf"^[^#]*?\b{setting.variable}(?:=|\s+(?=[^\s#]))([^;#]*)")
    others = {**variables, setting.variable: ""}
    named = []
    for path in _files(account, python):
        for number, line in enumerate(files.read(path).split("\n"), 1):
            match = assignment.match(line)
            value = (
                re.sub(r"\$\{?(\w+)\}?", lambda name: others.get(name.group(1), ""), match.group(1)) if match else ""
            )
            if match and setting.value in value.replace("~/", account.home + "/"):
                named.append(f"{path}, line {number}")
    return named


def _harmful(finding: Finding, variables: Dict[str, str]) -> Iterator[Setting]:
    """Yield the settings that lead to the file which a finding names first."""
    if finding.cause == Cause.DEVICES_HIDDEN and "CUDA_VISIBLE_DEVICES" in variables:
        yield Setting("CUDA_VISIBLE_DEVICES", variables["CUDA_VISIBLE_DEVICES"])
    blamed = re.findall(r"/[^\s,:]+", finding.evidence)[: 2 if "two cuDNNs" in finding.evidence else 1]
    for variable in _SEARCH_PATHS:
        for part in filter(None, re.split("[:;]", variables.get(variable, ""))):
            directory = os.path.realpath(part)
            if any(
                (os.path.realpath(os.path.dirname(path)) + "/").startswith(directory + "/") or path == part
                for path in blamed
            ):
                yield Setting(variable, part)


def sentences(finding: Finding, account: Account, variables: Dict[str, str]) -> Iterator[str]:
    """Say where each setting that brings a finding about is made."""
    for setting in _harmful(finding, variables):
        lines = process.read_as(account.name, lambda: _lines(setting, account, finding.python, variables))  # noqa: B023
        if lines:
            yield f"{setting.variable} gets {setting.value or 'its empty value'} in {' and '.join(lines)}."


def with_lines(finding: Finding, account: Account, variables: Dict[str, str]) -> Finding:
    """Add those sentences to a finding's fix. What LD_PRELOAD names wins over every hook, so only that can go."""
    fix = finding.fix
    for variable, value in _harmful(finding, variables):
        if variable == "LD_PRELOAD":
            fix = Fix("Take it out of LD_PRELOAD, which nothing else can overrule.", "unset LD_PRELOAD")
        elif variable == "LD_LIBRARY_PATH" and "/stubs" in value and not fix.command:
            others = [part for part in re.split("[:;]", variables[variable]) if part != value]
            fix = Fix(fix.text, f"export {variable}={shlex.quote(':'.join(others))}")
    return finding._replace(fix=fix._replace(text=" ".join([fix.text, *sentences(finding, account, variables)])))
