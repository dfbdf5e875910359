"""Whether a stack's unpacked libraries and its environment are whole."""

import csv
import glob
import os
from typing import List, Sequence

from .. import files, frameworks, versions
from ..findings import Json
from . import environments

# In an environment of ours: the requirements that it was built with, and the sign of a build that has not ended.
MARKER = "/cudafit.json"
BUILDING = "/cudafit-building"


def has_all(directory: str, record: str, parts: Sequence[str] = ("",)) -> bool:
    """Whether each file that a RECORD lists is there at its size, of those that have one of `parts` in their path."""
    try:
        rows = [row for row in csv.reader(files.read(record).splitlines()) if row]
        needed = [row for row in rows if any(part in row[0] for part in parts) and row[2]]
        return bool(needed) and all(os.path.getsize(f"{directory}/{row[0]}") == int(row[2]) for row in needed)
    except (OSError, IndexError, ValueError, csv.Error):
        return False


def wheel(directory: str) -> bool:
    """Whether every library and program is there."""
    records = glob.glob(glob.escape(directory) + "/*.dist-info/RECORD")
    return any(has_all(directory, record, ("/lib/", "/bin/", "/libdevice/")) for record in records)


def conda(directory: str) -> bool:
    """Whether every library that the package lists is there at its size."""
    try:
        listed = files.read_json(directory + "/info/paths.json")["paths"]
        sizes = [
            (one, os.path.getsize(f"{directory}/{one['_path']}")) for one in listed if one["_path"].startswith("lib/")
        ]
        return bool(sizes) and all(
            one["path_type"] == "softlink" or size == one["size_in_bytes"] for one, size in sizes
        )
    except (OSError, *files.MALFORMED):
        return False


def finished(record: Json) -> List[str]:
    """The requirements with which it was last built. A user may own that file, so it can hold anything."""
    lines = files.read_json(record["path"] + MARKER)
    return lines if isinstance(lines, list) else []


def _has_cudnn(stack: Json, installed: Json) -> bool:
    version = installed.get(f"nvidia-cudnn-cu{versions.major(stack['cuda'])}", "0")
    return versions.within(version, stack["needs"]["cudnn_min"], stack["needs"]["cudnn_below"])


def has_lost_a_library(stack: Json) -> bool:
    """Of those that its framework brings."""
    numbers = {**stack["libraries"], "cudnn": versions.major(stack["cudnn"]["version"])}
    places = glob.escape(stack["environment"]["site"]) + "/nvidia/*/lib"
    bundled = frameworks.of(stack["framework"]).bundled
    return bundled and not all(glob.glob(f"{places}/lib{name}.so.{number}") for name, number in numbers.items())


def environment(stack: Json) -> bool:
    """Whether the environment was finished, and still has its interpreter, its framework and its other packages."""
    record = stack["environment"]
    if not record["ours"]:
        return True
    installed, framework = environments.distributions(record["site"]), frameworks.of(stack["framework"])
    return (
        os.path.exists(stack["python"])
        and not os.path.lexists(record["path"] + BUILDING)
        and files.read_json(record["path"] + MARKER) == record["requirements"]
        and installed.get(framework.name) == stack["version"]
        and not has_lost_a_library(stack)
        and (not framework.bundled or _has_cudnn(stack, installed))
        and all(environments.project(line) in installed for line in record["requirements"] if ";" not in line)
    )
