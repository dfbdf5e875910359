"""The packages in a conda environment of cudafit's, as its conda-meta directory describes them."""

import glob
import re
from typing import Dict, List, Sequence

from ..fit.requirement import normal_name
from ..system import files
from ..system.reader import disk
from . import environments

# In such an environment: the files of the channel that it was made from.
MARKER = "/cudafit-conda.json"


def _stem(file: str) -> str:
    """Turn linux-64/zlib-1.3-h0.conda#SHA256 into zlib-1.3-h0."""
    return re.sub(r"(\.conda|\.tar\.bz2)#.*", "", file.rpartition("/")[2])


def recorded(root: str) -> List[str]:
    """Read the files that an environment was made from. A user may own that list."""
    listed = files.read_json(root + MARKER)
    return listed if isinstance(listed, list) else []


def record_of(root: str, stem: str) -> str:
    """Return the path of the record that says that a package is installed."""
    return f"{root}/conda-meta/{stem}.json"


def missing(root: str, wanted: Sequence[str]) -> List[str]:
    """Name the packages of which an environment has no record."""
    return [stem for stem in map(_stem, wanted) if not disk.exists(record_of(root, stem))]


def not_installed(root: str, wanted: Sequence[str]) -> List[str]:
    """Pick the files of those packages."""
    return [file for file in wanted if missing(root, [file])]


def _listed_files(record_path: str) -> List[str]:
    record = files.read_json(record_path)
    listed = record.get("files") if isinstance(record, dict) else None
    return [name for name in listed if isinstance(name, str)] if isinstance(listed, list) else []


def owned_files(root: str) -> List[str]:
    """List the files of all its packages, from its top."""
    return [name for path in disk.glob(glob.escape(root) + "/conda-meta/*.json") for name in _listed_files(path)]


def _was_replaced(lost: Sequence[str], installed: Dict[str, str]) -> bool:
    """Say whether pip or uv put a wheel in a package's place: it has lost its metadata, and is still installed."""
    matches = (environments.METADATA.match(name.partition("/site-packages/")[2]) for name in lost)
    return any(normal_name(match.group(1)) in installed for match in matches if match)


def damaged(root: str, site: str, wanted: Sequence[str]) -> Dict[str, str]:
    """Find the packages that have lost a file, each with the first one. Bytecode does not count."""
    installed, first_lost = environments.distributions(site), {}
    for stem in map(_stem, wanted):
        needed = [name for name in _listed_files(record_of(root, stem)) if not name.endswith(".pyc")]
        # There are thousands. The proof rests on their directories.
        with disk.unnoted():
            lost = [name for name in needed if not disk.lexists(f"{root}/{name}")]
        if lost and not _was_replaced(lost, installed):
            first_lost[stem] = lost[0]
    return first_lost
