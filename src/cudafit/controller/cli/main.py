"""The `cudafit` command. cudafit.pyz has those of its commands that need no more than Python 3.6."""

import sys
from collections.abc import Sequence

from ...portable import doctor, explain, fix, frame
from .. import matrix
from . import install, plan, repair, report, run, uninstall

COMMANDS = (install, uninstall, plan, doctor, fix, repair, explain, run, report)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    return frame.serve(COMMANDS, matrix.load, sys.argv[1:] if arguments is None else arguments)
