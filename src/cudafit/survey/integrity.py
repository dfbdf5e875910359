"""Whether a stack's unpacked libraries and its environment are whole."""

import csv
import glob
import pwd
import struct
from typing import Dict, Iterator, List, Sequence

from .. import frameworks
from ..fit import requirement
from ..model.project import Source
from ..model.stack import Compiler, Stack, StackEnvironment
from ..stack import builds
from ..system import files, process, tools
from ..system.reader import disk
from . import conda_packages, environments, site_packages
from .site_packages import Distribution

# In an environment of ours: the requirements that it was built with, and the sign of a build that has not ended.
MARKER = "/cudafit.json"
BUILDING = "/cudafit-building"
# And, where a wheel's own RECORD is wrong, the sizes that its files really had.
AS_INSTALLED = "/cudafit-sizes.json"
ACTIVATION_FILES = ("bin/activate", "bin/activate.csh", "bin/activate.fish")
_ELF_HEADER = struct.Struct("<4s36xQ10xHH")  # the magic, e_shoff, e_shentsize and e_shnum of a 64-bit file


def has_all(directory: str, record: str, parts: Sequence[str] = ("",)) -> bool:
    """Say whether a RECORD's files are there at their sizes, of those that have one of `parts` in their path."""
    try:
        rows = [row for row in csv.reader(files.read(record).splitlines()) if row]
        needed = [row for row in rows if any(part in row[0] for part in parts) and row[2]]
        return bool(needed) and all(disk.getsize(f"{directory}/{row[0]}") == int(row[2]) for row in needed)
    except (OSError, IndexError, ValueError, csv.Error):
        return False


def wheel_is_intact(directory: str) -> bool:
    """Say whether every library and program is there."""
    records = disk.glob(glob.escape(directory) + "/*.dist-info/RECORD")
    return any(has_all(directory, record, ("/lib/", "/bin/", "/libdevice/")) for record in records)


def conda_is_intact(directory: str) -> bool:
    """Say whether every library that the package lists is there at its size."""
    try:
        listed = files.read_json(directory + "/info/paths.json")["paths"]
        libraries = [one for one in listed if one["_path"].startswith(("lib/", "cuda-compat/"))]
        sizes = [(one, disk.getsize(f"{directory}/{one['_path']}")) for one in libraries]
        return bool(sizes) and all(
            one["path_type"] == "softlink" or size == one["size_in_bytes"] for one, size in sizes
        )
    except (OSError, *files.MALFORMED):
        return False


def compiler_is_intact(compiler: Compiler) -> bool:
    """Say whether a compiler from conda-forge was finished, and has every file that its packages list."""
    root = compiler.conda_root
    if not disk.exists(root + tools.COMPLETE):
        return False
    # There are thousands. The proof rests on their directories.
    with disk.unnoted():
        return all(disk.lexists(f"{root}/{name}") for name in conda_packages.owned_files(root))


def finished(record: StackEnvironment) -> List[str]:
    """Read the requirements that an environment was last built with. A user may own that file."""
    lines = files.read_json(record.path + MARKER)
    return [line for line in lines if isinstance(line, str)] if isinstance(lines, list) else []


def _lost_library(stack: Stack) -> str:
    """Name one that is gone, of those that its framework brings."""
    places = glob.escape(stack.environment.site) + "/nvidia/*/lib"
    sonames = [f"lib{name}.so.{number}" for name, number in stack.sonames().items()]
    lost = [soname for soname in sonames if not disk.glob(f"{places}/{soname}")]
    return lost[0] if lost and frameworks.of(stack.framework).bundled else ""


def damaged_packages(record: StackEnvironment) -> Dict[Distribution, str]:
    """Find the packages of cudafit's that have lost a file. The user's own may have come from anywhere."""
    named = {requirement.project_name(line) for line in [*record.requirements, *record.bounds]}
    as_installed = files.read_json(record.path + AS_INSTALLED)
    damaged = site_packages.damaged(record.site, site_packages.installed(record.site), as_installed)
    if record.lock:
        return {one: path for one, path in damaged.items() if one.name in named and one.is_from_uv}
    return {one: path for one, path in damaged.items() if (one.is_from_uv or one.name in named) and not one.origin()}


def out_of_bounds(record: StackEnvironment) -> Dict[str, str]:
    """Find the packages that are missing or at a version that the framework cannot use, each with its bound."""
    installed = environments.distributions(record.site)
    bounds = {requirement.project_name(bound): bound for bound in record.bounds}
    return {
        name: bound
        for name, bound in bounds.items()
        if name not in installed or not requirement.matches(bound[len(name) :], installed[name])
    }


