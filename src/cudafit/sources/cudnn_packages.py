"""cuDNN as a system package, whether NVIDIA's repository or a cudnn-local-repo file lists it."""

import re
from typing import List, Sequence, Tuple

from ..fit.needs import Needs
from ..model import versions
from ..model.offers import Listed
from ..model.stack import Part
from ..planning.draft import Draft, Lacking
from . import wheels


def name(needs: Needs) -> str:
    """Name the package that has the right major of cuDNN."""
    major = versions.major(needs.cudnn_least)
    return "libcudnn8" if major == 8 else f"libcudnn{major}-cuda-{needs.cuda_major}"


def _built_for(version: str, needs: Needs) -> str:
    """libcudnn8 has one build for each CUDA major under the same name. Later ones have that in the name."""
    return "".join(re.split(r"[+.]cuda", version)[1:2]) or str(needs.cuda_major)


def _fits(version: str, needs: Needs) -> bool:
    return needs.admits_cudnn(version) and versions.major(_built_for(version, needs)) == needs.cuda_major


def fitting_versions(listed: Sequence[Listed], needs: Needs) -> List[str]:
    """Pick the versions of that package that serve a framework."""
    return [package.version for package in listed if package.name == name(needs) and _fits(package.version, needs)]


def choose(draft: Draft, needs: Needs, toolkit: Part, source: str, listed: Sequence[Listed]) -> Part:
    """Keep the package that the host has or is getting, else take the best listed one. Raises Lacking."""
    package, fitting = name(needs), fitting_versions(listed, needs)
    present = draft.changes.get(package) or draft.host.packages.get(package)
    if present and not _fits(present.version, needs):
        raise Lacking(f"{package} is taken by the build {present.version}")
    if not present and not fitting:
        raise Lacking(f"{source} has no {package} {needs.cudnn_range}")
    tested = wheels.tested_versions(needs, draft.matrix).get(needs.cudnn_wheel)

    def merit(version: str) -> Tuple[int, ...]:
        cuda = _built_for(version, needs)
        not_newer = versions.within(toolkit.version, cuda)
        return (versions.upstream(version) == tested, not_newer, *versions.key(version), *versions.key(cuda))

    version = present.version if present else max(fitting, key=merit)
    return Part(source, versions.upstream(version), {package: version}, [])
