"""CUDA and cuDNN from NVIDIA's wheels on PyPI, and the single wheels that complete another source's toolkit."""

from typing import Dict, List, Optional, Sequence

from .. import frameworks
from ..fit.needs import Needs
from ..frameworks.base import SONAMES
from ..model import versions
from ..model.matrix import Matrix
from ..model.offers import Wheel
from ..model.request import Request
from ..model.stack import Part, Stack, WheelFile
from ..planning.draft import Draft, Lacking
from .base import LibrarySource

_JIT_LINK = "nvidia-nvjitlink-"


def tested_versions(needs: Needs, matrix: Matrix) -> Dict[str, str]:
    """List NVIDIA's wheels as the release names them, or else as the nearest release of its CUDA major does."""
    if needs.build.wheels:
        return needs.build.wheels
    releases = matrix.releases[needs.of.name if needs.of.names_its_cuda else frameworks.CUDA.name]
    builds = [build for version in sorted(releases, key=versions.key) for build in releases[version]]
    builds = [build for build in builds if build.wheels and versions.major(build.cuda) == needs.cuda_major]
    enough = [build for build in builds if versions.within(build.cuda, needs.build.cuda)]
    if enough and needs.of.names_its_cuda:
        return enough[0].wheels
    return builds[-1].wheels if builds else {}


def best_of(
    listed: Sequence[Wheel], project: str, preferred: Optional[str], least: str = "0", below: Optional[str] = None
) -> Wheel:
    """Take the preferred version where it is listed and in range, else the newest in range."""
    fitting = [wheel for wheel in listed if versions.within(wheel.version, least, below)]
    if not fitting:
        raise Lacking(f"the Python index has no {project}" + (f" from {least} and below {below}" if below else ""))
    return max(fitting, key=lambda wheel: (wheel.version == preferred, versions.key(wheel.version)))


def is_enough(tested: Dict[str, str], needs: Needs) -> bool:
    """Say whether the tested versions are of a CUDA that is late enough for the GPUs."""
    runtimes = [version for project, version in tested.items() if project.startswith("nvidia-cuda-runtime")]
    return versions.within(versions.newest("0", *runtimes), needs.toolkit_least)


def _choose(
    draft: Draft, project: str, preferred: Optional[str], least: str = "0", below: Optional[str] = None
) -> WheelFile:
    best = best_of(draft.index.wheels(project), project, preferred, least, below)
    return WheelFile(project, best.version, best.sha256, draft.index.wheel_size(best))


def _is_on_login_path(request: Request) -> bool:
    """There the stack's nvJitLink hides that of other environments, whose cuSPARSE needs one as new as itself."""
    return request.profile != "none" and not request.profile_uses_loader_cache


def _of_toolkit(draft: Draft, needs: Needs, *name_starts: str) -> List[WheelFile]:
    """Choose the tested versions, unless the GPUs need a later CUDA than that."""
    tested = tested_versions(needs, draft.matrix)
    tested_is_enough = is_enough(tested, needs)
    chosen = []
    for project in tested:
        library = project.split("-")[1]
        is_unused = library in SONAMES[12] and library not in needs.build.libraries
        if project.startswith(name_starts) and library != "cudnn" and not is_unused:
            takes_newest = not tested_is_enough or (project.startswith(_JIT_LINK) and _is_on_login_path(draft.request))
            chosen.append(_choose(draft, project, None if takes_newest else tested[project]))
    return chosen


def compiler(draft: Draft, needs: Needs) -> List[WheelFile]:
    """Choose the wheel that has ptxas and libdevice."""
    return _of_toolkit(draft, needs, "nvidia-cuda-nvcc-")


def cudnn_headers(draft: Draft, needs: Needs, stack: Stack) -> WheelFile:
    """Choose a wheel of the stack's cuDNN, or of its major, for the headers in it."""
    major = versions.major(stack.cudnn.version)
    return _choose(draft, needs.cudnn_wheel, stack.cudnn.version, str(major), str(major + 1))


def beside_packages(draft: Draft, needs: Needs) -> List[WheelFile]:
    """Choose what a packaged toolkit lacks, such as NCCL, with which TensorFlow trains on several GPUs."""
    name_starts = ["nvidia-nccl-", "nvidia-nvshmem-"] if len(draft.host.gpus) > 1 else []
    if _is_on_login_path(draft.request):
        name_starts.append(_JIT_LINK)
    return _of_toolkit(draft, needs, *name_starts)


class Wheels(LibrarySource):
    name = "wheels"

    def toolkit(self, draft: Draft, needs: Needs) -> Part:
        predates_wheels = needs.build.cuda in draft.matrix.cuda.exact
        wheels = [] if predates_wheels else _of_toolkit(draft, needs, "nvidia-")
        runtime = [versions.minor(wheel.version) for wheel in wheels if "cuda-runtime" in wheel.name]
        if not runtime or not needs.admits_toolkit(runtime[0]):
            raise Lacking(f"NVIDIA's wheels have no CUDA {needs.toolkit_least}")
        return Part(self.name, runtime[0], {}, wheels)

    def cudnn(self, draft: Draft, needs: Needs, toolkit: Part) -> Part:
        if needs.build.cuda in draft.matrix.cuda.exact:
            raise Lacking(f"the wheels of cuDNN are for later toolkits than {needs.build.cuda}")
        tested = tested_versions(needs, draft.matrix).get(needs.cudnn_wheel)
        wheel = _choose(draft, needs.cudnn_wheel, tested, needs.cudnn_least, needs.cudnn_below)
        return Part(self.name, wheel.version, {}, [wheel])
