"""A framework's own virtual environment, built with uv by the account that owns it."""

import glob
import os
import pwd
import re
import urllib.parse
from typing import Callable, Dict, List

from ..fit import requirement
from ..model.stack import Stack, StackEnvironment
from ..survey import environments, integrity, site_packages
from ..system import files, paths, process, tools


def _directory_of(owner: str, path: str) -> None:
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
        files.remove(stack.python)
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


def install(prefix: str, stack: Stack, index_url: str, conda_url: str) -> List[str]:
    """Build or mend the environment. Returns what changed among the packages of one that was there."""
    record = stack.environment
    owner, python = record.owner, record.python
    uv = tools.uv(paths.tools(prefix), index_url)
    cache = f"{paths.cache(prefix)}/{owner}"

    def run_uv(*arguments: str) -> None:
        tools.run_uv(uv, arguments, index_url, cache, owner)

    if python.source == "conda":
        home = paths.conda_python(prefix, python.version)
        tools.conda_python(home, python.version, conda_url, paths.tools(prefix), paths.cache(prefix) + "/.conda")
    if record.inherited and os.path.isdir(record.path):
        _inherit(record, prefix)
    _directory_of(owner, cache)
    _directory_of(owner, record.path)
    process.as_user(owner, lambda: _begin(record, cache))
    before = environments.distributions(record.site)
    unsound = process.as_user(owner, lambda: _changed_in_cache(cache))
    if unsound:
        run_uv("cache", "clean", "--", *unsound)
    if not (os.path.exists(stack.python) and os.path.isdir(record.site)) or integrity.lost_own_files(record):
        _make_venv(stack, run_uv)
    again, same_versions = process.as_user(owner, lambda: _reinstalling(record))
    # Compiled now, since users cannot write bytecode into an environment of root's.
    arguments = ["pip", "install", "--python", stack.python, "--compile-bytecode", *again]
    wanted = [*record.requirements, *record.bounds, *same_versions]
    tools.prefer_wheels(uv, arguments, wanted, index_url, cache, owner)
    files.remove(paths.cache(prefix) + "/.conda")
    process.as_user(owner, lambda: _tidy(cache))
    process.as_user(owner, lambda: _finish(record))
    after = environments.distributions(record.site)
    return [f"{name} {before[name]} is now {at}" for name, at in sorted(after.items()) if before.get(name, at) != at]


def _tidy(cache: str) -> None:
    """The cache stays, so that the next stack shares its files. uv makes its locks writable by all."""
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


def _finish(record: StackEnvironment) -> None:
    _tell_pip_the_bounds(record)
    _escape_for_csh(record)
    files.remove(record.path + "/.lock")  # uv makes it writable by all
    files.write_json(record.path + integrity.MARKER, record.requirements)
    files.remove(record.path + integrity.BUILDING)
