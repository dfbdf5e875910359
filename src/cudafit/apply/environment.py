"""A framework's own virtual environment, built with uv by the account that owns it."""

import glob
import os
import pwd
import re
import urllib.parse
from typing import Callable, Dict, List

from ..fit import requirement
from ..model.request import Request
from ..model.stack import Stack, StackEnvironment
from ..survey import conda_packages, environments, integrity, site_packages
from ..system import files, paths, process, tools
from . import conda_environment, rescue, uv
from .uv import Uv

# In uv's cache, while what was fetched into it may not have reached the disk.
_UNSYNCED = "/.cudafit-unsynced"


def directory_of(owner: str, path: str) -> None:
    """Make a directory that belongs to an account."""
    os.makedirs(path, exist_ok=True)
    account = pwd.getpwnam(owner)
    if account.pw_uid != os.stat(path).st_uid:
        os.chown(path, account.pw_uid, account.pw_gid)


def _torn(record: StackEnvironment) -> List[str]:
    """The packages of an interrupted build that lack a file. uv would take them for whole."""
    began = os.lstat(record.path + integrity.BUILDING).st_mtime
    records = [path for path in glob.glob(glob.escape(record.site) + "/*.dist-info") if os.stat(path).st_ctime >= began]
    return [path for path in records if not integrity.has_all(record.site, path + "/RECORD")]


def _clear(directory: str, pattern: str = "") -> None:
    for name in os.listdir(directory) if os.path.isdir(directory) else []:
        if name.startswith(pattern):
            files.remove(f"{directory}/{name}")


def _begin(record: StackEnvironment, cache: str) -> None:
    """After an interrupted build, start a new environment afresh, and take the torn packages out of one in use."""
    if os.path.lexists(record.path + integrity.BUILDING):
        torn = _torn(record)
        _clear(cache, "" if torn else ".tmp")  # after a power cut its files may be torn too
        for path in torn:
            files.remove(path)
        _clear(record.site, ".tmp")
        if not os.path.lexists(record.path + integrity.MARKER):
            for name in set(os.listdir(record.path)) - {integrity.BUILDING[1:]}:
                files.remove(f"{record.path}/{name}")
    files.write(record.path + integrity.BUILDING, "")


def _inherit(record: StackEnvironment, prefix: str) -> None:
    """Give the files of an account that is gone to the new owner. No link is followed."""
    former, heir = os.stat(record.path).st_uid, pwd.getpwnam(record.owner)
    if former in (0, heir.pw_uid):
        return
    for cache in glob.glob(glob.escape(paths.cache(prefix)) + "/*"):
        if os.lstat(cache).st_uid == former and not process.exists(os.path.basename(cache)):
            files.remove(cache)
    for _, folders, names, directory in os.fwalk(record.path):
        for name in folders + names:
            if os.lstat(name, dir_fd=directory).st_uid == former:
                os.chown(name, heir.pw_uid, heir.pw_gid, dir_fd=directory, follow_symlinks=False)


def _changed_in_cache(cache: str) -> List[str]:
    """Name the packages whose files in uv's cache were changed since uv unpacked them.

    An environment's files are hard links to those, so whatever damages one damages both.
    """
    names = []
    for archive in glob.glob(glob.escape(cache) + "/archive-*/*"):
        unpacked = os.stat(archive).st_ctime_ns
        for one in site_packages.installed(archive):
            listed = [f"{archive}/{path}" for path in one.sizes()]
            if any(not os.path.exists(path) or os.stat(path).st_mtime_ns > unpacked for path in listed):
                names.append(one.name)
    return names


def _make_venv(stack: Stack, run_uv: Callable[..., None]) -> None:
    """Write the files that make it an environment. Activation files that are there may hold a user's lines."""
    record = stack.environment
    activation = [f"{record.path}/{name}" for name in integrity.ACTIVATION_FILES]

    def clear() -> Dict[str, str]:
        for path in glob.glob(glob.escape(stack.python) + "*"):
            if os.path.islink(path) or path == stack.python:
                files.remove(path)
        return {path: files.read(path) for path in activation if files.read(path)}

    def restore() -> None:
        for path, text in kept.items():
            files.write(path, text)

    kept = process.as_user(record.owner, clear)
    run_uv("venv", "--allow-existing", "--no-project", "--python", record.python.path, record.path)
    process.as_user(record.owner, restore)


