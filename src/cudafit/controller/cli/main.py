"""The `cudafit` command. cudafit.pyz has those of its commands that need no more than Python 3.6."""

import sys
from collections.abc import Sequence

from ...portable import doctor, explain, fix, frame
from .. import matrix
from . import completion, install, plan, repair, report, run, uninstall
from . import list as list_stacks

COMMANDS = (install, plan, list_stacks, run, uninstall, doctor, fix, repair, explain, report, completion)
EXAMPLES = """\
  cudafit install tensorflow==2.16.1   install it with the CUDA that it needs
  cudafit install .                    the same for the project in this folder
  cudafit doctor                       say why the GPU cannot be used
"""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status."""
    return frame.serve(COMMANDS, matrix.load, sys.argv[1:] if arguments is None else arguments, EXAMPLES)
