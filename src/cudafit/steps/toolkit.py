"""The CUDA toolkit of a stack, from the first source that has one that fits."""

import re
from typing import List, Optional

from ..fit.needs import Needs
from ..model import versions
from ..model.codec import Json
from ..model.findings import Fault
from ..model.request import REPAIRING
from ..planning.draft import Draft, Lacking
from ..sources import conda
from ..stack import login_libraries
from ..system import paths
from . import libraries

# Debian's full toolkit depends on the driver's library. Its single libraries do not.
_DISTRO_LIBRARIES = "distro's libraries"
_JIT_LINK = "nvidia-nvjitlink-"
_SOURCES = {
    "auto": ["nvidia"],
    "nvidia": ["nvidia"],
    "distro": ["distro", _DISTRO_LIBRARIES],
    "wheels": [],
    "conda": ["conda"],
    REPAIRING: [],
}


def _is_on_login_path(draft: Draft) -> bool:
    """There the stack's nvJitLink hides that of other environments, whose cuSPARSE needs one as new as itself."""
    return draft.request.profile != "none" and not login_libraries.uses_cache(draft.request)


def _wheels(draft: Draft, needs: Needs, *starts: str) -> List[Json]:
    """At the tested versions, unless the GPUs need a later CUDA than that."""
    tested = libraries.tested_wheels(needs, draft.matrix)
    runtime = tested.get(f"nvidia-cuda-runtime-cu{versions.major(needs.build['cuda'])}", "0")
    keep = versions.within(runtime, needs.toolkit_least)
    wanted = [project for project in tested if project.startswith(starts) and "cudnn" not in project]
    newest = [project for project in wanted if not keep or (project.startswith(_JIT_LINK) and _is_on_login_path(draft))]
    return [libraries.wheel(draft, project, None if project in newest else tested[project]) for project in wanted]


def _beside_packages(draft: Draft, needs: Needs) -> List[Json]:
    """NCCL is no part of the toolkit, and TensorFlow needs it to train on several GPUs."""
    stems = ["nvidia-nccl-", "nvidia-nvshmem-"] if len(draft.host.gpus) > 1 else []
    if _is_on_login_path(draft):
        stems.append(_JIT_LINK)
    return _wheels(draft, needs, *stems)


def _from_wheels(draft: Draft, needs: Needs) -> Json:
    exact = needs.build["cuda"] in draft.matrix["cuda"]["exact"]  # these are older than any wheel
    wheels = [] if exact else _wheels(draft, needs, "nvidia-")
    runtime = [versions.minor(wheel["version"]) for wheel in wheels if "cuda-runtime" in wheel["name"]]
    if not runtime or not needs.admits_toolkit(runtime[0]):
        raise Lacking(f"NVIDIA's wheels have no CUDA {needs.toolkit_least}")
    return libraries.new("wheels", runtime[0], wheels=wheels)


def _from_conda(draft: Draft, needs: Needs) -> Json:
    """cudatoolkit has libdevice, and no ptxas. That of any CUDA 11 serves them all."""
    record = conda.toolkit(draft, needs)
    wheels = _wheels(draft, needs, "nvidia-cuda-nvcc-") + _beside_packages(draft, needs)
    return libraries.new("conda", versions.minor(record["version"]), wheels=wheels, conda=[record])


def _from_nvidia(draft: Draft, needs: Needs) -> Json:
    if not versions.within(needs.toolkit_least, "11"):
        raise Lacking("NVIDIA has closed the repository that held cuDNN 7")
    stems = ["cuda-toolkit"] if draft.request.toolkit == "full" else ["cuda-libraries", "cuda-nvcc", "cuda-cupti"]
    names = {deb.name for deb in draft.index.debs("nvidia")}
    matches = (re.fullmatch(stems[0] + r"-(\d+)-(\d+)", name) for name in names)
    fitting = list(filter(needs.admits_toolkit, (".".join(match.groups()) for match in matches if match)))
    if not fitting:
        raise Lacking(f"nvidia has no CUDA {needs.toolkit_least} for {draft.host.system}")
    version = versions.oldest(*fitting)
    suffix = "-" + version.replace(".", "-")
    packaged = any(suffix in name and name.startswith("cuda-") for name in draft.host.packages)
    if paths.toolkit(version) in draft.host.toolkit_directories and not packaged:
        raise Lacking(f"nvidia's packages would overwrite {paths.toolkit(version)}, which was installed by hand")
    packages = {stem + suffix: "" for stem in stems if stem + suffix in names}
    return libraries.new("nvidia", version, packages, _beside_packages(draft, needs))


