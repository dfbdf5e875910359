"""The packages in a site-packages directory, as their .dist-info directories describe them."""

import csv
import glob
import os
import re
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence, Set, Tuple

from .. import frameworks
from ..fit.requirement import normal_name, project_name
from ..model.findings import redacted
from ..system import files
from ..system.reader import disk

SHARED_LIBRARY = re.compile(r"\.so(\.\d[\d.]*)?$")
_EXTRA_MARKER = re.compile(r"""extra\s*==\s*["']([^"']+)""")


class Distribution(NamedTuple):
    name: str
    version: str
    directory: str  # its .dist-info

    def sizes(self) -> Dict[str, Optional[int]]:
        """Read its RECORD: each file's path from site-packages, with its size where that is given."""
        try:
            rows = list(csv.reader(files.read(self.directory + "/RECORD").splitlines()))
        except csv.Error:
            return {}
        return {row[0]: int(row[2]) if row[2].isdecimal() else None for row in rows if len(row) == 3}

    @property
    def is_from_uv(self) -> bool:
        return files.read(self.directory + "/INSTALLER").strip() == "uv"

    @property
    def is_wheel(self) -> bool:
        """Whether it came from pip or its like, and not from conda or the system."""
        return files.read(self.directory + "/INSTALLER").strip() not in ("conda", "debian", "rpm")

    def requires(self, extra: str) -> List[str]:
        """List the requirements that one extra adds, or with no extra its own, for whatever platform."""
        headers = files.read(self.directory + "/METADATA").partition("\n\n")[0]
        lines = re.findall(r"^Requires-Dist: *(.*)", headers, re.M)
        return [line for line in lines if extra in (list(map(normal_name, _EXTRA_MARKER.findall(line))) or [""])]

    def origin(self) -> str:
        """Return the address of one that came from no index (PEP 610), or nothing."""
        direct = files.read_json(self.directory + "/direct_url.json")
        try:
            vcs = direct.get("vcs_info")
            return redacted(f"{vcs['vcs']}+{direct['url']}@{vcs['commit_id']}" if vcs else direct["url"])
        except files.MALFORMED:
            return ""

    def requirement(self) -> str:
        """Return one line that installs it again."""
        line = f"{self.name} @ {self.origin()}" if self.origin() else f"{self.name}=={self.version}"
        return " ".join(line.split())


def installed(site: str) -> List[Distribution]:
    """List the packages of a site-packages directory."""
    distributions = []
    for directory in sorted(disk.glob(glob.escape(site) + "/*.dist-info")):
        name, _, version = os.path.basename(directory)[: -len(".dist-info")].rpartition("-")
        distributions.append(Distribution(normal_name(name), version, directory))
    return distributions


def of_framework(distributions: Sequence[Distribution], framework: str) -> List[Distribution]:
    """Pick the packages that a framework consists of."""
    return [one for one in distributions if re.fullmatch(frameworks.of(framework).distributions, one.name)]


def needed_by(requirements: Sequence[str], distributions: Sequence[Distribution]) -> Set[str]:
    """Name the projects that requirements lead to. The REQUESTED file cannot tell, as uv gives one to every package."""
    by_name = {one.name: one for one in distributions}
    visited, due = set(), list(requirements)
    while due:
        line = due.pop()
        name, extras = project_name(line), "".join(re.findall(r"^[\w.-]+\s*\[(.*?)\]", line))
        for extra in {"", *(normal_name(word.strip()) for word in extras.split(","))}:
            if (name, extra) not in visited and name in by_name:
                visited.add((name, extra))
                due += by_name[name].requires(extra)
    return {name for name, _ in visited}


def _size(path: str) -> Optional[int]:
    """Not noted, as there are tens of thousands. The proof rests on their directories, and on the libraries."""
    try:
        return os.path.getsize(path)  # noqa: TID251
    except (OSError, ValueError):
        return None


def discrepancies(
    site: str, distributions: Sequence[Distribution]
) -> Iterator[Tuple[Distribution, str, Optional[int]]]:
    """Yield each file that is missing, or is a library of another size than its RECORD gives, with its real size.

    A Python file of another size is someone's edit. Several packages may claim one library.
    """
    records = {one: one.sizes() for one in distributions}
    allowed: Dict[str, Set[Optional[int]]] = {}
    for sizes in records.values():
        for path, size in sizes.items():
            if SHARED_LIBRARY.search(path):
                allowed.setdefault(path, set()).add(size)
    for one, sizes in records.items():
        for path in (path for path, size in sizes.items() if size is not None and not path.endswith(".pyc")):
            size = _size(f"{site}/{path}")
            if size is None or (path in allowed and size not in allowed[path]):
                yield one, path, size


def damaged(site: str, distributions: Sequence[Distribution], as_installed: object = None) -> Dict[Distribution, str]:
    """Find the packages that have such a file, each with the first one.

    Some wheels' own RECORD is wrong. `as_installed` has the sizes that such files had from the start, by their paths.
    """
    excused = as_installed.items() if isinstance(as_installed, dict) else ()
    first_lost: Dict[Distribution, str] = {}
    for one, path, size in discrepancies(site, distributions):
        if (path, size) not in excused:
            first_lost.setdefault(one, path)
    return first_lost
