"""The host's processes, as far as this account may see them."""

import contextlib
import glob
import os
from typing import Iterator, List, NamedTuple, Set

from ..system import files


class Process(NamedTuple):
    pid: int
    name: str  # the kernel cuts it to 15 characters
    uid: int
    directory: str  # in /proc

    def __str__(self) -> str:
        return f"{self.name} ({self.pid})"

    def read(self, name: str) -> str:
        """Read one of its files in /proc. A process that has ended has none."""
        return files.read(f"{self.directory}/{name}")

    def open_files(self) -> Set[str]:
        targets = set()
        for descriptor in glob.glob(glob.escape(self.directory) + "/fd/*"):
            with contextlib.suppress(OSError):
                targets.add(os.readlink(descriptor))
        return targets


def _each(root: str) -> Iterator[Process]:
    for directory in glob.glob(glob.escape(root) + "/proc/[0-9]*"):
        with contextlib.suppress(OSError):
            name = files.read(directory + "/comm").strip()
            yield Process(int(os.path.basename(directory)), name, os.stat(directory).st_uid, directory)


def running(root: str = "") -> List[Process]:
    """List the processes, by pid."""
    return sorted(_each(root))


def own_ancestry() -> List[int]:
    """List this process, its parent, and so on."""
    pids = [os.getpid()]
    while pids[-1] > 1:
        fields = files.read(f"/proc/{pids[-1]}/stat").rpartition(")")[2].split()
        pids.append(int(fields[1]) if fields else 0)
    return pids
