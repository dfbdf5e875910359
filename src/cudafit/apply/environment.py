"""A framework's own virtual environment, built with uv by the account that owns it."""

import glob
import os
import pwd
from typing import List

from .. import files, frameworks, paths, process, versions
from ..findings import Json
from ..survey import environments
from . import tools

_MARKER = "/cudafit.json"


def finished(record: Json) -> List[str]:
    """The requirements with which it was last built. A user may own that file, so it can hold anything."""
    lines = files.read_json(record["path"] + _MARKER)
    return lines if isinstance(lines, list) else []


def _has_cudnn(stack: Json, installed: Json) -> bool:
    version = installed.get(f"nvidia-cudnn-cu{versions.major(stack['cuda'])}", "0")
    return versions.within(version, stack["needs"]["cudnn_min"], stack["needs"]["cudnn_below"])


def _has_lost_a_library(stack: Json) -> bool:
    """Of those that its framework brings."""
    numbers = {**stack["libraries"], "cudnn": versions.major(stack["cudnn"]["version"])}
    places = glob.escape(stack["environment"]["site"]) + "/nvidia/*/lib"
    bundled = frameworks.of(stack["framework"]).bundled
    return bundled and not all(glob.glob(f"{places}/lib{name}.so.{number}") for name, number in numbers.items())


def is_whole(stack: Json) -> bool:
    """Whether the environment was finished, and still has its interpreter, its framework and its other packages."""
    record = stack["environment"]
    if not record["ours"]:
        return True
    installed, framework = environments.distributions(record["site"]), frameworks.of(stack["framework"])
    return (
        os.path.exists(stack["python"])
        and files.read_json(record["path"] + _MARKER) == record["requirements"]
        and installed.get(framework.name) == stack["version"]
        and not _has_lost_a_library(stack)
        and (not framework.bundled or _has_cudnn(stack, installed))
        and all(environments.project(line) in installed for line in record["requirements"] if ";" not in line)
    )


def _directory_of(owner: str, path: str) -> None:
    os.makedirs(path, exist_ok=True)
    account = pwd.getpwnam(owner)
    if account.pw_uid != os.stat(path).st_uid:
        os.chown(path, account.pw_uid, account.pw_gid)


def install(prefix: str, stack: Json, index_url: str, conda_url: str) -> None:
    record = stack["environment"]
    owner, python = record["owner"], record["python"]
    uv = tools.uv(paths.tools(prefix), index_url)
    cache = f"{paths.cache(prefix)}/{owner}"
    if python["source"] == "conda":
        home = paths.conda_python(prefix, python["version"])
        tools.conda_python(home, python["version"], conda_url, paths.tools(prefix), paths.cache(prefix) + "/.conda")
    _directory_of(owner, cache)
    _directory_of(owner, record["path"])
    if not (os.path.exists(stack["python"]) and os.path.isdir(record["site"])):
        process.as_user(owner, lambda: files.remove(stack["python"]))
        arguments = ["venv", "--allow-existing", "--no-project", "--python", python["path"], record["path"]]
        tools.run_uv(uv, arguments, index_url, cache, owner)
    # Compiled now, since users cannot write bytecode into an environment of root's.
    arguments = ["pip", "install", "--python", stack["python"], "--compile-bytecode"]
    # uv takes a package for whole while its record is there.
    nvidias = [name for name in environments.distributions(record["site"]) if name.startswith("nvidia-")]
    arguments += [f"--reinstall-package={name}" for name in nvidias if _has_lost_a_library(stack)]
    tools.prefer_wheels(uv, arguments, [*record["requirements"], *record["bounds"]], index_url, cache, owner)
    process.as_user(owner, lambda: _finish(record))
    files.remove(paths.cache(prefix) + "/.conda")
    process.as_user(owner, lambda: _tidy(cache))


def _tidy(cache: str) -> None:
    """The cache stays, so that the next stack shares its files. uv makes its locks writable by all."""
    for directory, folders, names in os.walk(cache):
        folders[:] = [name for name in folders if not name.startswith("archive-")]  # the wheels' own files
        for name in (name for name in names if name.endswith(".lock")):
            files.remove(f"{directory}/{name}")


def _finish(record: Json) -> None:
    files.remove(record["path"] + "/.lock")  # uv makes it writable by all
    files.write_json(record["path"] + _MARKER, record["requirements"])
