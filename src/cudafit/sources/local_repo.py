"""cuDNN from a cudnn-local-repo file that the user has downloaded."""

from typing import List, Sequence

from ..fit.needs import Needs
from ..model.findings import Fault
from ..model.offers import Listed
from ..model.stack import Part
from ..model.words import Cause
from ..packages.apt.database import paragraphs
from ..packages.kinds import CUDNN_PACKAGE
from ..planning.draft import Draft
from . import cudnn_packages
from .base import LibrarySource


def _listed(draft: Draft) -> List[Listed]:
    entries = paragraphs(draft.index.local_repo().index_)
    return [
        Listed(entry["Package"], entry["Version"]) for entry in entries if CUDNN_PACKAGE.fullmatch(entry["Package"])
    ]


def serves(draft: Draft, needs: Needs) -> bool:
    """Say whether the user has named such a file, and it has a cuDNN that fits."""
    return bool(draft.request.cudnn_local_repo and cudnn_packages.fitting_versions(_listed(draft), needs))


def check(draft: Draft, wanted: Sequence[Needs]) -> None:
    """Raise if the user's file serves none of the stacks that need a cuDNN."""
    wanted = [needs for needs in wanted if not needs.of.bundled]
    if draft.request.cudnn_local_repo and wanted and not any(serves(draft, needs) for needs in wanted):
        held, first = ", ".join(" ".join(package) for package in _listed(draft)) or "no cuDNN", wanted[0]
        raise Fault(
            Cause.CUDNN_VERSION_MISMATCH,
            f"{draft.request.cudnn_local_repo} holds {held}, and {first.framework} needs one {first.cudnn_range}.",
            "Download that one (the files for CUDA 11 and 12 share a name), or leave cudafit_cudnn_local_repo out.",
        )


class LocalRepo(LibrarySource):
    name = "local"
    installs_packages = True

    def cudnn(self, draft: Draft, needs: Needs, toolkit: Part) -> Part:
        return cudnn_packages.choose(draft, needs, toolkit, self.name, _listed(draft))
