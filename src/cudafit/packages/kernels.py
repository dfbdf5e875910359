"""The host's kernels, as its packages show them."""

import re
from typing import List

from ..model import versions
from ..model.host import Host
from ..model.offers import Transaction
from . import kinds
from .kinds import DRIVER_PACKAGE

IMAGE = "linux-image-"


def releases(host: Host) -> List[str]:
    """List the installed kernels, oldest first."""
    return sorted(kinds.kernel_releases(host.packages), key=versions.digits)


def flavours(host: Host) -> List[str]:
    """List the suffixes of the metapackages that bring new kernels, such as generic-hwe-22.04 or amd64."""
    return [name[len(IMAGE) :] for name in host.packages if re.fullmatch(IMAGE + r"(?!unsigned|extra)[a-z].*", name)]


def module_flavours(host: Host) -> List[str]:
    """List the flavours that prebuilt modules go by. `virtual` is the generic kernel without its extra modules."""
    return sorted({re.sub("^virtual", "generic", flavour) for flavour in flavours(host)})


def to_build_for(host: Host) -> List[str]:
    """List the running kernel and the newest one. A container's running kernel is its host's."""
    return [*([] if host.container else [host.kernel]), *releases(host)[-1:]]


def arriving(host: Host, change: Transaction) -> List[str]:
    """List the kernels that a transaction brings."""
    return sorted(set(kinds.kernel_releases(change.install)) - set(releases(host)), key=versions.digits)


def is_for_one_kernel(name: str) -> bool:
    """Say whether a part of the driver serves one kernel release alone, and so rightly goes with that kernel."""
    return bool(DRIVER_PACKAGE.match(name) and re.search(r"-\d+\.\d+\.\d+-\d+-", name))
