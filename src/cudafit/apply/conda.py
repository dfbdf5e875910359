"""NVIDIA's libraries from conda-forge, each package unpacked once. None of its scripts is run."""

import os
import tempfile
from typing import List, Sequence

from .. import download, files, paths, process
from ..findings import Json
from . import tools


def is_whole(directory: str) -> bool:
    """Whether every library that the package lists is there at its size."""
    listed = (files.read_json(directory + "/info/paths.json") or {}).get("paths", [])
    needed = [entry for entry in listed if entry["_path"].startswith("lib/")]
    try:
        sizes = [(entry, os.path.getsize(f"{directory}/{entry['_path']}")) for entry in needed]
    except OSError:
        return False
    return bool(needed) and all(
        entry["path_type"] == "softlink" or size == entry["size_in_bytes"] for entry, size in sizes
    )


def missing(prefix: str, packages: Sequence[Json]) -> List[Json]:
    return [package for package in packages if not is_whole(paths.conda(prefix, package))]


def install(prefix: str, packages: Sequence[Json], conda_url: str) -> None:
    program = tools.micromamba(paths.tools(prefix), conda_url)
    os.makedirs(paths.cache(prefix), exist_ok=True)
    for package in packages:
        with tempfile.TemporaryDirectory(dir=paths.cache(prefix)) as scratch:
            archive = f"{scratch}/{os.path.basename(package['file'])}"
            download.ensure(f"{conda_url}/{package['file']}", "cudafit_conda_url", archive, package["sha256"])
            settings = process.environment(HOME=scratch, MAMBA_ROOT_PREFIX=scratch)
            unpacked = process.run([program, "package", "extract", archive, scratch + "/tree"], None, settings)
            tools.succeed(f"Unpacking {package['file']}", unpacked)
            # The archives keep the modes of the machine that built them, which let the group write.
            tools.succeed("chmod", process.run(["chmod", "-R", "go-w,a+rX", scratch + "/tree"]))
            files.remove(paths.conda(prefix, package))
            os.rename(scratch + "/tree", paths.conda(prefix, package))
