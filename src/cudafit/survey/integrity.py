"""Whether a stack's unpacked libraries and its environment are whole."""

import csv
import glob
import pwd
import struct
from typing import Dict, Iterator, List, Sequence

from .. import frameworks
from ..fit import requirement
from ..model import versions
from ..model.stack import Stack, StackEnvironment
from ..system import files, process
from ..system.reader import disk
from . import environments, site_packages
from .site_packages import Distribution

# In an environment of ours: the requirements that it was built with, and the sign of a build that has not ended.
MARKER = "/cudafit.json"
BUILDING = "/cudafit-building"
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
        sizes = [
            (one, disk.getsize(f"{directory}/{one['_path']}")) for one in listed if one["_path"].startswith("lib/")
        ]
        return bool(sizes) and all(
            one["path_type"] == "softlink" or size == one["size_in_bytes"] for one, size in sizes
        )
    except (OSError, *files.MALFORMED):
        return False


def finished(record: StackEnvironment) -> List[str]:
    """Read the requirements that an environment was last built with. A user may own that file."""
    lines = files.read_json(record.path + MARKER)
    return [line for line in lines if isinstance(line, str)] if isinstance(lines, list) else []


def _lost_library(stack: Stack) -> str:
    """Name one that is gone, of those that its framework brings."""
    numbers = {**stack.libraries, "cudnn": versions.major(stack.cudnn.version)}
    places = glob.escape(stack.environment.site) + "/nvidia/*/lib"
    sonames = [f"lib{name}.so.{number}" for name, number in numbers.items()]
    lost = [soname for soname in sonames if not disk.glob(f"{places}/{soname}")]
    return lost[0] if lost and frameworks.of(stack.framework).bundled else ""


def damaged_packages(record: StackEnvironment) -> Dict[Distribution, str]:
    """Find the packages of cudafit's that have lost a file. The user's own may have come from anywhere."""
    named = {requirement.project_name(line) for line in [*record.requirements, *record.bounds]}
    damaged = site_packages.damaged(record.site, site_packages.installed(record.site))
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
    return [name for name in ("pyvenv.cfg", *ACTIVATION_FILES) if not files.read_bytes(f"{record.path}/{name}")]


def _environment_faults(stack: Stack) -> Iterator[str]:
    record, framework = stack.environment, frameworks.of(stack.framework)
    if disk.lexists(record.path + BUILDING) or files.read_json(record.path + MARKER) != record.requirements:
        yield "it is not finished"
        return
    installed = environments.distributions(record.site)
    if not disk.exists(stack.python):
        yield "its interpreter is gone"
    yield from (f"{name} is gone" for name in lost_own_files(record))
    if installed.get(framework.name) != stack.version:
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
