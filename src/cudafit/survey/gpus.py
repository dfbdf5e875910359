"""The host's NVIDIA GPUs, found with or without a driver."""

import os
import re
from typing import List, Optional, Tuple

from ..model.host import Gpu, pci_address
from ..system import files, paths, process
from ..system.reader import disk

NVIDIA = "0x10de"
_MELLANOX = "0x15b3"
_OTHER_BRIDGE = "0x0680"
DISPLAY_CLASS = "0x03"
# Without persistence mode, a healthy node of eight GPUs takes over 25 seconds. Slurm ends a health check after 60.
SMI_TIMEOUT = 50


def _name(root: str, address: str, device: str) -> str:
    model = re.search(r"^Model:\s*(.+)", files.read(f"{root}/proc/driver/nvidia/gpus/{address}/information"), re.M)
    if model and model.group(1).strip() != "Unknown":
        return model.group(1).strip()
    vendor = re.search(r"^10de .*\n((?:[\t#].*\n)*)", files.read(root + "/usr/share/misc/pci.ids"), re.M)
    listed = re.search(rf"^\t{device}  (?:.*\[(.+)\]|(.+))", vendor.group(1), re.M) if vendor else None
    return (listed.group(1) or listed.group(2)) if listed else f"NVIDIA device {device}"


def _devices_of(vendor: str, root: str = "") -> List[str]:
    devices = sorted(disk.glob(root + "/sys/bus/pci/devices/*"))
    return [path for path in devices if files.read(path + "/vendor").strip() == vendor]


def on_pci(root: str = "") -> List[Gpu]:
    """List the GPUs on the bus, less those that are passed through to a virtual machine."""
    gpus = []
    for path in _devices_of(NVIDIA, root):
        kind, device = (files.read(f"{path}/{name}").strip() for name in ("class", "device"))
        bound = os.path.basename(disk.realpath(path + "/driver"))
        if kind.startswith(DISPLAY_CLASS) and bound not in ("vfio-pci", "pci-stub"):
            address = os.path.basename(path)
            gpus.append(Gpu(_name(root, address, device[2:]), address, device[2:]))
    return gpus


def switches() -> int:
    """Count the NVSwitches."""
    # Old nForce chipsets have bridges of this class too, under lower device ids.
    return sum(
        files.read(path + "/class").startswith(_OTHER_BRIDGE) and files.read(path + "/device") > "0x1"
        for path in _devices_of(NVIDIA)
    )


def has_hidden_switches(root: str = "") -> bool:
    """Say whether a ConnectX card manages NVSwitches, as on HGX B200. Only root may read its product data."""
    return any(b"SW_MNG" in files.read_bytes(path + "/vpd") for path in _devices_of(_MELLANOX, root))


def on_jetson(root: str = "") -> List[Gpu]:
    """List a Jetson's GPU, which is part of the processor and goes by the board's name."""
    model = files.read(root + "/proc/device-tree/model").strip("\0\n")
    return [Gpu(model)] if model else []


def on_wsl(root: str = "") -> Tuple[List[Gpu], Optional[str]]:
    """Ask nvidia-smi for the GPUs and the Windows driver's version, as WSL has no PCI bus. None if it hangs."""
    program = f"{root}{paths.WSL_LIBRARIES}/nvidia-smi"
    disk.rests_on(f"{root}{paths.WSL_LIBRARIES}/*")
    # Older drivers do not know compute_cap.
    for query in ("name,pci.bus_id,driver_version,compute_cap", "name,pci.bus_id,driver_version"):
        answer = process.run([program, "--query-gpu=" + query, "--format=csv,noheader"], timeout=SMI_TIMEOUT)
        rows = [[cell.strip() for cell in line.split(",")] + [""] for line in answer.out.splitlines()]
        rows = [row for row in rows if len(row) >= 4]
        if answer.status == 0 and rows:
            gpus = [Gpu(row[0], pci_address(row[1]), "", row[3] if row[3][:1].isdigit() else "") for row in rows]
            return gpus, rows[0][2]
        if answer.status is None:
            return [], None
    return [], ""
