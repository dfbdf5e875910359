"""Taking packages out of an environment by their RECORD files. Unlike pip and uv, this follows no link."""

import os
from typing import List, Sequence, Set

from ..survey import site_packages
from ..survey.site_packages import Distribution
from ..system import files
from . import journal


def places(site: str) -> List[str]:
    """List the directories in which a package's files are removed. A record may name any path."""
    top = os.path.normpath(site + "/../../..")
    return [site, top + "/bin", top + "/share"]


def _paths(site: str, packages: Sequence[Distribution]) -> Set[str]:
    return {os.path.normpath(os.path.join(site, path)) for one in packages for path in one.sizes()}


def _lies_in(place: str, path: str) -> bool:
    """Say whether a path is below a directory, with no link on the way."""
    parent = os.path.dirname(path)
    return path.startswith(place + "/") and os.path.realpath(parent) == os.path.realpath(place) + parent[len(place) :]


def _top_entries(site: str, paths: Set[str]) -> Set[str]:
    return {f"{site}/{path[len(site) + 1 :].partition('/')[0]}" for path in paths if path.startswith(site + "/")}


def _directories(site: str, paths: Sequence[str]) -> Set[str]:
    """List the directories of site-packages that lead to these paths."""
    parts = [path[len(site) + 1 :].split("/") for path in paths if path.startswith(site + "/")]
    return {"/".join([site, *names[:depth]]) for names in parts for depth in range(1, len(names))}


def remove(site: str, packages: Sequence[Distribution]) -> None:
    """Remove each package's files, less those that another has too. Its record goes last, so that a rerun finishes."""
    kept = _paths(site, [one for one in site_packages.installed(site) if one not in packages])
    for package in packages:
        listed = {path for path in _paths(site, [package]) if not path.startswith(package.directory + "/")}
        own = [path for path in listed - kept if any(_lies_in(place, path) for place in places(site))]
        journal.remove_files(own)
        files.remove_empty(_directories(site, own))
        # conda's PyTorch also has links into conda's lib/ and include/, through which a wheel would be unpacked.
        whole = set() if package.is_wheel else _top_entries(site, listed) - _top_entries(site, kept)
        for path in [*whole, package.directory]:
            files.remove(path)
