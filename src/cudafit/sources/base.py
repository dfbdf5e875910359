"""What cudafit asks of a source of CUDA and cuDNN. registry.py lists them."""

from typing import NamedTuple, Sequence

from ..fit.needs import Needs
from ..model.stack import Part
from ..planning.draft import Draft, Lacking


class Places(NamedTuple):
    """Where a part's files lie, beside those of its wheels and conda packages."""

    roots: Sequence[str] = ()  # each may have bin/ and nvvm/
    libraries: Sequence[str] = ()
    libdevice: Sequence[str] = ()


class LibrarySource:
    """By itself it offers nothing. A part's wheels and conda packages are unpacked, checked and mirrored for it."""

    name = ""
    installs_packages = False  # and so needs root, and has a full toolkit and a runtime one
    has_cudnn = False  # which is then tried first beside its toolkit
    fallbacks: Sequence[str] = ()  # the sources to try next, before wheels and conda

    def toolkit(self, draft: Draft, needs: Needs) -> Part:
        """Offer a toolkit that fits, or raise Lacking."""
        raise Lacking(f"{self.name} has no CUDA")

    def cudnn(self, draft: Draft, needs: Needs, toolkit: Part) -> Part:
        """Offer a cuDNN that fits beside a toolkit, or raise Lacking."""
        raise Lacking(f"{self.name} has no cuDNN")

    def cuda_home(self, toolkit: Part) -> str:
        """Return the directory under /usr/local that is a toolkit's own, if it has one."""
        return ""

    def places(self, toolkit: Part) -> Places:
        """Say where a toolkit's files lie."""
        return Places()
