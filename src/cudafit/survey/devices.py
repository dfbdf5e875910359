"""What the running driver's surroundings show: device files, memory holders, wear and the kernel's log."""

import grp
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from typing import List, NamedTuple, Optional, Sequence

from ..model.host import Host
from ..system import files, process
from ..system.reader import disk
from . import conditions, smi
from .conditions import Condition


class Devices(NamedTuple):
    uuids: Sequence[str] = ()
    denied: Sequence[str] = ()  # device files that the account may not open, with their mode and group
    fabric_manager: bool = False  # is running
    holders: Sequence[str] = ()  # compute processes, with their memory
    kernel_log: str = ""
    smi_hangs: bool = False
    denied_group: str = ""  # the one group whose members could open those files
    revoked: Sequence[str] = ()  # device files whose mode lets the account in, and whose cgroup does not
    shared_memory: Optional[int] = None  # the size of /dev/shm
    conditions: Sequence[Condition] = ()


def _refused() -> List[str]:
    nodes = disk.glob("/dev/nvidia[0-9]*") + [
        path for path in ("/dev/nvidiactl", "/dev/nvidia-uvm", "/dev/dxg") if disk.exists(path)
    ]
    return [path for path in sorted(nodes) if not disk.access(path, os.R_OK | os.W_OK)]


def _group(refused: Sequence[os.stat_result]) -> str:
    """Name the group that may open all of these files. Nobody is sent to join root's."""
    names = {group.gr_name for group in grp.getgrall() if any(group.gr_gid == status.st_gid for status in refused)}
    is_enough = all(status.st_mode & 0o060 == 0o060 and status.st_gid for status in refused)
    return names.pop() if is_enough and len(names) == 1 else ""


def kernel_log() -> str:
    """Read this boot's lines about the GPU, from whichever source the account may read."""
    for command in (["dmesg"], ["journalctl", "--dmesg", "--quiet", "--no-pager", "--output=cat", "--lines=20000"]):
        answer = process.run(command, timeout=10)
        if answer.status == 0 and answer.out.strip():
            lines = answer.out.splitlines()
            return "\n".join(
                line for line in lines if re.search("NVRM|nvidia|nouveau|unsigned module|unavailable key", line)
            )
    return ""


def survey(host: Host, ask_holders: bool = True) -> Devices:
    """Read the GPUs' device files and users, and the kernel's log."""
    names = [files.read(path) for path in disk.glob("/proc/[0-9]*/comm")] if host.has_fabric else []
    information = "".join(map(files.read, sorted(disk.glob("/proc/driver/nvidia/gpus/*/information"))))
    with ThreadPoolExecutor() as pool:
        how_they_are = pool.submit(conditions.survey) if host.gpus else None
        holders = smi.memory_holders() if host.gpus and ask_holders else []
    refused = {path: disk.stat(path) for path in process.as_user(host.account.name, _refused)}
    return Devices(
        re.findall(r"^GPU UUID:\s*(GPU-[0-9a-f-]+)$", information, re.M),
        [f"{path} (mode {status.st_mode & 0o777:o}, group {status.st_gid})" for path, status in refused.items()],
        any(name.startswith("nv-fabricmanage") for name in names),
        holders or [],
        kernel_log() if host.gpus else "",
        holders is None,
        _group(list(refused.values())) if refused else "",
        [path for path, status in refused.items() if status.st_mode & 0o006 == 0o006],
        shutil.disk_usage("/dev/shm").total if disk.isdir("/dev/shm") else None,
        how_they_are.result() if how_they_are else (),
    )
