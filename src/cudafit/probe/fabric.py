"""The wait for the NVLink fabric, which trains for a while after a boot. Until then CUDA fails with error 802."""

import time

from ..survey import conditions, gpus, smi
from ..system import process

LONGEST_WAIT = 300
_PAUSE = 5


def _is_training() -> bool:
    """GPUs before Hopper report no state. There, Fabric Manager's start ends only once the fabric is ready."""
    service = process.run(["systemctl", "is-active", "nvidia-fabricmanager"], 10).out.strip()
    if service == "failed":
        return False
    states = [gpu.fabric_state for gpu in conditions.parse(smi.ask(smi.EVERYTHING) or "")]
    return service == "activating" or "In Progress" in states or "Not Started" in states


def wait(seconds: float) -> None:
    """Return once the fabric is ready, has failed, or has had its time. The proof then tells which."""
    if not (gpus.switches() or gpus.has_hidden_switches()):
        return
    deadline = time.monotonic() + seconds
    while _is_training() and time.monotonic() < deadline:
        time.sleep(min(_PAUSE, seconds))
