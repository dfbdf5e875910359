"""Install, prove, examine and uninstall on this machine, and write a record that has no personal details.

Run it only on a machine that can be spared: it may install a driver, and ends by removing all of cudafit's stacks.
"""

import argparse
import os
import sys

from .. import files, frameworks
from ..findings import Fault
from ..request import Request
from ..survey import host as survey
from . import checks, record


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/accept", description=__doc__)
    parser.add_argument("requirements", nargs="*", default=list(frameworks.ALL), help="by default the newest of each")
    parser.add_argument("--probe", metavar="PYTHON", help="change nothing, and run only the probes in this environment")
    parser.add_argument("--yes", action="store_true", help="this machine can be spared")
    parser.add_argument("--record", default="cudafit-record.json", metavar="FILE", help="by default %(default)s")
    parser.add_argument("-e", dest="settings", action="append", default=[], metavar="cudafit_NAME=VALUE")
    options = parser.parse_args()
    if not (options.probe or options.yes):
        parser.error("It may install a driver, and removes all of cudafit's stacks. Add --yes, or use --probe.")
    if os.path.isdir(options.record) or not os.access(os.path.dirname(os.path.abspath(options.record)), os.W_OK):
        parser.error(f"{options.record} cannot be written. Name a file in a directory of your own.")
    settings = [word for setting in options.settings for word in ("-e", setting)]
    steps = (
        checks.examine(os.path.abspath(options.probe))
        if options.probe
        else checks.whole(options.requirements, settings)
    )
    try:
        done = list(steps)
    except Fault as fault:
        parser.error(str(fault))
    made = record.make("probe" if options.probe else "acceptance", survey.machine(Request()), done, dict(os.environ))
    files.write_json(options.record, made)
    for check in done:
        print("passed:" if check["passed"] else f"FAILED ({check['result']['status']}):", check["name"])
    if any(check["result"]["status"] == "reboot-needed" for check in done):
        print("The driver loads at the next boot. Reboot, and run this again.")
    print(f"Wrote {options.record}, with names and secrets removed. Read it before you share it.")
    return int(not made["passed"])


if __name__ == "__main__":
    sys.exit(main())
