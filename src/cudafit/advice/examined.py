"""The fixes of the doctor's findings, from all that it knows of the host and of the environment."""

import os
import shlex
from typing import List, Optional, Sequence

from .. import frameworks
from ..fit import needs
from ..model import versions
from ..model.causes import CAUSES, FIX, INSTALL, INSTALL_DRIVER, OF_LIBRARIES, REPAIR, REPLACE_DRIVER
from ..model.findings import Fault, Finding, Fix
from ..model.host import Environment, Host
from ..model.stack import Stack
from ..model.words import Cause
from ..survey import site_packages
from ..system import paths
from . import commands, replacement
from .replacement import Replacement, Setting


def why_not_mendable(site: str) -> str:
    """Say why this account may not change the packages in a directory, if it may not."""
    if site.startswith("/usr/lib/"):
        return f"{site} belongs to the system's packages."
    if os.stat(site).st_uid != os.geteuid():
        return f"{site} belongs to another account, and only its owner changes it."
    return "" if os.access(site, os.W_OK) else f"{site} cannot be written."


def has_own_prefix(environment: Environment) -> bool:
    """Say whether it is a virtual or a conda environment, with the framework inside."""
    top = os.path.dirname(os.path.dirname(environment.python))
    return environment.site.startswith(top + "/") and bool(environment.conda or os.path.exists(top + "/pyvenv.cfg"))


def is_of_libraries(finding: Finding) -> bool:
    """Say whether the right libraries cure it. A mismatch that blames no package is of NVIDIA's wheels."""
    is_of_wheels = finding.cause == Cause.PACKAGE_MISMATCH and not finding.package
    is_for_cudafit = bool(finding.python) and (finding.fix.command or "").startswith((FIX, REPAIR))
    return finding.is_error and is_for_cudafit and (finding.cause in OF_LIBRARIES or is_of_wheels)


def mend_stack(stack: Stack) -> str:
    """Write the command that mends a stack of cudafit's own."""
    prefix = stack.home.rpartition("/stacks/")[0]
    if not os.path.exists(paths.State(prefix + "/state").ledger):
        return REPAIR
    return f"{INSTALL} --scope user -e {shlex.quote('cudafit_prefix=' + prefix)}"


def _fix_command(setting: Setting) -> str:
    """The framework is named where the environment has others."""
    environment = setting.environment
    there = [name for name in frameworks.IN_PYTHON if site_packages.of_framework(setting.packages, name)]
    return commands.about(FIX, environment.python, environment.framework if len(there) > 1 else "")


def _for_libraries(setting: Setting, has_fix: bool) -> str:
    environment = setting.environment
    can_be_adopted = environment.framework in frameworks.ALL and environment.build and environment.build.libraries
    if can_be_adopted and not has_fix:
        return f"{REPAIR} --python {shlex.quote(environment.python)} --adopt"
    return _fix_command(setting)


def _rebuild(setting: Setting, finding: Finding) -> Fix:
    """For a package of which cudafit knows no release that fits."""
    package = setting.package(finding.package)
    if not package or not package.is_wheel or not all(one.is_wheel for one in setting.own):
        return Fix("Take it and the framework from the same place: both from conda, or both from pip.")
    if package.name == "bitsandbytes":
        return Fix(
            "A later release has code for more CUDA versions.", replacement.pip(setting, "install") + " -U bitsandbytes"
        )
    options = f"--force-reinstall --no-deps --no-cache-dir --no-build-isolation --no-binary {shlex.quote(package.name)}"
    command = f"{replacement.pip(setting, 'install')} {options} {shlex.quote(package.requirement())}"
    return Fix("Build it again beside this framework, which takes nvcc and a compiler.", command)


def _no_build(setting: Setting) -> Fix:
    """For GPUs that no build for the environment's Python serves."""
    name, python = setting.environment.framework, setting.environment.python_version
    text = f"cudafit knows no build of it for these GPUs, this driver and Python {python}. A plan names what does work."
    return Fix(text, f"cudafit plan {name}")


