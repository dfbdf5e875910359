"""The packages beside a framework: those that were built for another one, and those that are too new for it."""

import inspect
import re
from typing import Dict, Iterator, List, Optional

from .. import frameworks
from ..diagnose import errors
from ..fit import bounds
from ..model.causes import known_finding
from ..model.findings import Finding
from ..model.host import Environment
from ..model.matrix import Matrix
from ..model.probe_run import Event
from ..model.words import Cause
from ..probe import runner
from ..survey import site_packages
from ..survey.site_packages import Distribution
from . import elf, importing
from .trials import Subject

_OF_A_FRAMEWORK = {"torch": ("libc10", "libtorch"), "tensorflow": ("libtensorflow_framework",)}
# It opens a library of its own for the framework's CUDA, and is linked with none of the framework's.
_BUILT_FOR_A_CUDA = ("bitsandbytes",)


def _module(package: Distribution, environment: Environment) -> Optional[str]:
    """Name the top module of a package, if that is built against the framework."""
    starts = _OF_A_FRAMEWORK[environment.framework]
    for path in filter(site_packages.SHARED_LIBRARY.search, package.sizes()):
        top = re.split(r"[/.]", path)[0]
        needed = (elf.read(f"{environment.site}/{path}") or elf.Elf()).needed
        is_built_for_it = package.name in _BUILT_FOR_A_CUDA or any(name.startswith(starts) for name in needed)
        if is_built_for_it and top.isidentifier():
            return top
    return None


def extensions(environment: Environment) -> Dict[str, Distribution]:
    """List the packages that are built against the framework, by their top modules."""
    if environment.framework not in _OF_A_FRAMEWORK:
        return {}
    installed = site_packages.installed(environment.site)
    own = site_packages.of_framework(installed, environment.framework)
    others = [one for one in installed if one not in own]
    modules = {_module(package, environment): package for package in others}
    return {module: package for module, package in modules.items() if module}


def _judged(event: Event, package: Distribution, environment: Environment) -> Iterator[Finding]:
    """A package may fail to import for reasons of its own, which are no concern here."""
    framework = f"{frameworks.of(environment.framework).title} {environment.version}"
    words = " ".join((event.message or event.said).split())
    cause, has_failed = errors.of_text(words), event.state != "done"
    wants_another = bounds.unmet(package.requires(""), environment.framework, environment.release)
    if not has_failed and wants_another.startswith("=="):
        # As torchvision 0.19 beside PyTorch 2.5, which imports, and then runs the wrong kernels.
        words, cause = f"it requires {environment.framework}{wants_another}.", Cause.PACKAGE_MISMATCH
    if cause == Cause.PACKAGE_MISMATCH or (has_failed and (wants_another or cause == Cause.LIBRARY_MISSING)):
        evidence = f"{package.name} {package.version} was not built for {framework}: {words[:400] or 'it crashes.'}"
        yield known_finding(Cause.PACKAGE_MISMATCH, evidence)._replace(package=package.name)
    elif event.state == "started" or (has_failed and cause == Cause.FRAMEWORK_IMPORT_FAILED):
        evidence = f"{package.name} does not import beside {framework}: {words[:400] or 'it crashes.'}"
        fix = "If you use it, install it again, or build it on this machine."
        yield known_finding(Cause.FRAMEWORK_IMPORT_FAILED, evidence, fix, severity="warning")


def mismatches(subject: Subject, environment: Environment) -> Iterator[Finding]:
    """Import each of those in a child process, and yield the ones that do not fit."""
    packages = extensions(environment)
    due: List[str] = sorted(packages)
    while due:
        run = runner.start(
            frameworks.of(environment.framework),
            environment.python,
            runner.Trial(imports=due),
            subject.user,
            subject.variables,
            subject.timeout,
            other_main=inspect.getsource(importing),
        )
        last_events = {str(event.subject): event for event in run.events if event.rung == "import"}
        for module, event in last_events.items():
            yield from _judged(event, packages[module], environment)
        # One that ends the process leaves the rest for another.
        due = [module for module in due if module not in last_events] if last_events else []


def beyond_bounds(environment: Environment, matrix: Matrix, import_failed: bool) -> Iterator[Finding]:
    """Yield a NumPy or a protobuf that the framework cannot use.

    What the framework itself declares is often stricter than need be, and counts only once its import has failed.
    """
    installed = site_packages.installed(environment.site)
    own = site_packages.of_framework(installed, environment.framework)
    limits = bounds.known(environment.framework, environment.release, matrix)
    limits += [line for package in own for line in package.requires("")] if import_failed else []
    for package in installed:
        unmet = bounds.unmet(limits, package.name, package.version) if package.name in bounds.FRAGILE else ""
        if unmet:
            framework = f"{frameworks.of(environment.framework).title} {environment.version}"
            evidence = f"{framework} needs {package.name}{unmet}, and the environment has {package.version}."
            yield known_finding(Cause.FRAMEWORK_IMPORT_FAILED, evidence)._replace(package=package.name)
