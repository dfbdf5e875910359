"""Questions to nvidia-smi. Each returns None where it does not answer in time."""

import os
import re
import shutil
from typing import List, Optional, Sequence

from ..model.host import pci_address
from ..system import paths, process
from . import gpus

LIST = ("-L",)
EVERYTHING = ("-q",)
NVLINKS = ("nvlink", "-s")
ADDRESSES = ("--query-gpu=pci.bus_id", "--format=csv,noheader")
MEMORY_USED = ("--query-gpu=memory.used", "--format=csv,noheader,nounits")
COMPUTE_PROCESSES = ("--query-compute-apps=pid,used_memory,process_name", "--format=csv,noheader")


def program() -> Optional[str]:
    """Find nvidia-smi."""
    return shutil.which("nvidia-smi", path=f"{process.SYSTEM_PATH}:{paths.WSL_LIBRARIES}")


def ask(arguments: Sequence[str], user: Optional[str] = None) -> Optional[str]:
    """Return what it printed, also with an error for one GPU. A host without nvidia-smi gives an empty answer."""
    path = program()
    if not path:
        return ""
    answer = process.run([path, *arguments], gpus.SMI_TIMEOUT, user=user)
    return None if answer.status is None else answer.out


def parse_mig_slices(listing: str) -> List[str]:
    """Return every slice and every whole GPU by UUID, or nothing where no GPU is sliced."""
    devices: List[str] = []
    for gpu in listing.split("\nGPU "):
        uuids = re.findall(r"UUID: ([^\s)]+)", gpu)
        devices += uuids[1:] or uuids
    return devices if "MIG-" in listing else []


def parse_addresses(listing: str) -> List[str]:
    """Return the PCI addresses that stand alone on a line. The error for a lost GPU names its address too."""
    return [pci_address(line) for line in re.findall(r"^[0-9A-Fa-f:]+\.[0-7](?=\s*$)", listing, re.M)]


def parse_memory_holders(listing: str) -> List[str]:
    """Describe each compute process by its name, pid and memory."""
    rows = re.findall(r"^(\d+), ([^,\n]*), (.*?)\s*$", listing, re.M)
    return [f"{os.path.basename(name)} ({pid}, {used})" for pid, used, name in rows]


def mig_slices(user: str) -> Optional[List[str]]:
    """List the MIG slices that an account sees, beside the whole GPUs."""
    listing = ask(LIST, user)
    return None if listing is None else parse_mig_slices(listing)


def addresses() -> Optional[List[str]]:
    """List the GPUs that the driver answers for."""
    listing = ask(ADDRESSES)
    return None if listing is None else parse_addresses(listing)


def memory_holders() -> Optional[List[str]]:
    """List the compute processes, with their memory."""
    listing = ask(COMPUTE_PROCESSES)
    return None if listing is None else parse_memory_holders(listing)
