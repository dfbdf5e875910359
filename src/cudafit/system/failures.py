"""The cause behind a step or a survey that failed, where it lies in the host's surroundings."""

import re
from typing import Optional

from ..model.findings import Fault
from ..model.words import Cause

MIRROR_IN_FLUX = r"Hash Sum mismatch|File has unexpected size|Mirror sync in progress"
_KNOWN = (
    (
        r"No space left on device|Disk quota exceeded|enough free space",
        Cause.DISK_FULL,
        "Free some space, and run again.",
    ),
    (
        r"Could not get lock|Failed to lock|Unable to acquire the dpkg",
        Cause.PACKAGES_LOCKED,
        "Let the other user of apt finish, and run again.",
    ),
    (
        MIRROR_IN_FLUX + r"|Hash mismatch|SHA256 doesn't match|Bad CRC",
        Cause.CHECKSUM_MISMATCH,
        "The file was not used. If the mirror is being synchronised, run again later. Else check it, and any proxy.",
    ),
    (
        r"Failed to (fetch|download)|Cannot download|Download error",
        Cause.SOURCE_UNREACHABLE,
        "Check the network, the proxy and that source, and run again.",
    ),
)


def of_surroundings(evidence: str, text: str = "") -> Optional[Fault]:
    """Name the cause, if it is such a one. `text` is the whole output, of which `evidence` shows the end."""
    for pattern, cause, fix in _KNOWN:
        of_apt = re.search(f"(?im)^E: .*(?:{pattern}).*", text)
        if of_apt:  # it says all, where Ansible's message buries it in apt's command line
            return Fault(cause, "apt failed: " + " ".join(of_apt.group().split()[1:])[:450], fix)
        line = re.search(f"(?i)[^\n]{{0,250}}(?:{pattern})[^\n]{{0,200}}", text or evidence)
        if line:
            words = " ".join(line.group().split())
            return Fault(cause, evidence if words in evidence else f"{evidence.partition(': ')[0]}: {words}", fix)
    return None
