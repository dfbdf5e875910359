"""Letting dpkg finish what a run of cudafit's left halfway."""

import os
from typing import Dict, List

from ...model.host import Package
from ...model.ledger import Ledger
from ...system import paths, process
from ..kinds import DRIVER_PACKAGE
from . import database as apt_database
from . import sandbox as apt_sandbox

_KEEP_SETTINGS = ["--force-confdef", "--force-confold"]


def _run(*command: str) -> process.Finished:
    settings = {"APT_CONFIG": paths.APT_SETTINGS} if os.path.exists(paths.APT_SETTINGS) else {}
    return process.run(command, None, process.environment(DEBIAN_FRONTEND="noninteractive", **settings))


def _in_state(*states: str) -> List[str]:
    return sorted(name for name, package in apt_database.known().items() if package.state in states)


def _torn_newcomers(ledger: Ledger) -> List[str]:
    """List the torn packages that the run had asked for, at its versions. apt would take the newest."""
    begun, known = ledger.unfinished.packages if ledger.unfinished else [], apt_database.known()
    names = [name for name in _in_state("half-installed") if name in begun and name in ledger.packages]
    return [f"{name}={known[name].version}" for name in names if ledger.packages[name].root and known[name].version]


def _mend(ledger: Ledger) -> None:
    """Configure what is unpacked. apt unpacks a torn package again, where it can still get the file."""
    _run("dpkg", *_KEEP_SETTINGS, "--configure", "--pending")
    if _run("apt-get", "check").status or _in_state("half-installed", "unpacked"):
        options = ["--fix-broken", "--yes", "--no-install-recommends"]
        options += [f"-oDpkg::Options::={one}" for one in _KEEP_SETTINGS]
        command = [*options, "install", *_torn_newcomers(ledger)]
        going = apt_sandbox.removals(_run("apt-get", "--simulate", *command).out)
        if all(name in ledger.packages or DRIVER_PACKAGE.match(name) for name in going):
            _run("apt-get", *command)


def unmarked(ledger: Ledger, packages: Dict[str, Package]) -> List[str]:
    """List the dependencies that an interrupted apt has left looking as if installed by hand."""
    begun = ledger.unfinished.packages if ledger.unfinished else []
    new = [name for name in begun if name in packages and name in ledger.packages]
    return [name for name in new if not ledger.packages[name].root and not packages[name].automatic]


def finish(ledger: Ledger) -> None:
    """Let dpkg finish. A script that fails again is no error: an uninstall does not need it, an install meets it."""
    _mend(ledger)
    torn = [name for name in _in_state("half-installed") if name in ledger.packages]
    if torn:  # the plan installs them again, or was about to remove them
        _run("dpkg", "--remove", "--force-remove-reinstreq", "--force-depends", *torn)
        _mend(ledger)
    present = {name: package for name, package in apt_database.known().items() if package.state != "config-files"}
    dependencies = unmarked(ledger, present)
    if dependencies:
        _run("apt-mark", "auto", *dependencies)
