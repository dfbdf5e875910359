"""Building an environment's packages from source, as its owner, once the framework and the compiler are there."""

import os
import pathlib
import tarfile
import urllib.parse
from typing import Dict, List

from ..fit.requirement import project_name
from ..model.findings import Fault
from ..model.project import Source
from ..model.request import Request
from ..model.stack import Stack
from ..model.words import Cause
from ..stack import builds, cuda_home
from ..survey import integrity, site_packages
from ..system import files, paths, process
from . import environment, uv
from .uv import Uv

# nvcc takes gigabytes for one file, and builds run on machines that others depend on.
_MEMORY_PER_JOB = 6 << 30


def _unpack(archive: str, place: str, owner: str) -> None:
    """Root opens the controller's archive, and the owner unpacks it."""

    def unpack() -> None:
        files.remove(os.path.dirname(place))
        os.makedirs(os.path.dirname(place))
        with tarfile.open(fileobj=file) as tar:
            tar.extractall(os.path.dirname(place))

    with open(archive, "rb") as file:
        process.as_user(owner, unpack)


def _variables(stack: Stack) -> Dict[str, str]:
    """The environment variables of a build: as many jobs as the memory allows, and the stack's compiler."""
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    jobs = str(max(1, min(len(os.sched_getaffinity(0)), memory // _MEMORY_PER_JOB)))
    programs = [os.path.dirname(stack.python)]
    variables = {"MAX_JOBS": jobs, "CMAKE_BUILD_PARALLEL_LEVEL": jobs}
    if stack.compiler:
        programs += [cuda_home.path(stack) + name for name in ("/bin", "/host")]
        # Many a setup.py leaves its CUDA code out where it sees no GPU, as on a login node.
        variables.update(cuda_home.variables(stack.compiler), CUDA_HOME=cuda_home.path(stack), FORCE_CUDA="1")
    return {**variables, "PATH": ":".join([*programs, process.SYSTEM_PATH])}


def _name_given(stack: Stack, source: Source) -> str:
    """Name the package that a build has installed. That of a directory or an address says where it came from."""
    if source.name:
        return source.name
    origin = pathlib.Path(builds.place(stack, source)).as_uri() if source.is_local else source.requirement
    installed = site_packages.installed(stack.environment.site)
    same = [one for one in installed if one.origin() and _place_of(one.origin()) == _place_of(origin)]
    if not same:
        raise Fault(
            Cause.BUILD_FAILED, f"{source.label} was built, and gave no package.", "Write it as NAME @ ADDRESS."
        )
    return same[0].name


def _place_of(address: str) -> str:
    """Cut an address down to its path, less a git revision."""
    path = urllib.parse.unquote(urllib.parse.urlsplit(address).path)
    return os.path.realpath(path) if address.startswith("file:") else path.partition("@")[0]


def _build(tool: Uv, source: Source) -> None:
    """Build one package from its source and install it, leaving the pinned versions as they are."""
    stack, pins = tool.stack, tool.cache + "/cudafit-pins.txt"
    options = ["--no-build-isolation"] if source.needs_framework else []
    if source.dependencies_known:
        options.append("--no-deps")
    else:
        process.as_user(tool.owner, lambda: files.write(pins, "\n".join(stack.environment.requirements)))
        options += ["--constraints", pathlib.Path(pins).as_uri()]
    if source.name:
        # uv would take a wheel from its cache that was built for another PyTorch, or other GPUs.
        tool.run("cache", "clean", "--", source.name)
        options.append("--reinstall-package=" + source.name)
    target = source.requirement
    if source.is_local:
        extras = f"[{','.join(source.extras)}]" if source.extras else ""
        target = pathlib.Path(builds.place(stack, source)).as_uri() + extras
    wanted = ["--editable", target] if source.editable and source.is_local else ["--", target]
    tool.check(tool.attempt([*options, *wanted], **_variables(stack)), source.label)


def _drop_unwanted(tool: Uv) -> Dict[str, str]:
    """Remove the packages and the copies of earlier builds, and return those that stay."""
    stack, before = tool.stack, builds.finished(tool.stack)
    kept = {key: name for key, name in before.items() if key in builds.keys(stack)}
    pinned = [project_name(pin) for pin in stack.environment.requirements]
    named = [source.name for source in stack.sources()]
    tool.uninstall(sorted(set(before.values()) - {*kept.values(), *pinned, *named}))
    places = [os.path.dirname(builds.place(stack, source)) for source in stack.sources() if source.is_local]

    def remove_copies() -> None:
        top = stack.environment.path + paths.SOURCES
        for name in os.listdir(top) if os.path.isdir(top) else []:
            if f"{top}/{name}" not in places:
                files.remove(f"{top}/{name}")

    process.as_user(tool.owner, remove_copies)
    return kept


def lacking_archives(stack: Stack, archives: Dict[str, str]) -> List[str]:
    """List the controller's paths of which the due builds need a copy."""
    copied = [source for source in integrity.sources_to_build(stack) if source.is_local and not source.in_place]
    return [source.requirement for source in copied if source.requirement not in archives]


def build_all(stack: Stack, request: Request, archives: Dict[str, str]) -> None:
    """Build what is due. Each finished build is recorded at once, so an interrupted run goes on from there."""
    tool = uv.of(stack, request)
    environment.directory_of(tool.owner, tool.cache)
    due, built = integrity.sources_to_build(stack), _drop_unwanted(tool)

    def record() -> None:
        process.as_user(tool.owner, lambda: files.write_json(stack.environment.path + paths.BUILT, built))

    def end() -> None:
        environment.tidy(tool.cache, stack.environment)
        files.remove(unfinished)

    record()
    # If this process is killed, the next run sees the mark, and clears what uv left half done.
    unfinished = stack.environment.path + integrity.BUILDING
    process.as_user(tool.owner, lambda: files.write(unfinished, ""))
    try:
        for source in due:
            if source.is_local and not source.in_place:
                _unpack(archives[source.requirement], builds.place(stack, source), tool.owner)
            _build(tool, source)
            built[builds.key(stack, source)] = _name_given(stack, source)
            record()
        process.as_user(tool.owner, lambda: files.remove(stack.environment.path + paths.BUILD_LOG))
    finally:
        process.as_user(tool.owner, end)
