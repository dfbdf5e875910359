"""What a fix has replaced in an environment, kept so that it can be put back with no network.

Before a change, each file that it may touch gets a second name, by a hard link. Installers replace files and never
write into them, so those names keep the old content. After the change, only the names of replaced files stay.
"""

import contextlib
import glob
import os
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence

from ..model import codec
from ..model.codec import Rest
from ..model.findings import Fault
from ..model.words import Cause
from ..survey import environments
from ..system import files

FORMAT = 1
DIRECTORY = "/.cudafit-undo"  # in site-packages
_A_DIRECTORY = 0  # in place of a file's inode


class Change(NamedTuple):
    """One run of `cudafit fix`. Its paths start from the environment's top."""

    format: int
    summary: List[str]
    roots: List[str]  # all that it may have touched
    packages_before: Dict[str, str]
    is_finished: bool = False  # the lists below are known
    is_being_undone: bool = False
    added: List[str] = []
    replaced: List[str] = []  # or removed
    packages_after: Dict[str, str] = {}
    rest: Rest = Rest()


def _listing(top: str, roots: Sequence[str]) -> Dict[str, int]:
    """List what lies in the roots, less the journal itself, with each file's inode."""
    listed, due = {}, [root for root in roots if os.path.lexists(f"{top}/{root}")]
    while due:
        name = due.pop()
        path = f"{top}/{name}"
        if os.path.islink(path) or not os.path.isdir(path):
            listed[name] = os.lstat(path).st_ino
        elif not path.endswith(DIRECTORY):
            listed[name] = _A_DIRECTORY
            due += [f"{name}/{inner}" for inner in os.listdir(path)]
    return listed


class Journal:
    """The changes of one environment, the last of which can be undone."""

    def __init__(self, site: str) -> None:
        self.site, self.directory = site, site + DIRECTORY
        self.top = os.path.normpath(site + "/../../..")

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """Keep other runs of cudafit out, and leave no directory that holds no change."""
        os.makedirs(self.directory, exist_ok=True)
        with files.locked(self.directory + "/lock"):
            files.sweep(self.directory)
            try:
                yield
            finally:
                if not self._numbers():
                    files.remove(self.directory)

    def _numbers(self) -> List[int]:
        names = os.listdir(self.directory) if os.path.isdir(self.directory) else []
        return sorted(int(name) for name in names if name.isdecimal())

    @property
    def _place(self) -> str:
        return f"{self.directory}/{self._numbers()[-1]}"

    def last(self) -> Optional[Change]:
        """Read the last change, if there is one."""
        if not self._numbers():
            return None
        document = files.read_json(self._place + "/change.json")
        with contextlib.suppress(codec.Malformed):
            if isinstance(document, dict) and document.get("format") == FORMAT:
                return codec.load(Change, document)
        evidence = f"{self._place}/change.json is damaged, or is from a later cudafit."
        raise Fault(
            Cause.LEDGER_UNREADABLE, evidence, f"Upgrade cudafit. To do without undoing, remove {self.directory}."
        )

    def _current(self) -> Change:
        """Read the last change anew. What an earlier reading says of it may no longer hold."""
        change = self.last()
        if not change:
            raise Fault(Cause.HOST_BUSY, "Another run has taken that fix back meanwhile.", "Run it again.")
        return change

    def _save(self, change: Change) -> Change:
        files.write_json(self._place + "/change.json", change)
        return change

    def begin(self, paths: Sequence[str], summary: List[str]) -> None:
        """Keep what is at these paths now."""
        roots = [os.path.relpath(path, self.top) for path in paths]
        with files.scratch(self.directory) as scratch:
            os.makedirs(scratch + "/change/files")
            for name, inode in _listing(self.top, roots).items():
                kept = f"{scratch}/change/files/{name}"
                os.makedirs(kept if inode == _A_DIRECTORY else os.path.dirname(kept), exist_ok=True)
                if inode != _A_DIRECTORY:
                    os.link(f"{self.top}/{name}", kept, follow_symlinks=False)
            change = Change(FORMAT, summary, roots, environments.distributions(self.site))
            files.write_json(scratch + "/change/change.json", change)
            os.rename(scratch + "/change", f"{self.directory}/{max(self._numbers(), default=0) + 1}")

    def finish(self) -> Change:
        """Note what has changed since the last change began, and let go of the rest."""
        change = self._current()
        if change.is_finished:
            return change
        kept = self._place + "/files"
        before, now = _listing(kept, change.roots), _listing(self.top, change.roots)
        change = change._replace(
            is_finished=True,
            added=sorted(set(now) - set(before)),
            replaced=sorted(name for name, inode in before.items() if now.get(name) != inode),
            packages_after=environments.distributions(self.site),
        )
        self._save(change)
        for name in (name for name, inode in before.items() if inode != _A_DIRECTORY and now.get(name) == inode):
            os.unlink(f"{kept}/{name}")
        files.remove_empty(f"{kept}/{name}" for name, inode in before.items() if inode == _A_DIRECTORY)
        return change

    def differing(self, change: Change) -> List[str]:
        """Name the packages that are not as they were before a change."""
        before, now = change.packages_before, environments.distributions(self.site)
        return sorted(name for name in {*before, *now} if before.get(name) != now.get(name))

    def changed_since(self, change: Change) -> List[str]:
        """Name the packages of a change that someone has changed again. To undo it would mix two versions."""
        if not change.is_finished or change.is_being_undone:
            return []
        before, after, now = change.packages_before, change.packages_after, environments.distributions(self.site)
        touched = [name for name in {*before, *after} if before.get(name) != after.get(name)]
        return sorted(name for name in touched if now.get(name) != after.get(name))

    def undo(self) -> None:
        """Put back what the last change replaced. If this is cut short, it can be run again."""
        change, place = self._save(self.finish()._replace(is_being_undone=True)), self._place
        remove_files([f"{self.top}/{name}" for name in change.added])
        # Once a link is back in a directory's place, those names would lead to other files.
        self._save(change._replace(added=[]))
        for name in change.replaced:
            _put_back(f"{place}/files/{name}", f"{self.top}/{name}")
        with files.scratch(self.directory) as scratch:
            os.rename(place, scratch + "/undone")


def _is_directory(path: str) -> bool:
    return os.path.isdir(path) and not os.path.islink(path)


def _put_back(kept: str, path: str) -> None:
    """Restore one name. conda has links where a wheel has directories, so either may stand in the other's place."""
    if not os.path.lexists(kept):
        return
    if _is_directory(kept) != _is_directory(path):
        files.remove(path)
    if not _is_directory(kept):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        os.replace(kept, path)


def remove_files(paths: Sequence[str]) -> None:
    """Remove files with their bytecode, and those of the directories among them that are then empty."""
    directories = []
    for path in paths:
        parent, name = os.path.split(path)
        if _is_directory(path):
            directories.append(path)
        else:
            files.remove(path)
        if name.endswith(".py"):
            directories.append(parent + "/__pycache__")
            for compiled in glob.glob(glob.escape(f"{parent}/__pycache__/{name[:-3]}") + ".*.pyc"):
                files.remove(compiled)
    files.remove_empty(set(directories))
