"""The framework and NVIDIA's wheels, taken out of an environment of the user's. Every other package stays."""

import os
from typing import List, NamedTuple

from .. import frameworks
from ..fit.requirement import project_name
from ..survey import site_packages
from ..survey.site_packages import Distribution
from ..system import files
from . import hook, journal, records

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


def carry_out(site: str, removal: Removal) -> None:
    """Remove it all."""
    journal.remove_files([path for path in removal.own_files if path.endswith(".py")])
    for path in removal.own_files:
        files.remove(path)
    records.remove(site, removal.packages)
