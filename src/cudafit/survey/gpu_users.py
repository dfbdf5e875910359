"""Whom a change of driver would disturb: jobs on a GPU, and people at the desktop."""

import re
from typing import Dict, List, NamedTuple, Sequence

from ..system import process, trust
from ..system.reader import disk
from . import processes
from .processes import Process

# These hold a GPU open for as long as the host runs, and lose no work in a reboot.
_DAEMONS = (
    *("nvidia-persistenced", "nv-fabricmanager", "nvidia-imex", "nvidia-powerd", "nvidia-gridd", "nvidia-cuda-mps"),
    *("nv-hostengine", "dcgm-exporter", "nvsm_core", "nvidia_gpu_exporter", "nvidia-device-plugin", "gpud", "slurmd"),
    *("nvidia-smi", "nvtop", "nvitop", "gpustat", "telegraf"),
)
# Whoever runs one of these has a desktop, or shows the login screen.
_DISPLAY_SERVERS = (
    *("X", "Xorg", "Xwayland", "gnome-shell", "kwin_x11", "kwin_wayland", "cinnamon", "cosmic-comp"),
    *("sway", "weston", "Hyprland", "xfwm4", "marco"),
)
_DESKTOP_HELPERS = ("gnome-remote-desktop-daemon", "mutter-x11-frames", "plasmashell", "sddm-greeter")
_NO_JOBS = {name[:15] for name in (*_DAEMONS, *_DISPLAY_SERVERS, *_DESKTOP_HELPERS)}
# systemd's range for people. Login screens run below it, or as dynamic users above it.
_PEOPLE = range(1000, 60001)


class Session(NamedTuple):
    """A graphical one, as logind knows it."""

    id: str
    uid: int
    name: str
    is_login_screen: bool


class Users(NamedTuple):
    jobs: Sequence[str] = ()  # as 'name (pid)'
    people: Sequence[str] = ()  # the accounts that are logged in at a desktop
    desktop_runs: bool = False  # also at the login screen


def parse_sessions(shown: str) -> List[Session]:
    """Pick the open graphical sessions from what `loginctl show-session` prints."""
    sessions = []
    for block in shown.split("\n\n"):
        fields: Dict[str, str] = dict(re.findall(r"^(\w+)=(.*)$", block, re.M))
        if fields.get("Type") in ("x11", "wayland", "mir") and fields.get("State") != "closing":
            is_login_screen = not fields["Class"].startswith("user")  # also user-early
            sessions.append(Session(fields["Id"], int(fields["User"]), fields["Name"], is_login_screen))
    return sessions


def graphical_sessions() -> List[Session]:
    """Ask logind for the open graphical sessions."""
    ids = re.findall(r"^\s*(\w+)\s", process.run(["loginctl", "list-sessions", "--no-legend"], 10).out, re.M)
    return parse_sessions(process.run(["loginctl", "show-session", *ids], 10).out) if ids else []


def _is_job(one: Process, sessions: Sequence[Session]) -> bool:
    """A desktop's programs draw with the GPU. Only those that also compute with CUDA open nvidia-uvm."""
    if one.name in _NO_JOBS:
        return False
    opened = one.open_files()
    if not any(re.fullmatch(r"/dev/nvidia\d+", path) for path in opened):
        return False
    units = [unit for session in sessions for unit in (f"/session-{session.id}.scope", f"/user@{session.uid}.service")]
    return "/dev/nvidia-uvm" in opened or not any(unit in one.read("cgroup") for unit in units)


def classify(running: Sequence[Process], sessions: Sequence[Session], has_devices: bool) -> Users:
    """Tell jobs from desktops. logind takes one that was started with startx for a text login, so processes count."""
    displays = [one for one in running if one.name in _DISPLAY_SERVERS]
    people = {session.name for session in sessions if not session.is_login_screen}
    greeters = {session.uid for session in sessions if session.is_login_screen}
    people |= {trust.account_name(one.uid) for one in displays if one.uid in _PEOPLE and one.uid not in greeters}
    jobs = [str(one) for one in running if has_devices and _is_job(one, sessions)]
    return Users(jobs, sorted(people), bool(displays or sessions))


def survey() -> Users:
    """See who uses a GPU or a desktop now. That can hold a step up, and never makes one due."""
    with disk.unnoted():
        return classify(processes.running(), graphical_sessions(), bool(disk.glob("/dev/nvidia[0-9]*")))
