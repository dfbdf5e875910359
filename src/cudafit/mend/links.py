"""Which of the files that a host has already would give a framework the right libraries."""

import glob
import os
from typing import Dict, List, NamedTuple, Optional, Set

from .. import frameworks
from ..advice import commands
from ..doctor import libraries, shadows, trials
from ..doctor.environment import Case
from ..doctor.libraries import DRIVER, Library
from ..doctor.loader import Copy, Loader
from ..doctor.trials import Subject
from ..fit.needs import Needs
from ..model import versions
from ..model.host import Environment
from ..model.plan import VersionRange
from ..model.words import Cause
from ..stack.home import LIBDEVICE
from ..system import paths

PTXAS = "bin/ptxas"


class Links(NamedTuple):
    targets: Dict[str, str]  # the file behind each link, by its name in the hook's directory
    lacking: List[str]  # the names for which the host has no file that fits


def brings_wheels(environment: Environment) -> bool:
    """Say whether the framework requires NVIDIA's wheels, which are then the only right libraries."""
    return bool(frameworks.of(environment.framework).bundled and environment.build and environment.build.libraries)


def _own_roots(environment: Environment) -> List[str]:
    """List the directories with a lib/ that belong to the environment, its own wheels first."""
    downloads = paths.own_libraries(environment.site, frameworks.of(environment.framework).package) + "/wheels"
    patterns = [glob.escape(environment.site) + "/nvidia/*", glob.escape(downloads) + "/*/nvidia/*"]
    return [*(root for pattern in patterns for root in sorted(glob.glob(pattern))), *filter(None, [environment.conda])]


class _Choosy(Loader):
    """A loader that looks in the environment first, and passes over every copy that would not do."""

    def __init__(self, case: Case, subject: Subject, environment: Environment, needs: Needs) -> None:
        own = [root + "/lib" for root in _own_roots(environment)]
        own += [os.path.dirname(libraries.caller(environment))] if libraries.caller(environment) else []
        search_path = [subject.variables.get("LD_LIBRARY_PATH", ""), *commands.installed_toolkits("lib64")[::-1]]
        super().__init__(environment.python, {"LD_LIBRARY_PATH": ":".join(filter(None, search_path))}, case.cached, own)
        self.subject, self.environment, self.needs = subject, environment, needs
        self.rejected: Set[str] = set()
        self.cudnn_directory = ""

    def _is_right_cudnn(self, copy: Copy) -> bool:
        """Only the library can tell its version, so it is loaded in a child process, which is shown no GPU."""
        directory = os.path.dirname(copy.path)
        resolved = libraries.resolve(self.environment, Loader(self.program, {}, self.cached, [directory, *self.first]))
        parts = [one.sound for soname, one in resolved.items() if soname.startswith("libcudnn_")]
        if not all(part and os.path.dirname(part.path) == directory for part in parts):
            return False
        run = trials.without_framework(self.subject._replace(variables={"CUDA_VISIBLE_DEVICES": ""}), resolved)
        wanted = VersionRange(self.needs.cudnn_least, self.needs.cudnn_below)
        # A part that lacks cuBLAS is no fault of cuDNN's.
        return all(
            one.cause == Cause.LIBRARY_MISSING for one in trials.cudnn_findings(run, wanted, self.needs.build.cuda)
        )

    def _will_do(self, soname: str, copy: Copy) -> bool:
        is_foreign = brings_wheels(self.environment) and not copy.real.startswith(
            os.path.realpath(self.environment.site)
        )
        if is_foreign or copy.dangles or copy.real in self.rejected or libraries.impostor(soname, copy):
            return False
        if soname.startswith("libcudnn_"):
            return os.path.dirname(copy.path) == self.cudnn_directory
        return not soname.startswith("libcudnn.") or self._is_right_cudnn(copy)

    def copies(self, soname: str, caller: str = "") -> List[Copy]:
        chosen = next((copy for copy in super().copies(soname, caller) if self._will_do(soname, copy)), None)
        if chosen and soname.startswith("libcudnn."):
            self.cudnn_directory = os.path.dirname(chosen.path)
        return [chosen] if chosen else []


