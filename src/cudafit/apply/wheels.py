"""NVIDIA's libraries from PyPI, each unpacked once into a directory of root's that every stack can share.

They stay out of the environments: a user may own those, and the system profile puts these on root's library path.
"""

import glob
import os
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from typing import List, Sequence

from ..model.stack import WheelFile
from ..survey import integrity
from ..system import files, paths, pypi


def missing(prefix: str, wheels: Sequence[WheelFile]) -> List[WheelFile]:
    """Pick the wheels that are not whole under the prefix."""
    return [wheel for wheel in wheels if not integrity.wheel_is_intact(paths.wheel(prefix, wheel))]


def _install(prefix: str, wheel: WheelFile, index_url: str) -> None:
    # Beside its place and not in /tmp, which is often in memory. It appears there whole or not at all.
    with files.scratch(paths.cache(prefix)) as scratch, tempfile.TemporaryFile(dir=scratch) as file:
        pypi.save(index_url, wheel.name, wheel.version, wheel.sha256, file)
        with zipfile.ZipFile(file) as archive:
            archive.extractall(scratch + "/wheel")
        for program in glob.glob(glob.escape(scratch) + "/wheel/nvidia/*/bin/*"):
            os.chmod(program, 0o755)
        files.remove(paths.wheel(prefix, wheel))
        os.rename(scratch + "/wheel", paths.wheel(prefix, wheel))


def install(prefix: str, wheels: Sequence[WheelFile], index_url: str) -> None:
    """Download and unpack the wheels, four at a time."""
    os.makedirs(paths.cache(prefix), exist_ok=True)
    files.sweep(paths.cache(prefix))
    largest_first = sorted(wheels, key=lambda wheel: -wheel.size)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda wheel: _install(prefix, wheel, index_url), largest_first))
