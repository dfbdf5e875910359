"""The framework and NVIDIA's wheels, taken out of an environment of the user's. Every other package stays."""

import os
from typing import Iterator, List, NamedTuple, Sequence

from .. import frameworks
from ..fit.requirement import project_name
from ..survey import site_packages
from ..survey.site_packages import Distribution
from ..system import files
from . import hook, journal

# It only requires the wheels of the toolkit.
_TOOLKIT = "cuda-toolkit"


class Removal(NamedTuple):
    packages: List[Distribution]
    of_conda: List[Distribution]  # which conda must remove itself, or it would still list them
    dependents: List[str]  # the packages that stay, and require one that goes
    own_files: List[str]  # of `cudafit fix`


def _is_nvidias(package: Distribution) -> bool:
    """nvidia-ml-py and the like are programs' own dependencies, and hold none of CUDA."""
    is_of_cuda = package.name.startswith("nvidia-") and any(path.startswith("nvidia/") for path in package.sizes())
    return is_of_cuda or package.name == _TOOLKIT


def plan(site: str) -> Removal:
    """List what goes."""
    installed = site_packages.installed(site)
    chosen = [one for name in frameworks.IN_PYTHON for one in site_packages.of_framework(installed, name)]
    chosen += filter(_is_nvidias, installed)
    going = [one for one in chosen if one.is_wheel]
    names = {one.name for one in going}
    dependents = [
        one.name for one in installed if one not in chosen and names & set(map(project_name, one.requires("")))
    ]
    of_fix = {site + journal.DIRECTORY, *(path for name in frameworks.IN_PYTHON for path in hook.places(site, name))}
    own_files = sorted(filter(os.path.lexists, of_fix)) if going else []
    return Removal(going, [one for one in chosen if not one.is_wheel], dependents, own_files)


def _paths(site: str, packages: Sequence[Distribution]) -> Iterator[str]:
    return (os.path.normpath(os.path.join(site, path)) for one in packages for path in one.sizes())


def carry_out(site: str, removal: Removal) -> None:
    """Remove each package's files, less those that another has too. Its record goes last, so that a rerun finishes."""
    top = os.path.realpath(site + "/../../..") + "/"
    kept = set(_paths(site, [one for one in site_packages.installed(site) if one not in removal.packages]))
    journal.remove_files([path for path in removal.own_files if path.endswith(".py")])
    for path in removal.own_files:
        files.remove(path)
    for package in removal.packages:
        # A record may name any path, and a directory in it may have become a link.
        own = [
            path for path in _paths(site, [package]) if (os.path.realpath(os.path.dirname(path)) + "/").startswith(top)
        ]
        own = [path for path in own if path not in kept and not path.startswith(package.directory + "/")]
        journal.remove_files(own)
        parents = {os.path.dirname(path) for path in own if path.startswith(site + "/")}
        files.remove_empty(
            {
                "/".join(parent.split("/")[:depth])
                for parent in parents
                for depth in range(site.count("/") + 2, parent.count("/") + 2)
            }
        )
        files.remove(package.directory)
