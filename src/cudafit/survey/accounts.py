"""The account that runs the probe."""

import os
import pwd

from ..model.findings import Fault
from ..model.host import UNPRIVILEGED, Account
from ..model.words import Cause
from ..system import process
from ..system.reader import disk


def logged_in() -> str:
    """Name the account that started this process, before any sudo."""
    return os.environ.get("SUDO_USER", "root") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid()).pw_name


def survey(name: str) -> Account:
    """Look up the named account; else whoever logged in; else, for root, one without privileges."""
    disk.rests_on("/etc/passwd", "/etc/group")
    if not name:
        name = UNPRIVILEGED if logged_in() == "root" else logged_in()
    try:
        entry = pwd.getpwnam(name)
    except KeyError:
        raise Fault(
            Cause.BAD_REQUEST, f"This host has no account named {name!r}.", "Set cudafit_user to one that exists."
        ) from None
    home, is_root = entry.pw_dir, os.geteuid() == 0
    closed = is_root and not disk.isdir(home + "/.") and process.as_user(name, lambda: disk.isdir(home + "/."))
    return Account(name, home if closed or disk.isdir(home) else "", entry.pw_shell or "/bin/sh", closed)
