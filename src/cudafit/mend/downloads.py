"""NVIDIA's wheels for the libraries that a host lacks. They are unpacked apart, and change no package's files."""

import re
from typing import Dict, List, Sequence, Set

from ..fit.needs import Needs
from ..model.host import Host
from ..model.matrix import Matrix
from ..model.stack import WheelFile
from ..planning.draft import Lacking
from ..sources import wheels
from ..system import download, pypi

# The middle of a wheel's name, where that is not the library's own.
_WHEEL_OF = {"cudart": "cuda-runtime", "cublaslt": "cublas", "nvrtc": "cuda-nvrtc", "cupti": "cuda-cupti"}
# What a wheel's library needs, and cannot tell before it is there.
_COMING_ALONG = {"cusparse": "nvjitlink", "cusolver": "nvjitlink", "cudnn": "cuda-nvrtc"}


def _stems(lacking: Sequence[str]) -> Set[str]:
    libraries = [
        re.split(r"[_.]", name[len("lib64/lib") :])[0].lower() for name in lacking if name.startswith("lib64/")
    ]
    stems = {_WHEEL_OF.get(library, library) for library in libraries}
    return stems | {"cuda-nvcc"} if len(libraries) < len(lacking) else stems


def _projects(lacking: Sequence[str], tested: Dict[str, str], needs: Needs) -> List[str]:
    by_stem = {re.sub(r"^nvidia-|-cu\d+$", "", project): project for project in [*tested, needs.cudnn_wheel]}
    stems = _stems(lacking)
    if stems - set(by_stem):
        raise Lacking(f"NVIDIA has no wheel of {', '.join(sorted(stems - set(by_stem)))} for CUDA {needs.build.cuda}")
    stems |= {_COMING_ALONG[stem] for stem in stems if _COMING_ALONG.get(stem) in by_stem}
    return sorted(by_stem[stem] for stem in stems)


def choose(lacking: Sequence[str], needs: Needs, host: Host, matrix: Matrix, index_url: str) -> List[WheelFile]:
    """Choose the wheels that have these files. Raises Lacking where there are none."""
    if lacking and needs.build.cuda in matrix.cuda.exact:
        raise Lacking(f"NVIDIA's wheels are for later toolkits than CUDA {needs.build.cuda}")
    tested, chosen = wheels.tested_versions(needs, matrix), []
    for project in _projects(lacking, tested, needs):
        listed = pypi.running_on(pypi.wheels(index_url, project) or [], host)
        if project == needs.cudnn_wheel:
            best = wheels.best_of(listed, project, tested.get(project), needs.cudnn_least, needs.cudnn_below)
        else:
            # The newest nvJitLink serves every cuSPARSE of its major.
            takes_tested = wheels.is_enough(tested, needs) and "nvjitlink" not in project
            best = wheels.best_of(listed, project, tested[project] if takes_tested else None)
        chosen.append(WheelFile(project, best.version, best.sha256, best.size or download.size(best.url, pypi.SETTING)))
    return chosen