def _of_environment(setting: Setting, finding: Finding, change: Replacement, has_fix: bool) -> Fix:
    environment = setting.environment
    if finding in change.cures:
        wanted = [line for line in change.install if line not in replacement.as_it_is(setting) or change.framework]
        text = f"Install {', '.join(wanted[:1] if change.framework else wanted)} in this environment."
        may_install = has_fix and has_own_prefix(environment)
        return Fix(text, _fix_command(setting) if may_install else replacement.by_hand(setting, change))
    if is_of_libraries(finding) and environment.build:
        return Fix(finding.fix.text, _for_libraries(setting, has_fix))
    if finding.cause == Cause.PACKAGE_MISMATCH:
        return _rebuild(setting, finding)
    if finding.is_error and finding.cause in (Cause.CPU_ONLY_BUILD, Cause.GPU_UNSUPPORTED):
        return _no_build(setting)
    if finding.cause == Cause.DRIVER_TOO_OLD and not setting.host.wsl:
        return Fix(finding.fix.text, _newer_driver(setting))
    return Fix(finding.fix.text) if finding.fix.command == FIX else finding.fix


def _newer_driver(setting: Setting) -> str:
    """Name the long-term branch where that is enough, since it serves GPUs that later ones have dropped."""
    environment, branch = setting.environment, max(setting.matrix.driver.long_term)
    if not environment.build:
        return REPLACE_DRIVER
    try:
        fit = needs.of_build(
            environment.framework, environment.release, environment.build, setting.cards, setting.matrix
        )
    except Fault:
        return REPLACE_DRIVER
    if any((card.generation.max_branch or branch) < branch for card in setting.cards):
        return REPLACE_DRIVER
    return f"{INSTALL_DRIVER} -e cudafit_driver={max(branch, versions.major(fit.driver_least))}"


def of_environment(
    setting: Setting, findings: Sequence[Finding], stack: Optional[Stack], has_fix: bool
) -> List[Finding]:
    """Give the findings of one environment their fixes. `has_fix` says that the reader has `cudafit fix`."""
    if stack and stack.environment.ours:
        mendable = (REPAIR, FIX)
        return [
            one._replace(fix=one.fix._replace(command=mend_stack(stack))) if one.fix.command in mendable else one
            for one in findings
        ]
    change, has_fix = replacement.choose(setting, findings), has_fix and not why_not_mendable(setting.environment.site)
    return [one._replace(fix=_of_environment(setting, one, change, has_fix)) for one in findings]


def _move_aside(path: str) -> Fix:
    directory, name = os.path.split(path)
    aside = f"{directory}/cudafit-aside.{name}.bak"
    return Fix("It is of no use to any program. Move it aside.", f"mv -n {shlex.quote(path)} {shlex.quote(aside)}")


def of_host(host: Host, finding: Finding, framework: str) -> Finding:
    """Fit a fix to the host's package manager, to WSL, and to the framework that a new driver is for."""
    command = finding.fix.command or ""
    is_own_file = finding.file and os.geteuid() != 0 and os.access(os.path.dirname(finding.file), os.W_OK)
    if command == REPAIR and is_own_file:
        return finding._replace(fix=_move_aside(finding.file))
    if command.startswith(INSTALL_DRIVER) and host.wsl and "cudafit_containers" not in command:
        return finding._replace(fix=Fix("Install NVIDIA's current driver in Windows, and run `wsl --shutdown` there."))
    if command.startswith(INSTALL_DRIVER) and framework in frameworks.ALL:
        command = f"{INSTALL} {framework}{command[len(INSTALL) :]}"
    elif finding.cause in CAUSES and command == CAUSES[finding.cause].command:
        command = commands.BY_MANAGER.get(host.manager, {}).get(finding.cause, command)
    return finding._replace(fix=finding.fix._replace(command=command or None))
