"""The one object through which the survey reads the disk. It notes what was opened, listed or checked.

Those notes are what a kept plan rests on, so a new fact in the survey is watched without any list being edited.
"""

import contextlib
import glob
import os
from typing import Dict, Iterator, List, Optional, Set

from ..model.watched import Watched


class Notes:
    """Paths and patterns, by the field of Watched that they belong to."""

    def __init__(self) -> None:
        self.by_kind: Dict[str, Set[str]] = {kind: set() for kind in Watched._fields}

    def add(self, more: Watched) -> None:
        for kind, places in zip(more._fields, more):
            self.by_kind[kind].update(places)

    def watched(self, beside: Optional[Watched] = None) -> Watched:
        """Return all that was noted, with what something else rests on."""
        self.add(beside or Watched())
        return Watched(**{kind: sorted(places) for kind, places in self.by_kind.items()})


class Reader:
    """Its methods answer as those of os, os.path and glob do."""

    def __init__(self) -> None:
        self.notes: Optional[Notes] = None

    @contextlib.contextmanager
    def _noting_in(self, notes: Optional[Notes]) -> Iterator[None]:
        before, self.notes = self.notes, notes
        try:
            yield
        finally:
            self.notes = before

    @contextlib.contextmanager
    def noting(self) -> Iterator[Notes]:
        """Note what is read in a block."""
        notes = Notes()
        with self._noting_in(notes):
            yield notes

    @contextlib.contextmanager
    def unnoted(self) -> Iterator[None]:
        """Note nothing in a block. That is for what changes by itself, and never makes a step due."""
        with self._noting_in(None):
            yield

    def _note(self, kind: str, path: str) -> str:
        if self.notes and "\0" not in path:
            self.notes.by_kind[kind].add(path)
        return path

    def rests_on(self, *patterns: str) -> None:
        """Note the files behind an answer that comes from a program or from the C library."""
        for pattern in patterns:
            self._note("patterns", pattern)

    def opened(self, path: str) -> str:
        """Note a file whose content is about to be read, and return its path."""
        self._note("patterns", glob.escape(path))
        return path

    def glob(self, pattern: str) -> List[str]:
        return glob.glob(self._note("listings", pattern))

    def listdir(self, path: str) -> List[str]:
        return os.listdir(self._note("paths", path))

    def getsize(self, path: str) -> int:
        return os.path.getsize(self._note("paths", path))

    def stat(self, path: str) -> os.stat_result:
        """Return a status, of which only the mode and the owner are watched."""
        return os.stat(self._note("ways", path))

    def lstat(self, path: str) -> os.stat_result:
        """Return a link's own status, watched in the same way."""
        return os.lstat(self._note("ways", path))

    def access(self, path: str, mode: int) -> bool:
        return os.access(self._note("ways", path), mode)

    def exists(self, path: str) -> bool:
        return os.path.exists(self._note("ways", path))

    def isdir(self, path: str) -> bool:
        return os.path.isdir(self._note("ways", path))

    def isfile(self, path: str) -> bool:
        return os.path.isfile(self._note("ways", path))

    def lexists(self, path: str) -> bool:
        return os.path.lexists(self._note("ways", self._note("links", path)))

    def islink(self, path: str) -> bool:
        return os.path.islink(self._note("links", path))

    def readlink(self, path: str) -> str:
        return os.readlink(self._note("links", path))

    def realpath(self, path: str) -> str:
        real = os.path.realpath(self._note("links", path))
        self._note("ways", path)
        return real


disk = Reader()
