"""Letting dpkg finish what a run of cudafit's left halfway."""

import os
from typing import List

from ...model.codec import Json
from ...state import ledger_store, resume
from ...system import paths, process
from .. import kinds
from . import database as apt_database
from . import sandbox as apt_sandbox

_KEEP_SETTINGS = ["--force-confdef", "--force-confold"]


def _run(*command: str) -> process.Result:
    settings = {"APT_CONFIG": paths.APT_SETTINGS} if os.path.exists(paths.APT_SETTINGS) else {}
    return process.run(command, None, process.environment(DEBIAN_FRONTEND="noninteractive", **settings))


def _in_state(*states: str) -> List[str]:
    return sorted(name for name, package in apt_database.known().items() if package.state in states)


def _mend(ledger: Json) -> None:
    """apt unpacks a torn package again, where it can still get the file."""
    _run("dpkg", *_KEEP_SETTINGS, "--configure", "--pending")
    if _run("apt-get", "check").status or _in_state("half-installed", "unpacked"):
        options = ["--fix-broken", "--yes", "--no-install-recommends"]
        options += [f"-oDpkg::Options::={one}" for one in _KEEP_SETTINGS]
        going = apt_sandbox.removals(_run("apt-get", "--simulate", *options, "install").out)
        if all(name in ledger["packages"] or kinds.DRIVER_PACKAGE.match(name) for name in going):
            _run("apt-get", *options, "install")


def finish() -> None:
    """A script that fails again is no error here: an uninstall does not need it, and an install runs into it."""
    ledger = ledger_store.load()
    _mend(ledger)
    torn = [name for name in _in_state("half-installed") if name in ledger["packages"]]
    if torn:  # the plan installs them again, or was about to remove them
        _run("dpkg", "--remove", "--force-remove-reinstreq", "--force-depends", *torn)
        _mend(ledger)
    dependencies = resume.unmarked(ledger, apt_database.present(apt_database.known()))
    if dependencies:
        _run("apt-mark", "auto", *dependencies)