def _fitting(search: _Choosy, environment: Environment) -> Dict[str, Library]:
    """Resolve the libraries, until none lacks a symbol that another needs."""
    while True:
        resolved = libraries.resolve(environment, search)
        too_old = [lack.library.copies[0].real for lack in shadows.lacks(environment, resolved)]
        if not too_old:
            return {soname: library for soname, library in resolved.items() if soname != DRIVER}
        search.rejected.update(too_old)


def _opened_later(search: _Choosy, needs: Needs) -> Dict[str, str]:
    """Find what is opened only by the work that needs it: the other parts of cuDNN, NVRTC, NCCL and the profiler."""
    names = [f"lib{name}.so.{needs.cuda_major}*" for name in ("nvrtc", "nvrtc-builtins", "cupti")]
    patterns = [
        f"{glob.escape(place)}/{name}" for place in search.first for name in [*names, "libcurand.so.10", "libnccl.so.2"]
    ]
    if search.cudnn_directory:
        patterns.append(f"{glob.escape(search.cudnn_directory)}/libcudnn_*.so.{versions.major(needs.cudnn_least)}")
    there = [path for pattern in patterns for path in glob.glob(pattern) if os.path.exists(path)]
    return {os.path.basename(path): path for path in reversed(there)}


def _of_compiler(environment: Environment, needs: Needs) -> Dict[str, Optional[str]]:
    """Find ptxas and libdevice. conda has the latter in lib/."""
    toolkits = [os.path.dirname(os.path.dirname(path)) for path in commands.installed_toolkits(PTXAS)]
    roots = _own_roots(environment) + [root for root in toolkits if needs.admits_toolkit(root.rpartition("-")[2])]
    places = {PTXAS: [PTXAS], LIBDEVICE: [LIBDEVICE, "lib/libdevice.10.bc"]}
    candidates = {name: [f"{root}/{place}" for root in roots for place in places[name]] for name in places}
    return {name: next(filter(os.path.isfile, candidates[name]), None) for name in places}


def _real_driver(case: Case, subject: Subject, environment: Environment) -> Dict[str, str]:
    """Find the system's driver, where a variable of the account's leads to another file."""
    plain = Library(DRIVER, Loader(environment.python, {}, case.cached, [paths.WSL_LIBRARIES]).copies(DRIVER), "").sound
    taken = Library(DRIVER, Loader(environment.python, subject.variables, case.cached, []).copies(DRIVER), "")
    is_compat = taken.sound and "compat" in taken.sound.path
    return {DRIVER: plain.path} if plain and taken.winner and taken.winner.real != plain.real and not is_compat else {}


def choose(case: Case, subject: Subject, environment: Environment, needs: Needs) -> Links:
    """Choose a file for each library and program that the framework needs, and list those that have none."""
    search = _Choosy(case, subject, environment, needs)
    resolved = _fitting(search, environment)
    by_soname = {
        **_opened_later(search, needs),
        **{name: one.sound and one.sound.path for name, one in resolved.items()},
    }
    if needs.of.needs_nvrtc:
        nvrtc = "libnvrtc.so.11.2" if needs.cuda_major == 11 else f"libnvrtc.so.{needs.cuda_major}"
        by_soname.setdefault(nvrtc, next((copy.path for copy in search.copies(nvrtc)), None))
    by_soname.update(_real_driver(case, subject, environment))
    targets = {"lib64/" + soname: path for soname, path in by_soname.items()}
    if case.host.wsl:
        targets["lib64/libcuda.so"] = f"{paths.WSL_LIBRARIES}/{DRIVER}"  # cuDNN 8 opens it by this name, beside itself
    if needs.of.probe.uses_xla:
        targets.update(_of_compiler(environment, needs))
    return Links(
        {name: path for name, path in targets.items() if path}, [name for name in targets if not targets[name]]
    )