def lost_own_files(record: StackEnvironment) -> List[str]:
    """List the files that make a directory an environment, where they are gone or empty."""
    names = ["bin/activate"] if record.python.source == "own" else ["pyvenv.cfg", *ACTIVATION_FILES]
    return [name for name in names if not files.read_bytes(f"{record.path}/{name}")]


def has_other_interpreter(stack: Stack) -> bool:
    """Say whether a virtual environment was made from another Python than its record's."""
    python = stack.environment.python
    return python.source == "conda" and disk.realpath(stack.python) != disk.realpath(python.path)


def _off_their_pins(record: StackEnvironment, installed: Dict[str, str]) -> Iterator[str]:
    """Name the packages of a resolved environment that are at another version."""
    for name, _, version in (pin.partition("==") for pin in (record.requirements if record.lock else [])):
        if version and installed.get(name, version).partition("+")[0] != version.partition("+")[0]:
            yield f"{name} {installed[name]} is replaced, as {version} is pinned"


def sources_to_build(stack: Stack) -> List[Source]:
    """List the packages from source that are not built as recorded, or have lost their files since."""
    built, record = builds.finished(stack), stack.environment
    installed = site_packages.installed(record.site) if stack.sources() else []
    ours = [one for one in installed if one.name in built.values()]
    whole = {one.name for one in ours} - {one.name for one in site_packages.damaged(record.site, ours)}
    return [
        source
        for source in stack.sources()
        if built.get(builds.key(stack, source)) not in whole
        or (source.editable and source.is_local and not disk.exists(builds.place(stack, source)))
    ]


def builds_are_current(stack: Stack) -> bool:
    """Say whether an environment has just the packages from source that its record has."""
    return not sources_to_build(stack) and set(builds.finished(stack)) == set(builds.keys(stack))


def _environment_faults(stack: Stack) -> Iterator[str]:
    record, framework = stack.environment, frameworks.of(stack.framework)
    if disk.lexists(record.path + BUILDING) or files.read_json(record.path + MARKER) != record.requirements:
        yield "it is not finished"
        return
    installed = environments.distributions(record.site)
    if not disk.exists(stack.python):
        yield "its interpreter is gone"
    elif has_other_interpreter(stack):
        yield "it gets another interpreter"
    if record.lock and record.lock.conda:
        yield from (f"{name} is gone" for name in conda_packages.missing(record.path, record.lock.conda))
        torn = conda_packages.damaged(record.path, record.site, record.lock.conda)
        yield from (f"{name} is installed again, as {path} is gone" for name, path in torn.items())
    if conda_packages.recorded(record.path) != (record.lock.conda if record.lock else []):
        yield "its conda packages have changed"
    yield from _off_their_pins(record, installed)
    yield from (f"{name} is gone" for name in lost_own_files(record))
    if installed.get(framework.name, "").partition("+")[0] != stack.version:
        yield f"it has {framework.name} {installed.get(framework.name, 'no longer')}"
    projects = [requirement.project_name(line) for line in record.requirements if ";" not in line]
    yield from (f"{name} is gone" for name in projects if name not in installed and name != framework.name)
    for name, bound in out_of_bounds(record).items():
        yield f"{name} {installed[name]} is replaced, as {bound} is needed" if name in installed else f"{name} is gone"
    yield from (
        f"{one.name} is installed again, as {path} is damaged" for one, path in damaged_packages(record).items()
    )
    if _lost_library(stack):
        yield f"{_lost_library(stack)} is gone"
    if record.inherited and disk.stat(record.path).st_uid != pwd.getpwnam(record.owner).pw_uid:
        yield "its owner's account is gone"


def environment_faults(stack: Stack) -> List[str]:
    """Say what is wrong with an environment of cudafit's. Nothing for one that is whole, or the user's."""
    record = stack.environment
    if not record.ours:
        return []
    if not process.exists(record.owner):
        stack = stack._replace(environment=record._replace(inherited=False))
    return list(_environment_faults(stack))


def is_sound_library(path: str) -> bool:
    """Say whether a file is an ELF object that reaches to the end of its section headers, which come last."""
    try:
        with open(disk.opened(path), "rb") as file:
            magic, sections_at, section_size, sections = _ELF_HEADER.unpack(file.read(_ELF_HEADER.size))
        return bool(magic == b"\x7fELF" and sections_at + section_size * sections <= disk.getsize(path))
    except (OSError, struct.error):
        return False
