"""What the machine itself answers, unparsed, so that tests can put the same questions to cudafit's parsers."""

import glob
import os
from typing import Dict

from ...model.codec import Json
from ...survey import gpus, smi
from ...system import files, paths

_FILES = ("/proc/driver/nvidia/version", "/proc/driver/nvidia/params", "/proc/driver/nvidia/gpus/*/information")
_QUESTIONS = (
    smi.LIST,
    smi.ADDRESSES,
    smi.COMPUTE_PROCESSES,
    smi.MEMORY_USED,
    ("--version",),
    smi.EVERYTHING,
    smi.NVLINKS,
)


def _files() -> Dict[str, str]:
    listed = [path for pattern in _FILES for path in glob.glob(pattern)]
    for device in glob.glob("/sys/bus/pci/devices/*"):
        if files.read(device + "/vendor").strip() == gpus.NVIDIA:
            listed += [f"{device}/{name}" for name in ("vendor", "class", "device")]
    return {path: files.read(path) for path in listed}


def _smi() -> Json:
    answers = {}
    for question in _QUESTIONS:
        answer = answers[" ".join(question)] = smi.ask(question)
        if answer is None:
            break  # the other questions would wait as long
    return answers


def answers() -> Json:
    """Return the `files` and `links` by path, and what `nvidia-smi` printed by its arguments."""
    libraries = [directory + "/libcuda.so.1" for directory in paths.SYSTEM_LIBRARIES]
    links = {path: os.path.basename(os.path.realpath(path)) for path in libraries if os.path.exists(path)}
    return {"files": _files(), "links": links, "nvidia-smi": _smi()}
