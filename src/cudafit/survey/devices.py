"""What the running driver's surroundings show: device files, NVSwitches, memory holders and the kernel's log."""

import glob
import os
import re
import shutil
from typing import List, NamedTuple, Optional, Sequence

from .. import files, paths, process
from . import gpus


class Devices(NamedTuple):
    uuids: Sequence[str] = ()
    denied: Sequence[str] = ()  # device files that the account may not open, with their mode and group
    switches: int = 0
    fabric_manager: bool = False  # is running
    holders: Sequence[str] = ()  # compute processes, with their memory
    kernel_log: str = ""
    smi_hangs: bool = False


def nvidia_smi() -> Optional[str]:
    return shutil.which("nvidia-smi", path=f"{process.SYSTEM_PATH}:{paths.WSL_LIBRARIES}")


def _holders() -> Optional[List[str]]:
    """None where nvidia-smi hangs."""
    program = nvidia_smi()
    query = ["--query-compute-apps=pid,used_memory,process_name", "--format=csv,noheader"]
    answer = process.run([program, *query], gpus.SMI_TIMEOUT) if program else process.Result(1, "", "")
    rows = re.findall(r"^(\d+), ([^,]*), (.*)$", answer.out if answer.status == 0 else "", re.M)
    return None if answer.status is None else [f"{os.path.basename(name)} ({pid}, {used})" for pid, used, name in rows]


def _denied() -> List[str]:
    nodes = glob.glob("/dev/nvidia[0-9]*") + [
        path for path in ("/dev/nvidiactl", "/dev/nvidia-uvm", "/dev/dxg") if os.path.exists(path)
    ]
    refused = [(path, os.stat(path)) for path in sorted(nodes) if not os.access(path, os.R_OK | os.W_OK)]
    return [f"{path} (mode {status.st_mode & 0o777:o}, group {status.st_gid})" for path, status in refused]


def kernel_log() -> str:
    """This boot's lines about the GPU, from whichever source the account may read."""
    for command in (["dmesg"], ["journalctl", "--dmesg", "--quiet", "--no-pager", "--output=cat", "--lines=20000"]):
        answer = process.run(command, timeout=10)
        if answer.status == 0 and answer.out.strip():
            lines = answer.out.splitlines()
            return "\n".join(
                line for line in lines if re.search("NVRM|nvidia|nouveau|unsigned module|unavailable key", line)
            )
    return ""


def survey(user: str, has_gpus: bool) -> Devices:
    switches = gpus.switches()
    names = [files.read(path) for path in glob.glob("/proc/[0-9]*/comm")] if switches else []
    information = "".join(map(files.read, sorted(glob.glob("/proc/driver/nvidia/gpus/*/information"))))
    holders = _holders() if has_gpus else []
    return Devices(
        re.findall(r"^GPU UUID:\s*(GPU-[0-9a-f-]+)$", information, re.M),
        process.as_user(user, _denied),
        switches,
        any(name.startswith("nv-fabricmanage") for name in names),
        holders or [],
        kernel_log() if has_gpus else "",
        holders is None,
    )
