"""How much of a plan's downloads has arrived, from the files that apt, dnf, uv, micromamba and cudafit write."""

import contextlib
import glob
import os
import time
from collections import deque
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...model.findings import format_size
from ...model.plan import Step
from ...portable.heartbeat import clock
from ...system import paths

_SPEED_OVER = 6  # seconds


class Reading(NamedTuple):
    arrived: int
    total: int
    speed: float  # in bytes a second

    def __str__(self) -> str:
        amount = f"{format_size(self.arrived)} of about {format_size(self.total)}"
        if not self.speed or self.arrived >= self.total:
            return amount
        return f"{amount}, {format_size(self.speed)}/s, {clock((self.total - self.arrived) / self.speed)} left"


def _size(file_paths: Iterable[str]) -> int:
    total = 0
    for path in file_paths:
        with contextlib.suppress(OSError):  # it has just been moved on
            total += os.lstat(path).st_size
    return total


def _size_of_tree(top: str) -> int:
    return _size(f"{directory}/{name}" for directory, _, names in os.walk(top) for name in names)


class Meter:
    """uv unpacks a wheel as it arrives, so its share is worked out from the unpacked size, and is an estimate."""

    def __init__(self, prefix: str, steps: Sequence[Step]) -> None:
        self._cache = glob.escape(paths.cache(prefix))
        self._patterns = [
            paths.fetched_packages("*") + "/*.deb",
            "/var/cache/dnf/*/packages/*.rpm",
            paths.DOWNLOADS + "/dnf/*/packages/*.rpm",
            glob.escape(paths.fetched(prefix)) + "/*.*",
        ]
        for conda in (self._cache + "/.conda/pkgs", glob.escape(paths.fetched(prefix)) + "/conda/pkgs"):
            # micromamba keeps a package at the top, or below its channel's address.
            places = [conda + "/*" * depth for depth in range(5)]
            self._patterns += [f"{place}/*.{kind}" for place in places for kind in ("conda", "tar.bz2", "partial")]
        environments = [step.size for step in steps if step.component == "framework" and step.size.disk]
        self._packed_share = sum(size.download for size in environments) / (sum(one.disk for one in environments) or 1)
        self.total = sum(step.size.download for step in steps)
        # Files are removed once they are used, so each counts with the largest size that it has had.
        self._files: dict[str, int] = {}
        self._wheels = dict.fromkeys(self._unpacked_wheels(), 0)
        self._history: deque[tuple[float, int]] = deque()
        self._at_start = self._in_files()

    def _unpacked_wheels(self) -> list[str]:
        return glob.glob(self._cache + "/*/archive-*/*")

    def _in_files(self) -> int:
        for path in (path for pattern in self._patterns for path in glob.glob(pattern)):
            name = os.path.basename(path).removesuffix(".part").removesuffix(".partial")
            self._files[name] = max(self._files.get(name, 0), _size([path]))
        return sum(self._files.values())

    def _in_uvs_cache(self) -> int:
        for path in set(self._unpacked_wheels()) - set(self._wheels):
            self._wheels[path] = _size_of_tree(path)
        arriving = sum(map(_size_of_tree, glob.glob(self._cache + "/*/.tmp??????")))
        return int((sum(self._wheels.values()) + arriving) * self._packed_share)

    def read(self) -> Reading:
        """Look at the files now."""
        now, arrived = time.monotonic(), self._in_files() - self._at_start + self._in_uvs_cache()
        arrived = max(arrived, self._history[-1][1]) if self._history else arrived
        self._history.append((now, arrived))
        while len(self._history) > 2 and now - self._history[0][0] > _SPEED_OVER:
            self._history.popleft()
        then, earlier = self._history[0]
        return Reading(min(arrived, self.total), self.total, (arrived - earlier) / (now - then) if now > then else 0)
