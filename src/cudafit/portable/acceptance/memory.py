"""Filling a GPU's memory from another process, which is allowed only where nothing else uses a GPU."""

import contextlib
import select
import subprocess
import sys
from typing import Iterator

from ...survey import gpu_users, smi
from . import hold_memory

# An idle GPU shows a few MiB. This also reveals users whom a container or another account cannot see.
_IDLE_MIB = 64
_PATIENCE = 30


def obstacle() -> str:
    """Say why no memory may be filled, or nothing where every GPU is idle."""
    users = gpu_users.survey().jobs or smi.memory_holders()
    if users:
        return f"the GPU is in use by {', '.join(users)}"
    used = (smi.ask(smi.MEMORY_USED) or "").split()
    if not used or not all(amount.isdigit() for amount in used):
        return "nvidia-smi does not say that the GPU is idle"
    if max(map(int, used)) > _IDLE_MIB:
        return f"{max(map(int, used))} MiB of a GPU are in use"
    return ""


@contextlib.contextmanager
def held() -> Iterator[bool]:
    """Hold the memory for the length of the block, and say whether that worked. The holder never outlives us."""
    command = [sys.executable, "-I", hold_memory.__file__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as holder:
        try:
            yield bool(
                holder.stdout and select.select([holder.stdout], [], [], _PATIENCE)[0] and holder.stdout.readline()
            )
        finally:
            holder.kill()
