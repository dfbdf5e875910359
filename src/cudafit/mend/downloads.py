"""NVIDIA's wheels for the libraries that a host lacks. They are unpacked apart, and change no package's files."""

import re
from typing import List, Sequence, Set

from ..advice.replacement import Setting
from ..fit.needs import Needs
from ..model import versions
from ..model.stack import WheelFile
from ..planning.draft import Lacking
from ..sources import wheels
from ..system import download, pypi

# The middle of a wheel's name, where that is not the library's own.
_WHEEL_OF = {"cudart": "cuda-runtime", "cublaslt": "cublas", "nvrtc": "cuda-nvrtc", "cupti": "cuda-cupti"}
# What a wheel's library needs in a release as late as its own, and cannot tell before it is there.
_COMING_ALONG = {"cusparse": ["nvjitlink"], "cusolver": ["cublas", "cusparse", "nvjitlink"], "cudnn": ["cuda-nvrtc"]}


def _stems(lacking: Sequence[str]) -> Set[str]:
    libraries = [
        re.split(r"[_.]", name[len("lib64/lib") :])[0].lower() for name in lacking if name.startswith("lib64/")
    ]
    stems = {_WHEEL_OF.get(library, library) for library in libraries}
    return stems | {"cuda-nvcc"} if len(libraries) < len(lacking) else stems


def _wheel(project: str, needs: Needs, setting: Setting, index_url: str) -> WheelFile:
    tested = wheels.tested_versions(needs, setting.matrix)
    listed = pypi.running_on(pypi.wheels(index_url, project) or [], setting.host)
    if project == needs.cudnn_wheel:
        best = wheels.best_of(listed, project, tested.get(project), needs.cudnn_least, needs.cudnn_below)
    else:
        # The newest nvJitLink serves every cuSPARSE of its major.
        takes_tested = wheels.is_enough(tested, needs) and "nvjitlink" not in project
        best = wheels.best_of(listed, project, tested[project] if takes_tested else None)
    return WheelFile(project, best.version, best.sha256, best.size or download.size(best.url, pypi.SETTING))


def _is_there(wheel: WheelFile, setting: Setting) -> bool:
    installed = setting.package(wheel.name)
    return bool(installed and versions.within(installed.version, wheel.version))


def choose(lacking: Sequence[str], needs: Needs, setting: Setting, index_url: str) -> List[WheelFile]:
    """Choose the wheels that have these files. Raises Lacking where there are none."""
    if lacking and needs.build.cuda in setting.matrix.cuda.exact:
        raise Lacking(f"NVIDIA's wheels are for later toolkits than CUDA {needs.build.cuda}")
    projects = [*wheels.tested_versions(needs, setting.matrix), needs.cudnn_wheel]
    by_stem, stems = {re.sub(r"^nvidia-|-cu\d+$", "", project): project for project in projects}, _stems(lacking)
    if stems - set(by_stem):
        raise Lacking(f"NVIDIA has no wheel of {', '.join(sorted(stems - set(by_stem)))} for CUDA {needs.build.cuda}")
    further = {other for stem in stems for other in _COMING_ALONG.get(stem, ()) if other in by_stem} - stems
    chosen = {stem: _wheel(by_stem[stem], needs, setting, index_url) for stem in sorted(stems | further)}
    return [wheel for stem, wheel in chosen.items() if stem in stems or not _is_there(wheel, setting)]
