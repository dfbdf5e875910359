"""A framework's own virtual environment, built with uv by the account that owns it."""

import glob
import os
import pwd
from typing import List

from .. import files, paths, process, tools
from ..findings import Json
from ..survey import environments, whole


def _directory_of(owner: str, path: str) -> None:
    os.makedirs(path, exist_ok=True)
    account = pwd.getpwnam(owner)
    if account.pw_uid != os.stat(path).st_uid:
        os.chown(path, account.pw_uid, account.pw_gid)


def _torn(record: Json) -> List[str]:
    """The packages of an interrupted build that lack a file. uv would take them for whole."""
    began = os.lstat(record["path"] + whole.BUILDING).st_mtime
    records = [
        path for path in glob.glob(glob.escape(record["site"]) + "/*.dist-info") if os.stat(path).st_ctime >= began
    ]
    return [path for path in records if not whole.has_all(record["site"], path + "/RECORD")]


def _clear(directory: str, pattern: str = "") -> None:
    for name in os.listdir(directory) if os.path.isdir(directory) else []:
        if name.startswith(pattern):
            files.remove(f"{directory}/{name}")


def _begin(record: Json, cache: str) -> None:
    """After an interrupted build, start a new environment afresh, and take the torn packages out of one in use."""
    if os.path.lexists(record["path"] + whole.BUILDING):
        torn = _torn(record)
        _clear(cache, "" if torn else ".tmp")  # after a power cut its files may be torn too
        for path in torn:
            files.remove(path)
        _clear(record["site"], ".tmp")
        if not os.path.lexists(record["path"] + whole.MARKER):
            for name in set(os.listdir(record["path"])) - {whole.BUILDING[1:]}:
                files.remove(f"{record['path']}/{name}")
    files.write(record["path"] + whole.BUILDING, "")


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
    process.as_user(owner, lambda: _begin(record, cache))
    if not (os.path.exists(stack["python"]) and os.path.isdir(record["site"])):
        process.as_user(owner, lambda: files.remove(stack["python"]))
        arguments = ["venv", "--allow-existing", "--no-project", "--python", python["path"], record["path"]]
        tools.run_uv(uv, arguments, index_url, cache, owner)
    # Compiled now, since users cannot write bytecode into an environment of root's.
    arguments = ["pip", "install", "--python", stack["python"], "--compile-bytecode"]
    # uv takes a package for whole while its record is there.
    nvidias = [name for name in environments.distributions(record["site"]) if name.startswith("nvidia-")]
    arguments += [f"--reinstall-package={name}" for name in nvidias if whole.has_lost_a_library(stack)]
    tools.prefer_wheels(uv, arguments, [*record["requirements"], *record["bounds"]], index_url, cache, owner)
    files.remove(paths.cache(prefix) + "/.conda")
    process.as_user(owner, lambda: _tidy(cache))
    process.as_user(owner, lambda: _finish(record))


def _tidy(cache: str) -> None:
    """The cache stays, so that the next stack shares its files. uv makes its locks writable by all."""
    for directory, folders, names in os.walk(cache):
        folders[:] = [name for name in folders if not name.startswith("archive-")]  # the wheels' own files
        for name in (name for name in names if name.endswith(".lock")):
            files.remove(f"{directory}/{name}")


def _finish(record: Json) -> None:
    files.remove(record["path"] + "/.lock")  # uv makes it writable by all
    files.write_json(record["path"] + whole.MARKER, record["requirements"])
    files.remove(record["path"] + whole.BUILDING)