def _reinstalling(record: StackEnvironment) -> List[List[str]]:
    """Return uv's options and requirements for the damaged packages, which it takes for whole by their records."""
    damaged = integrity.damaged_packages(record)
    chosen = {*integrity.out_of_bounds(record), *map(requirement.project_name, record.requirements)}
    same_versions = [f"{one.name}=={one.version}" for one in damaged if one.name not in chosen]
    return [[f"--reinstall-package={one.name}" for one in damaged], same_versions]


def _site_of_another_kind(record: StackEnvironment) -> str:
    """Return the site-packages of an environment that cannot be changed into the recorded one, if it is such."""
    sites = glob.glob(glob.escape(record.path) + "/lib/python3.*/site-packages")
    sites = [site for site in sites if not os.path.islink(os.path.dirname(site))]  # conda links 3.1 to 3.10
    has_other_conda = conda_packages.recorded(record.path) != (record.lock.conda if record.lock else [])
    others = sites if has_other_conda else [site for site in sites if site != record.site]
    return "".join(others[:1])


def _start_afresh(prefix: str, stack: Stack, site: str) -> str:
    """Empty an environment that gets another Python or other conda packages, once its user's additions are saved."""
    record = stack.environment
    rescue.before_removal(prefix, stack._replace(environment=record._replace(site=site)), list_packages=True)
    process.as_user(record.owner, lambda: _clear(record.path))
    place = paths.rescued(prefix, stack)
    return "the environment is made afresh" + (f", and what you added is in {place}" if os.path.isdir(place) else "")


def _install_pins(tool: Uv, again: List[str]) -> None:
    """Install the wheels of a resolved environment, and remove those that its project no longer leads to."""
    record = tool.stack.environment
    pinned = set(map(requirement.project_name, record.requirements))
    installed = [one.name for one in site_packages.installed(record.site) if one.is_from_uv]
    dropped = {requirement.project_name(line) for line in integrity.finished(record)} - pinned
    tool.uninstall([name for name in installed if name in dropped])
    tool.check(tool.attempt(["--no-deps", "--only-binary", ":all:", *again, "--", *record.requirements]))


def _install_requirements(tool: Uv, again: List[str], same_versions: List[str], may_use_sdists: bool) -> None:
    """Let uv resolve and install a framework's requirements."""
    record = tool.stack.environment
    wanted = [*again, "--", *record.requirements, *record.bounds, *same_versions]
    if may_use_sdists:
        tool.check(tools.prefer_wheels(lambda options: tool.attempt([*options, *wanted])))
    else:
        tool.check(tool.attempt(["--only-binary", ":all:", *wanted]))


def _ensure_python(stack: Stack, request: Request, cache: str) -> None:
    python, prefix = stack.environment.python, request.prefix
    if python.source == "conda":
        home = paths.conda_python(prefix, python.version)
        tools.conda_python(home, python.version, request.conda_url, paths.tools(prefix), cache)


def _distrust_unsynced(cache: str) -> None:
    """Empty a cache that was being filled when the host lost power, as its files may be torn."""
    if os.path.lexists(cache + _UNSYNCED):
        _clear(cache)


def fill_cache(stack: Stack, request: Request) -> bool:
    """Download an environment's Python and wheels, and say whether all have come. The environment stays as it is."""
    record, tool = stack.environment, uv.of(stack, request)
    _ensure_python(stack, request, paths.fetched(request.prefix) + "/conda")
    directory_of(record.owner, tool.cache)

    def begin() -> None:
        _distrust_unsynced(tool.cache)
        files.write(tool.cache + _UNSYNCED, "")

    def end() -> None:
        _clear(tool.cache, ".tmp")
        process.run(["sync", "--file-system", tool.cache], None)
        files.remove(tool.cache + _UNSYNCED)

    wanted = ["--no-deps", "--", *record.requirements] if record.lock else ["--", *record.requirements, *record.bounds]
    process.as_user(record.owner, begin)
    try:
        return tool.fetch(wanted)
    finally:
        process.as_user(record.owner, end)


def build_ahead(stack: Stack, request: Request) -> None:
    """Build a new environment while earlier steps are at work.

    It takes wheels alone, because a source package may need a compiler that one of those steps has yet to install.
    """
    _ensure_python(stack, request, paths.fetched(request.prefix) + "/conda")
    _build(stack, request, may_use_sdists=False)


