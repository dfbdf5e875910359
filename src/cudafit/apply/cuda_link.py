"""Keeping /usr/local/cuda where it was. Toolkit packages would move it, and with it every user's nvcc."""

import os
from typing import Optional

from ..model.findings import Fault
from ..model.host import CudaLink
from ..model.words import Cause
from ..survey import host
from ..system import files, paths, process


def _alternatives(*arguments: str) -> None:
    result = process.run(["update-alternatives", *arguments])
    if result.status != 0:
        raise Fault(
            Cause.STEP_FAILED, f"update-alternatives failed: {result.last_words()}", f"Check {paths.CUDA_LINK}."
        )


def has_moved(before: CudaLink, now: Optional[CudaLink]) -> bool:
    """Say whether the link has left a target that is still there."""
    still_there = os.path.exists(os.path.join(os.path.dirname(paths.CUDA_LINK), before.target))
    is_link = os.path.islink(paths.CUDA_LINK) or not os.path.exists(paths.CUDA_LINK)
    return still_there and is_link and (now is None or now.target != before.target)


def point(before: CudaLink) -> None:
    """Lead the link to where it led before."""
    if before.mode == "plain":
        files.link(paths.CUDA_LINK, before.target)
    else:
        _alternatives("--set", "cuda", before.target)


def give_back(recorded: CudaLink, before_removal: CudaLink, finished: bool) -> None:
    """Restore the link after toolkit packages went, and automatic mode unless the admin has chosen since."""
    if has_moved(before_removal, host.cuda_link()):
        point(before_removal)
    if finished and recorded.mode == "auto" and host.cuda_link() == recorded._replace(mode="manual"):
        _alternatives("--auto", "cuda")