def _from_distro(draft: Draft, needs: Needs, full: bool) -> Json:
    debs = draft.index.debs("distro")
    found = [versions.minor(deb.version) for deb in debs if deb.name == "nvidia-cuda-toolkit"]
    version = versions.newest("0", *found)
    if not needs.admits_toolkit(version):
        has = f"has CUDA {version}" if found else "has no CUDA in the components that apt's sources list"
        raise Lacking(f"distro {has}, where {needs.toolkit_least} is needed")
    if full:
        return libraries.new("distro", version, {"nvidia-cuda-toolkit": ""}, _beside_packages(draft, needs))
    names = [f"lib{name}{number}" for name, number in needs.build["libraries"].items()]
    optional = re.compile(rf"lib(cupti|nvrtc){versions.major(version)}[\d.]*")
    names += sorted({deb.name for deb in debs if optional.fullmatch(deb.name)})
    # The distribution has ptxas and libdevice only in the full toolkit.
    wheels = _wheels(draft, needs, "nvidia-cuda-nvcc-") + _beside_packages(draft, needs)
    return libraries.new("distro", version, dict.fromkeys(names, ""), wheels)


def _sources(draft: Draft, needs: Needs, old: Optional[Json]) -> List[str]:
    if not (old and libraries.is_still_chosen(draft, old) and needs.admits_toolkit(old["version"])):
        named = [source for source in _SOURCES[draft.request.source] if draft.host.manager or source == "conda"]
        return list(dict.fromkeys([*named, "wheels", "conda"]))
    same_kind = (
        old.get("kind", draft.request.toolkit) == draft.request.toolkit
        or old["source"] in ("wheels", "conda")
        or draft.request.source == REPAIRING
    )
    return [libraries.RECORDED] if same_kind else _SOURCES[old["source"]]


def _way_out(needs: Needs, matrix: Json) -> str:
    if needs.build["cuda"] not in matrix["cuda"]["exact"]:
        return "Choose another cudafit_source."
    rows = matrix["tensorflow"].items()
    later = versions.oldest(*(version for version, row in rows if versions.within(row["cuda"], needs.toolkit_below)))
    return f"No later toolkit can stand in for that one. The nearest request that works here is tensorflow=={later}."


def add(draft: Draft, stack: Json, needs: Needs, old: Optional[Json]) -> None:
    request = draft.request
    why = f"{needs.framework} was built with CUDA {needs.build['cuda']}"
    why += f", and its GPUs need {needs.toolkit_least}" * (needs.toolkit_least != needs.build["cuda"])

    def attempt(source: str, passed: str) -> None:
        if source == libraries.RECORDED and old:
            part, passed = old, libraries.RESTORED
        elif source == "wheels":
            part = _from_wheels(draft, needs)
        elif source == "conda":
            part = _from_conda(draft, needs)
        elif source == "nvidia":
            part = _from_nvidia(draft, needs)
        else:
            part = _from_distro(draft, needs, full=source == "distro" and request.toolkit == "full")
        libraries.schedule(
            draft, stack, "toolkit", {"asked": request.source, "kind": request.toolkit, **part}, passed + why
        )

    try:
        draft.first_of(_sources(draft, needs, old), request.source, attempt)
    except Lacking as lack:
        evidence = f"No source has a toolkit for {needs.framework}: {lack}."
        raise Fault("no-source", evidence, _way_out(needs, draft.matrix)) from None
