"""Which packages of a user's environment must change, so that its framework has CUDA code for the GPUs and imports."""

import contextlib
import shlex
from typing import List, NamedTuple, Optional, Sequence

from .. import frameworks
from ..fit import bounds, companions
from ..fit.hardware import Card
from ..fit.needs import Needs
from ..fit.releases import Chooser
from ..fit.requirement import Requirement
from ..model import versions
from ..model.findings import Fault, Finding
from ..model.host import Environment, Host
from ..model.matrix import Matrix
from ..model.request import Request
from ..model.words import Cause
from ..survey import site_packages
from ..survey.site_packages import Distribution

_OF_THE_BUILD = (Cause.CPU_ONLY_BUILD, Cause.GPU_UNSUPPORTED, Cause.DRIVER_TOO_OLD)


class Replacement(NamedTuple):
    cures: List[Finding] = []
    install: List[str] = []  # requirements
    remove: List[str] = []  # projects that go first, since one that is installed has their files or their version
    framework: Optional[Needs] = None  # where it becomes another build


class Setting(NamedTuple):
    """An environment on its host."""

    environment: Environment
    packages: Sequence[Distribution]
    host: Host
    cards: Sequence[Card]
    matrix: Matrix
    has_torch_index: bool = True  # until that has failed to serve

    def package(self, name: str) -> Optional[Distribution]:
        return next((one for one in self.packages if one.name == name), None)

    @property
    def own(self) -> List[Distribution]:
        """The packages that the framework consists of."""
        return site_packages.of_framework(self.packages, self.environment.framework)


def _fitting(setting: Setting) -> List[Needs]:
    """List the builds that work with the host's GPUs and driver, and with the environment's Python."""

    def check_driver(candidate: Needs) -> None:
        driver = setting.host.driver.installed
        if setting.cards and driver and not versions.within(driver, candidate.driver_least):
            raise Fault(Cause.DRIVER_TOO_OLD, "", "")

    chooser = Chooser(Request(), setting.host, setting.cards, setting.matrix, check_driver)
    candidates = chooser.best_first(chooser.fitting(Requirement(setting.environment.framework, ())))
    candidates = [one for one in candidates if setting.has_torch_index or not one.build.index_]
    return [one for one in candidates if setting.environment.python_version in one.build.python]


def other_build(setting: Setting, causes: Sequence[Cause]) -> Optional[Needs]:
    """Choose a build of the same release, else the nearest release, from PyPI if that has one.

    An old driver alone moves it to no other release.
    """
    environment = setting.environment
    present = (environment.release, environment.build.cuda if environment.build else "")
    candidates = [one for one in _fitting(setting) if (one.version, one.build.cuda) != present]
    if Cause.GPU_UNSUPPORTED in causes or any(not one.warnings for one in candidates):
        candidates = [one for one in candidates if not one.warnings]
    of_release = [one for one in candidates if one.version == environment.release]
    if of_release or set(causes) == {Cause.DRIVER_TOO_OLD}:
        return next(iter(of_release), None)
    candidates = [one for one in candidates if not one.build.index_] or candidates
    releases = sorted({one.version for one in candidates}, key=versions.key)
    up_to_now = [release for release in releases if versions.within(environment.release, release)]
    nearest = up_to_now[-1:] or releases[:1]
    return next((one for one in candidates if [one.version] == nearest), None)


def _companion(name: str, torch: Needs, matrix: Matrix) -> List[str]:
    with contextlib.suppress(Fault):
        return [companions.pin(companions.Companion(name), torch, matrix)]
    return []


def _with_build(setting: Setting, cured: List[Finding], target: Needs) -> Replacement:
    beside = [name for name in companions.NAMES if setting.package(name)] if target.of.name == "torch" else []
    pins = {name: _companion(name, target, setting.matrix) for name in beside}
    remove = ([one.name for one in setting.own] or [target.of.name]) + [name for name in beside if pins[name]]
    install = [target.requirement, *target.bounds, *(pin for name in beside for pin in pins[name])]
    return Replacement(cured, install, remove, target)


def _as_installed(setting: Setting) -> Optional[Needs]:
    """Describe the environment's own PyTorch, if it is a wheel that the matrix knows."""
    environment = setting.environment
    if not environment.build or not all(one.is_wheel for one in setting.own):
        return None
    wanted = Requirement("torch", ("==" + environment.release,), build=environment.version.partition("+")[2])
    chooser = Chooser(Request(), setting.host, (), setting.matrix, lambda _: None)
    return next((one for one in chooser.fitting(wanted) if one.build.index_ == wanted.build), None)


def _for_package(setting: Setting, finding: Finding) -> Replacement:
    """Choose another release of the package that a finding blames."""
    environment, package = setting.environment, setting.package(finding.package)
    if not package:
        return Replacement()
    if package.name in bounds.FRAGILE:
        # The installer reads the framework's own bounds from its requirement.
        known = bounds.known(environment.framework, environment.release, setting.matrix)
        return Replacement([finding], [line for line in known if line.startswith(package.name)] or [package.name])
    torch = _as_installed(setting) if environment.framework == "torch" else None
    if torch and package.name in companions.NAMES:
        pin = _companion(package.name, torch, setting.matrix)
        return Replacement([finding], pin, [package.name]) if pin else Replacement()
    if bounds.unmet(package.requires(""), environment.framework, environment.release) and not package.origin():
        return Replacement([finding], [package.name])
    return Replacement()


def as_it_is(setting: Setting) -> List[str]:
    """Write the requirements that keep the framework, with the NVIDIA wheels that it brings."""
    environment = setting.environment
    extra = frameworks.of(environment.framework).extra(environment.build) if environment.build else ""
    extras = {environment.framework: f"[{extra}]" if extra else ""}
    return [f"{one.name}{extras.get(one.name, '')}=={one.version}" for one in setting.own]


def choose(setting: Setting, findings: Sequence[Finding]) -> Replacement:
    """Choose the packages that cure as many of an environment's errors as packages can."""
    errors = [one for one in findings if one.is_error and one.python == setting.environment.python]
    of_build = [one for one in errors if one.cause in _OF_THE_BUILD]
    target = other_build(setting, [one.cause for one in of_build]) if of_build else None
    if target:
        coming_along = [one for one in errors if one.package in (*bounds.FRAGILE, *companions.NAMES)]
        return _with_build(setting, of_build + coming_along, target)
    whole = Replacement()
    for part in (_for_package(setting, one) for one in errors):
        whole = Replacement(whole.cures + part.cures, whole.install + part.install, whole.remove + part.remove)
    return whole._replace(install=[*as_it_is(setting), *whole.install]) if whole.cures else whole


def pip(setting: Setting, verb: str) -> str:
    """Write the start of a command of pip's for the environment. One that uv has made has no pip."""
    python = shlex.quote(setting.environment.python)
    if setting.package("pip") or not any(one.is_from_uv for one in setting.packages):
        return f"{python} -m pip {verb}" + (" -y" if verb == "uninstall" else "")
    return f"uv pip {verb} --python {python}"


def by_hand(setting: Setting, replacement: Replacement) -> str:
    """Write the command that makes the change without cudafit."""
    links = Request().torch_link_options(companions.links(replacement.install))
    install = " ".join([pip(setting, "install"), *map(shlex.quote, [*links, *replacement.install])])
    removal = " ".join([pip(setting, "uninstall"), *map(shlex.quote, replacement.remove)])
    return f"{removal} && {install}" if replacement.remove else install
