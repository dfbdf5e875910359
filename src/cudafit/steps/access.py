"""How the roles call the package manager: which one, and with which settings for a proxy or a mirror."""

from typing import Dict, NamedTuple, Sequence

from ..model.host import Host
from ..model.request import Request
from ..packages import managers
from ..system import paths


class Access(NamedTuple):
    """Nothing here is secret: a task's environment is on its command line, which sudo logs."""

    manager: str
    special: bool  # the host's own settings do not suffice, so apply/access.py writes some for this run
    environment: Dict[str, str]
    dnf_settings: str
    lock_timeout: int
    initramfs: Sequence[str]


def of(request: Request, host: Host) -> Access:
    """Work out how the roles call a host's package manager."""
    special = bool(request.proxy or request.ca_file or request.mirror_url)
    environment = {"no_proxy": request.no_proxy} if request.no_proxy else {}
    if special:
        environment["APT_CONFIG"] = paths.APT_SETTINGS
    dnf_settings = paths.DNF_SETTINGS if special else "/etc/dnf/dnf.conf"
    initramfs = managers.of(host).initramfs_command
    return Access(host.manager, special, environment, dnf_settings, request.lock_timeout, initramfs)
