"""Whether a change of driver or a reboot may happen now, given the jobs and the people on a host."""

from typing import List, Optional

from ..model.codec import Json
from ..model.findings import warning
from ..model.host import Host

END_SESSIONS = "Run again once they have logged out, or set cudafit_end_sessions: true, which loses their unsaved work."


def people_in_the_way(host: Host, end_sessions: bool) -> List[str]:
    """List who is logged in at the desktop, less the one who runs cudafit there."""
    return [] if end_sessions else [name for name in host.at_desktop if name != host.operator]


def at_the_desktop(people: List[str]) -> str:
    return f"{' and '.join(people)} {'is' if len(people) == 1 else 'are'} logged in at the desktop"


def may_reboot(host: Host, end_sessions: bool) -> bool:
    return not host.gpu_users and not people_in_the_way(host, end_sessions)


def deferral(host: Host, reboot: bool, end_sessions: bool) -> Optional[Json]:
    """Say why a loaded driver cannot be replaced now. That breaks every new GPU job until the next boot."""
    people, evidence, fixes = people_in_the_way(host, end_sessions), [], []
    if not reboot:
        fixes.append("Run again with cudafit_reboot: true.")
    if host.gpu_users:
        evidence.append(f"The GPU is in use by {', '.join(host.gpu_users)}.")
        fixes.append("Run again when the GPU is idle.")
    if people:
        evidence.append(at_the_desktop(people) + ".")
        fixes.append(END_SESSIONS)
    if not fixes:
        return None
    replacing = f"Driver {host.driver.loaded} is loaded, and replacing it would break GPU jobs until a reboot."
    return warning("driver-change-deferred", " ".join([replacing, *evidence]), " ".join(fixes))


def withheld_reboot(people: List[str]) -> Json:
    evidence = f"The driver loads at the next boot, and cudafit does not reboot while {at_the_desktop(people)}."
    return warning("driver-change-deferred", evidence, END_SESSIONS)


def desktop_needs_reboot(change: str) -> Json:
    evidence = (
        f"The desktop is running on the driver that is {change}, and cudafit does not reboot this machine. "
        "Until it is rebooted, new windows and logins may fail."
    )
    return warning("desktop-needs-reboot", evidence, "Save your work first, and reboot when the run has ended.")
