"""The account that runs the probe."""

import os
import pwd

from ..model.findings import Fault
from ..model.host import UNPRIVILEGED, Account
from ..system import process


def logged_in() -> str:
    """Name the account that started this process, before any sudo."""
    return os.environ.get("SUDO_USER", "root") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid()).pw_name


def survey(name: str) -> Account:
    """The named account; else whoever logged in; else, for root, one without privileges."""
    if not name:
        name = UNPRIVILEGED if logged_in() == "root" else logged_in()
    try:
        entry = pwd.getpwnam(name)
    except KeyError:
        raise Fault(
            "bad-request", f"This host has no account named {name!r}.", "Set cudafit_user to one that exists."
        ) from None
    home, is_root = entry.pw_dir, os.geteuid() == 0
    closed = is_root and not os.path.isdir(home + "/.") and process.as_user(name, lambda: os.path.isdir(home + "/."))
    return Account(name, home if closed or os.path.isdir(home) else "", entry.pw_shell or "/bin/sh", closed)
