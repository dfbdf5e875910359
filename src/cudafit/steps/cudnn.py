"""The cuDNN of a stack, from the first source that has one that fits."""

import re
from typing import List, Optional, Tuple

from ..fit.needs import Needs
from ..model import versions
from ..model.codec import Json
from ..model.findings import Fault
from ..model.offers import Listed
from ..packages.apt.database import paragraphs
from ..packages.kinds import CUDNN_PACKAGE
from ..planning.draft import Draft, Lacking
from ..sources import conda
from . import libraries


def _cuda(needs: Needs) -> int:
    return versions.major(needs.build["cuda"])


def _built_for(version: str, needs: Needs) -> str:
    """libcudnn8 has one build for each CUDA major under the same name. Later ones have that in the name."""
    return "".join(re.split(r"[+.]cuda", version)[1:2]) or str(_cuda(needs))


def _fits(version: str, needs: Needs) -> bool:
    return needs.admits_cudnn(version) and versions.major(_built_for(version, needs)) == _cuda(needs)


def _package(needs: Needs) -> str:
    major = versions.major(needs.cudnn_least)
    return "libcudnn8" if major == 8 else f"libcudnn{major}-cuda-{_cuda(needs)}"


def _range(needs: Needs) -> str:
    return f"from {needs.cudnn_least} and below {needs.cudnn_below}, for CUDA {_cuda(needs)}"


def _local_debs(draft: Draft) -> List[Listed]:
    listed = paragraphs(draft.index.local_repo()["index"])
    return [
        Listed(fields["Package"], fields["Version"]) for fields in listed if CUDNN_PACKAGE.fullmatch(fields["Package"])
    ]


def check_local_repo(draft: Draft, wanted: List[Needs]) -> None:
    """The user's file must serve at least one of the stacks."""
    wanted = [needs for needs in wanted if not needs.of.bundled]
    if draft.request.cudnn_local_repo and wanted and not any(_is_in_local_repo(draft, needs) for needs in wanted):
        held = ", ".join(" ".join(deb) for deb in _local_debs(draft)) or "no cuDNN"
        raise Fault(
            "cudnn-version-mismatch",
            f"{draft.request.cudnn_local_repo} holds {held}, and {wanted[0].framework} needs one {_range(wanted[0])}.",
            "Download that one (the files for CUDA 11 and 12 share a name), or leave cudafit_cudnn_local_repo out.",
        )


def _is_in_local_repo(draft: Draft, needs: Needs) -> bool:
    debs = _local_debs(draft) if draft.request.cudnn_local_repo else []
    return any(deb.name == _package(needs) and _fits(deb.version, needs) for deb in debs)


def _from_packages(draft: Draft, needs: Needs, toolkit: Json, source: str) -> Json:
    name = _package(needs)
    debs = _local_debs(draft) if source == "local" else draft.index.debs(source)
    fitting = [deb.version for deb in debs if deb.name == name and _fits(deb.version, needs)]
    present = draft.changes.get(name) or draft.host.packages.get(name)
    if present and not _fits(present.version, needs):
        raise Lacking(f"{name} is taken by the build {present.version}")
    if not present and not fitting:
        raise Lacking(f"{source} has no {name} {_range(needs)}")
    tested = libraries.tested_wheels(needs, draft.matrix).get(f"nvidia-cudnn-cu{_cuda(needs)}")

    def merit(version: str) -> Tuple[int, ...]:
        cuda = _built_for(version, needs)
        not_newer = versions.within(toolkit["version"], cuda)
        return (versions.upstream(version) == tested, not_newer, *versions.key(version), *versions.key(cuda))

    version = present.version if present else max(fitting, key=merit)
    return libraries.new(source, versions.upstream(version), {name: version})


def _from_wheels(draft: Draft, needs: Needs) -> Json:
    if needs.build["cuda"] in draft.matrix["cuda"]["exact"]:
        raise Lacking(f"the wheels of cuDNN are for later toolkits than {needs.build['cuda']}")
    project = f"nvidia-cudnn-cu{_cuda(needs)}"
    tested = libraries.tested_wheels(needs, draft.matrix).get(project)
    wheel = libraries.wheel(draft, project, tested, needs.cudnn_least, needs.cudnn_below)
    return libraries.new("wheels", wheel["version"], wheels=[wheel])


def _sources(draft: Draft, needs: Needs, toolkit: Json, old: Optional[Json]) -> List[str]:
    local = _is_in_local_repo(draft, needs)
    if old and libraries.is_still_chosen(draft, old) and needs.admits_cudnn(old["version"]):
        installed = draft.host.packages
        # A package that is gone or has moved is chosen anew, since its source may no longer have that version.
        unchanged = all(name in installed and installed[name].version == at for name, at in old["packages"].items())
        if unchanged and (old["packages"] or not local or _package(needs) in installed):
            return [libraries.RECORDED]
    beside_toolkit = [toolkit["source"]] if toolkit["source"] in ("nvidia", "conda") and not local else []
    return list(dict.fromkeys(["local"] * local + beside_toolkit + ["wheels", "conda"]))


def add(draft: Draft, stack: Json, needs: Needs, old: Optional[Json]) -> None:
    toolkit = stack["toolkit"]

    def attempt(source: str, passed: str) -> None:
        if source == libraries.RECORDED and old:
            part, passed = old, libraries.RESTORED
        elif source == "wheels":
            part = _from_wheels(draft, needs)
            passed += "distro has no cuDNN; " * (toolkit["source"] == "distro")
        elif source == "conda":
            record = conda.cudnn(draft, needs, toolkit["version"])
            part = libraries.new("conda", record["version"], conda=[record])
        else:
            part = _from_packages(draft, needs, toolkit, source)
        reason = f"{passed}here {needs.framework} needs a cuDNN {_range(needs)}"
        libraries.schedule(draft, stack, "cudnn", {"asked": draft.request.source, **part}, reason)

    try:
        draft.first_of(_sources(draft, needs, toolkit, old), draft.request.source, attempt)
    except Lacking as lack:
        fix = "Choose another cudafit_source, or supply cudafit_cudnn_local_repo."
        raise Fault("no-source", f"No source has a cuDNN for {needs.framework}: {lack}.", fix) from None
