"""CUDA from Debian's or Ubuntu's own packages. They have no cuDNN."""

import re

from ..fit.needs import Needs
from ..model import versions
from ..model.stack import Part
from ..planning.draft import Draft, Lacking
from ..system import paths
from . import wheels
from .base import LibrarySource, Places

_TOOLKIT = "nvidia-cuda-toolkit"


def _version(draft: Draft, needs: Needs) -> str:
    """Return the one version that the distribution has, or raise Lacking where that does not fit."""
    listed = [versions.minor(package.version) for package in draft.index.listed("distro") if package.name == _TOOLKIT]
    version = versions.newest("0", *listed)
    if not needs.admits_toolkit(version):
        has = f"has CUDA {version}" if listed else "has no CUDA in the components that apt's sources list"
        raise Lacking(f"distro {has}, where {needs.toolkit_least} is needed")
    return version


class DistroLibraries(LibrarySource):
    """The single libraries, which unlike Debian's full toolkit do not depend on the driver's library."""

    name = "distro's libraries"
    installs_packages = True

    def toolkit(self, draft: Draft, needs: Needs) -> Part:
        version = _version(draft, needs)
        names = [f"lib{name}{number}" for name, number in needs.build.libraries.items()]
        optional = re.compile(rf"lib(cupti|nvrtc){versions.major(version)}[\d.]*")
        names += sorted({package.name for package in draft.index.listed("distro") if optional.fullmatch(package.name)})
        # The distribution has ptxas and libdevice only in the full toolkit.
        beside = wheels.compiler(draft, needs) + wheels.beside_packages(draft, needs)
        return Part(Distro.name, version, dict.fromkeys(names, ""), beside)


class Distro(LibrarySource):
    name = "distro"
    installs_packages = True
    fallbacks = (DistroLibraries.name,)

    def toolkit(self, draft: Draft, needs: Needs) -> Part:
        if draft.request.toolkit != "full":
            return DistroLibraries().toolkit(draft, needs)
        return Part(self.name, _version(draft, needs), {_TOOLKIT: ""}, wheels.beside_packages(draft, needs))

    def places(self, toolkit: Part) -> Places:
        return Places(["/usr"], paths.SYSTEM_LIBRARIES, ["/usr/lib/nvidia-cuda-toolkit/libdevice/libdevice.10.bc"])
