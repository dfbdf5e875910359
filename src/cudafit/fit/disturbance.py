"""Whether a change of driver or a reboot may happen now, given the jobs and the people on a host."""

from typing import List, Optional

from ..model.findings import Finding, warning
from ..model.host import Host
from ..model.words import Cause

END_SESSIONS = "Run again once they have logged out, or set cudafit_end_sessions: true, which loses their unsaved work."


def people_in_the_way(host: Host, end_sessions: bool) -> List[str]:
    """List who is logged in at the desktop, less the one who runs cudafit there."""
    return [] if end_sessions else [name for name in host.at_desktop if name != host.operator]


def at_the_desktop(people: List[str]) -> str:
    """Say in words who is logged in at the desktop."""
    return f"{' and '.join(people)} {'is' if len(people) == 1 else 'are'} logged in at the desktop"


def may_reboot(host: Host, end_sessions: bool) -> bool:
    """Say whether a reboot would end no job, and no session that may not be ended."""
    return not host.gpu_users and not people_in_the_way(host, end_sessions)


def deferral(host: Host, reboot: bool, end_sessions: bool) -> Optional[Finding]:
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
    return warning(Cause.DRIVER_CHANGE_DEFERRED, " ".join([replacing, *evidence]), " ".join(fixes))


def withheld_reboot(people: List[str]) -> Finding:
    """Warn that the reboot waits for these people."""
    evidence = f"The driver loads at the next boot, and cudafit does not reboot while {at_the_desktop(people)}."
    return warning(Cause.DRIVER_CHANGE_DEFERRED, evidence, END_SESSIONS)


def desktop_needs_reboot(change: str) -> Finding:
    """Warn that the running desktop needs a reboot after this change of its driver."""
    evidence = (
        f"The desktop is running on the driver that is {change}, and cudafit does not reboot this machine. "
        "Until it is rebooted, new windows and logins may fail."
    )
    return warning(Cause.DESKTOP_NEEDS_REBOOT, evidence, "Save your work first, and reboot when the run has ended.")
