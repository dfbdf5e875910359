"""Install, prove, examine and uninstall on this machine, and write a record that has no personal details.

Run that only on a machine that can be spared: it may install a driver, and ends by removing all of cudafit's stacks.
With --probe it changes nothing, and needs no network and no install.
"""

import argparse
import os
import shutil
from typing import Callable, List

from ... import frameworks
from ...model.findings import Fault
from ...model.request import Request
from ...model.words import Status
from ...survey import host as survey
from ...system import files
from . import installing, probing, record
from .record import Check


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/accept", description=__doc__)
    parser.add_argument("requirements", nargs="*", default=list(frameworks.ALL), help="by default the newest of each")
    parser.add_argument("--probe", metavar="PYTHON", help="change nothing, and run only the probes in this environment")
    parser.add_argument(
        "--yes",
        action="store_true",
        help="this machine can be spared; with --probe, an idle GPU's memory may be filled",
    )
    parser.add_argument("--record", default="cudafit-record.json", metavar="FILE", help="by default %(default)s")
    parser.add_argument("-e", dest="settings", action="append", default=[], metavar="cudafit_NAME=VALUE")
    return parser


def _show(checks: List[Check]) -> None:
    for check in checks:
        if check.skipped:
            print(f"skipped: {check.name}, because {check.skipped}")
        elif check.passed:
            print("passed:", check.name)
        else:
            print(f"FAILED ({check.result.status}):", check.name)
    if any(check.result.status == Status.REBOOT_NEEDED for check in checks):
        print("The driver loads at the next boot. Reboot, and run this again.")


def main(installed_python: Callable[[], str]) -> int:
    """Run scripts/accept. `installed_python` returns an interpreter that has cudafit and Ansible."""
    parser = _parser()
    options = parser.parse_args()
    if not (options.probe or options.yes):
        parser.error("It may install a driver, and removes all of cudafit's stacks. Add --yes, or use --probe.")
    if os.path.isdir(options.record) or not os.access(os.path.dirname(os.path.abspath(options.record)), os.W_OK):
        parser.error(f"{options.record} cannot be written. Name a file in a directory of your own.")
    try:
        if options.probe:
            python = os.path.abspath(shutil.which(options.probe) or os.path.expanduser(options.probe))
            checks = list(probing.checks(python, list(frameworks.ALL), options.yes))
        else:
            checks = list(installing.checks(installed_python(), options.requirements, options.settings))
        host = survey.machine(Request())
    except Fault as fault:
        parser.error(str(fault))
    made = record.make("probe" if options.probe else "acceptance", host, checks, dict(os.environ))
    files.write_json(options.record, made)
    _show(checks)
    print(f"Wrote {options.record}, with names and secrets removed. Read it before you share it.")
    return int(not made.passed)
