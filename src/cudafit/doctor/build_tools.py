"""What would stop the build of a PyTorch extension. These are warnings, since most people build none."""

import os
import re
import shlex
import shutil
from typing import Iterator, Optional

from ..advice import commands
from ..fit import compilers
from ..model import versions
from ..model.causes import known_finding
from ..model.findings import Finding
from ..model.host import UNPRIVILEGED, Host
from ..model.matrix import Matrix
from ..model.words import Cause
from ..system import paths, process, trust
from .trials import Subject


def _answer(subject: Subject, program: str, option: str, pattern: str) -> str:
    """Ask a program for its version. Root runs none that a user can write."""
    user = UNPRIVILEGED if subject.user == "root" and trust.exposure(program) else subject.user
    return "".join(re.findall(pattern, process.run([program, option], 10, subject.variables, user).out)[:1])


def _which(subject: Subject, name: str) -> Optional[str]:
    return shutil.which(name, path=subject.variables.get("PATH", ""))


def _right_toolkit(cuda: str) -> str:
    """Write the command that names a toolkit of this CUDA that the host has, or else installs one."""
    there = {os.path.dirname(os.path.dirname(path)) for path in commands.installed_toolkits("bin/nvcc")}
    by_release = {home.rpartition("-")[2]: home for home in there}
    release = compilers.nearest_nvcc(cuda, list(by_release))
    if not release:
        return commands.toolkit(cuda)
    home = shlex.quote(by_release[release])
    return f'export CUDA_HOME={home} PATH={home}/bin:"$PATH"'


def _host_compiler(subject: Subject, nvcc: str, host: Host, matrix: Matrix) -> Iterator[Finding]:
    named = subject.variables.get("CC") or subject.variables.get("NVCC_CCBIN") or "gcc"
    program = _which(subject, named)
    gcc = _answer(subject, program, "--version", r"(?:gcc|g\+\+|cc).*? (\d+)\.\d+\.\d+") if program else ""
    if not gcc or not versions.within(nvcc, min(matrix.cuda.newest_gcc, key=versions.key)):
        return
    newest = compilers.newest_gcc(nvcc, matrix)
    if int(gcc) > newest:
        evidence = f"{program} is gcc {gcc}, and nvcc {nvcc} accepts up to gcc {newest}."
        there = [major for major in range(newest, compilers.OLDEST_GCC - 1, -1) if _which(subject, f"g++-{major}")]
        command = commands.use_gcc(there[0]) if there else commands.install_gcc(newest, host.manager)
        fix = "To build an extension, name an older compiler."
        yield known_finding(Cause.HOST_COMPILER_UNSUPPORTED, evidence, fix, command, severity="warning")


def findings(subject: Subject, cuda: str, host: Host, matrix: Matrix) -> Iterator[Finding]:
    """Judge the nvcc that PyTorch would take, which was built with this CUDA. To have none at all is no fault."""
    home = subject.variables.get("CUDA_HOME") or subject.variables.get("CUDA_PATH")
    program = f"{home}/bin/nvcc" if home else _which(subject, "nvcc") or paths.CUDA_LINK + "/bin/nvcc"
    nvcc = _answer(subject, program, "--version", r"release (\d+\.\d+)")
    fix = f"To build an extension, name a toolkit of CUDA {cuda} in CUDA_HOME."
    if home and not os.path.isdir(home):
        evidence = f"CUDA_HOME is {home}, which does not exist."
        yield known_finding(Cause.BUILD_TOOLS_MISSING, evidence, fix, _right_toolkit(cuda), severity="warning")
    elif nvcc and versions.major(nvcc) != versions.major(cuda):
        evidence = f"{program} is of CUDA {nvcc}, and PyTorch was built with {cuda}."
        yield known_finding(Cause.TOOLKIT_MISMATCH, evidence, fix, _right_toolkit(cuda), severity="warning")
    elif nvcc:
        yield from _host_compiler(subject, nvcc, host, matrix)
