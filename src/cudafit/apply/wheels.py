"""NVIDIA's libraries from PyPI, each unpacked once into a directory of root's that every stack can share.

They stay out of the environments: a user may own those, and the system profile puts these on root's library path.
"""

import glob
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from typing import List, Sequence

from ..model.stack import WheelFile
from ..survey import integrity
from ..system import download, files, paths, pypi

AT_ONCE = 4


def missing(prefix: str, wheels: Sequence[WheelFile]) -> List[WheelFile]:
    """Pick the wheels that are not whole under the prefix."""
    return [wheel for wheel in wheels if not integrity.wheel_is_intact(paths.wheel(prefix, wheel))]


def fetch(prefix: str, wheel: WheelFile, index_url: str) -> str:
    """Download a wheel unless it is there, and return its path. That is not in /tmp, which is often in memory."""
    path = f"{paths.fetched(prefix)}/{wheel.name}-{wheel.version}.whl"
    download.ensure(pypi.url_of(index_url, wheel.name, wheel.version, wheel.sha256), pypi.SETTING, path, wheel.sha256)
    return path


def unpack(prefix: str, wheel: WheelFile, file: str, scratch_directory: str) -> None:
    """Unpack a wheel's file, and remove that. The wheel appears in its place whole or not at all."""
    with files.scratch(scratch_directory) as scratch:
        with zipfile.ZipFile(file) as archive:
            archive.extractall(scratch + "/wheel")
        for program in glob.glob(glob.escape(scratch) + "/wheel/nvidia/*/bin/*"):
            os.chmod(program, 0o755)
        files.remove(paths.wheel(prefix, wheel))
        os.rename(scratch + "/wheel", paths.wheel(prefix, wheel))
    files.remove(file)


def install(prefix: str, wheels: Sequence[WheelFile], index_url: str) -> None:
    """Download and unpack the wheels, several at a time."""
    os.makedirs(paths.cache(prefix), exist_ok=True)
    files.sweep(paths.cache(prefix))
    largest_first = sorted(wheels, key=lambda wheel: -wheel.size)

    def install_one(wheel: WheelFile) -> None:
        unpack(prefix, wheel, fetch(prefix, wheel, index_url), paths.cache(prefix))

    with ThreadPoolExecutor(AT_ONCE) as pool:
        list(pool.map(install_one, largest_first))
