"""NVIDIA's libraries from PyPI, each unpacked once into a directory of root's that every stack can share.

They stay out of the environments: a user may own those, and the system profile puts these on root's library path.
"""

import csv
import glob
import os
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from typing import List, Sequence

from .. import files, paths
from ..findings import Json
from ..index import pypi


def is_whole(directory: str) -> bool:
    """Whether every library and program that the wheel's RECORD lists is there at its size."""
    records = glob.glob(glob.escape(directory) + "/*.dist-info/RECORD")
    rows = [row for record in records for row in csv.reader(files.read(record).splitlines())]
    needed = [row for row in rows if any(part in row[0] for part in ("/lib/", "/bin/", "/libdevice/")) and row[2]]
    try:
        return bool(needed) and all(os.path.getsize(f"{directory}/{row[0]}") == int(row[2]) for row in needed)
    except OSError:
        return False


def missing(prefix: str, wheels: Sequence[Json]) -> List[Json]:
    return [wheel for wheel in wheels if not is_whole(paths.wheel(prefix, wheel))]


def _install(prefix: str, wheel: Json, index_url: str) -> None:
    # Beside its place and not in /tmp, which is often in memory. It appears there whole or not at all.
    with tempfile.TemporaryDirectory(dir=paths.cache(prefix)) as scratch, tempfile.TemporaryFile(dir=scratch) as file:
        pypi.save(index_url, wheel["name"], wheel["version"], wheel["sha256"], file)
        with zipfile.ZipFile(file) as archive:
            archive.extractall(scratch + "/wheel")
        for program in glob.glob(glob.escape(scratch) + "/wheel/nvidia/*/bin/*"):
            os.chmod(program, 0o755)
        files.remove(paths.wheel(prefix, wheel))
        os.rename(scratch + "/wheel", paths.wheel(prefix, wheel))


def install(prefix: str, wheels: Sequence[Json], index_url: str) -> None:
    os.makedirs(paths.cache(prefix), exist_ok=True)
    largest_first = sorted(wheels, key=lambda wheel: -wheel["size"])
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda wheel: _install(prefix, wheel, index_url), largest_first))
