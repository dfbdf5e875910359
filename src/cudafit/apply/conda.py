"""Compilers and NVIDIA's libraries from conda-forge. A library's package is only unpacked, and runs no script."""

import os
from typing import List, Sequence

from ..model.stack import Compiler, CondaFile
from ..survey import integrity
from ..system import download, files, paths, process, tools


def install_compiler(prefix: str, compiler: Compiler, conda_url: str) -> None:
    """Install the part of a compiler that is from conda-forge."""
    cache = paths.cache(prefix) + "/.conda"
    tools.conda_environment(compiler.conda_root, compiler.conda, conda_url, paths.tools(prefix), cache)
    files.remove(cache)


def missing(prefix: str, packages: Sequence[CondaFile]) -> List[CondaFile]:
    """Pick the packages that are not whole under the prefix."""
    return [package for package in packages if not integrity.conda_is_intact(paths.conda(prefix, package))]


def fetch(prefix: str, package: CondaFile, conda_url: str) -> str:
    """Download a package unless it is there, and return its path."""
    path = f"{paths.fetched(prefix)}/{os.path.basename(package.file)}"
    download.ensure(f"{conda_url}/{package.file}", "cudafit_conda_url", path, package.sha256)
    return path


def install(prefix: str, packages: Sequence[CondaFile], conda_url: str) -> None:
    """Download and unpack each package."""
    program = tools.micromamba(paths.tools(prefix), conda_url)
    os.makedirs(paths.cache(prefix), exist_ok=True)
    files.sweep(paths.cache(prefix))
    for package in packages:
        archive = fetch(prefix, package, conda_url)
        with files.scratch(paths.cache(prefix)) as scratch:
            settings = process.environment(HOME=scratch, MAMBA_ROOT_PREFIX=scratch)
            unpacked = process.run([program, "package", "extract", archive, scratch + "/tree"], None, settings)
            tools.succeed(f"Unpacking {package.file}", unpacked)
            # The archives keep the modes of the machine that built them, which let the group write.
            tools.succeed("chmod", process.run(["chmod", "-R", "go-w,a+rX", scratch + "/tree"]))
            files.remove(paths.conda(prefix, package))
            os.rename(scratch + "/tree", paths.conda(prefix, package))
        files.remove(archive)