def install(stack: Stack, request: Request) -> List[str]:
    """Build or mend the environment. Returns what changed among the packages of one that was there."""
    conda_cache = paths.cache(request.prefix) + "/.conda"
    _ensure_python(stack, request, conda_cache)
    files.remove(conda_cache)
    return _build(stack, request, may_use_sdists=True)


def _build(stack: Stack, request: Request, may_use_sdists: bool) -> List[str]:
    """Bring an environment, whose Python is there, to its record. Returns what changed among its packages."""
    record, tool = stack.environment, uv.of(stack, request)
    prefix, conda_url = request.prefix, request.conda_url
    owner = record.owner
    if record.inherited and os.path.isdir(record.path):
        _inherit(record, prefix)
    directory_of(owner, tool.cache)
    directory_of(owner, record.path)
    process.as_user(owner, lambda: _distrust_unsynced(tool.cache))
    other_site = process.as_user(owner, lambda: _site_of_another_kind(record))
    notes = [_start_afresh(prefix, stack, other_site)] if other_site else []
    process.as_user(owner, lambda: _begin(record, tool.cache))
    before = environments.distributions(record.site)
    unsound = process.as_user(owner, lambda: _changed_in_cache(tool.cache))
    if unsound:
        tool.run("cache", "clean", "--", *unsound)
    is_there = os.path.exists(stack.python) and os.path.isdir(record.site)
    if record.lock and record.lock.conda:
        conda_environment.ensure(prefix, record, record.lock.conda, conda_url)
    elif not is_there or integrity.lost_own_files(record) or integrity.has_other_interpreter(stack):
        _make_venv(stack, tool.run)
    again, same_versions = process.as_user(owner, lambda: _reinstalling(record))
    if record.lock:
        _install_pins(tool, again)
    else:
        _install_requirements(tool, again, same_versions, may_use_sdists)
    process.as_user(owner, lambda: tidy(tool.cache, record))
    process.as_user(owner, lambda: _finish(record))
    after = environments.distributions(record.site)
    moved = [f"{name} {before[name]} is now {at}" for name, at in sorted(after.items()) if before.get(name, at) != at]
    return notes + moved


def tidy(cache: str, record: StackEnvironment) -> None:
    """Remove uv's locks, which it makes writable by all. The cache stays, so that the next stack shares its files."""
    files.remove(record.path + "/.lock")
    for directory, folders, names in os.walk(cache):
        folders[:] = [name for name in folders if not name.startswith("archive-")]  # the wheels' own files
        for name in (name for name in names if name.endswith(".lock")):
            files.remove(f"{directory}/{name}")


def _tell_pip_the_bounds(record: StackEnvironment) -> None:
    """Have the environment's pip refuse a version that the framework cannot use. A user's own settings stay."""
    bounds, settings = record.path + "/cudafit-bounds.txt", record.path + "/pip.conf"
    files.write(bounds, "".join(bound + "\n" for bound in record.bounds))
    if not os.path.lexists(settings):
        # As an address, since pip splits this setting at spaces.
        files.write(settings, f"[install]\nconstraint = file://{urllib.parse.quote(bounds)}\n")


def _escape_for_csh(record: StackEnvironment) -> None:
    """csh takes a ! for a history reference even in single quotes, which is all that uv puts around the path."""
    path = record.path + "/bin/activate.csh"
    text = files.read(path)
    escaped = re.sub(r"(?m)^setenv VIRTUAL_ENV .*", lambda line: re.sub(r"(?<!\\)!", r"\\!", line.group()), text)
    if escaped != text:
        files.write(path, escaped)


def _note_wrong_records(record: StackEnvironment) -> None:
    """Whatever was damaged has just been installed again. What still differs from its RECORD came so in its wheel."""
    found = site_packages.discrepancies(record.site, site_packages.installed(record.site))
    sizes = {path: size for _, path, size in found}
    if sizes:
        files.write_json(record.path + integrity.AS_INSTALLED, sizes)
    else:
        files.remove(record.path + integrity.AS_INSTALLED)


def _finish(record: StackEnvironment) -> None:
    _note_wrong_records(record)
    _tell_pip_the_bounds(record)
    _escape_for_csh(record)
    files.write_json(record.path + integrity.MARKER, record.requirements)
    files.remove(record.path + integrity.BUILDING)
