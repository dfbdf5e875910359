"""How the roles call the package manager: which one, and with which settings for a proxy or a mirror."""

from ..model.codec import Json
from ..model.host import Host
from ..model.request import Request
from ..system import paths


def is_special(request: Request) -> bool:
    """Whether the host's own settings do not suffice, so that apply/access.py writes some for this run."""
    return bool(request.proxy or request.ca_file or request.mirror_url)


def of(request: Request, host: Host) -> Json:
    """Nothing here is secret: a task's environment is on its command line, which sudo logs."""
    special = is_special(request)
    environment = {"no_proxy": request.no_proxy} if request.no_proxy else {}
    return {
        "manager": host.manager,
        "special": special,
        "environment": {**environment, **({"APT_CONFIG": paths.APT_SETTINGS} if special else {})},
        "dnf_settings": paths.DNF_SETTINGS if special else "/etc/dnf/dnf.conf",
        "lock_timeout": request.lock_timeout,
        "initramfs": ["dracut", "--force"] if host.manager == "dnf" else ["update-initramfs", "-u"],
    }
