"""Run a command in a stack. It gets the stack's Python, CUDA and cuDNN, and the exit status is the command's."""

import argparse
import os
import signal
from collections.abc import Sequence
from typing import NoReturn

from ...fit import requirement
from ...model.causes import INSTALL
from ...model.findings import Fault
from ...model.stack import Stack
from ...model.words import Cause
from ...state import ledger_store
from ...system import paths


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument(
        "--prefix", default="~", metavar="DIRECTORY", help="also look for stacks under this cudafit_prefix"
    )
    parser.add_argument(
        "stack", metavar="STACK", help="a name from `cudafit list`, or what only one stack has, such as torch==2.7.*"
    )
    parser.add_argument(
        "words", nargs=argparse.REMAINDER, metavar="-- COMMAND", help="the command, such as: -- python train.py"
    )


def choose(named: str, stacks: Sequence[Stack]) -> Stack:
    """Find a stack by its name, or by a requirement that only one of them meets."""
    fitting = [stack for stack in stacks if stack.name == named.lower()][:1]
    try:
        wanted = requirement.parse(named)
        its = [stack for stack in stacks if stack.framework.startswith(wanted.name + "==")]
        fitting = fitting or [stack for stack in its if wanted.admits(stack.version)]
    except Fault:
        pass  # it is a name, and no requirement
    if len(fitting) == 1:
        return fitting[0]
    names = ", ".join(stack.name for stack in fitting or stacks)
    evidence = f"{named} fits several stacks." if fitting else f"This host has no stack {named}."
    raise Fault(
        Cause.BAD_REQUEST,
        evidence,
        f"Name one of {names}." if names else "Install it first. If it is under a prefix of your own, name that.",
    )


def run(options: argparse.Namespace) -> NoReturn:
    """Replace this process with the stack's launcher."""
    command = options.words[1:] if options.words[:1] == ["--"] else options.words
    if not command:
        raise Fault(Cause.BAD_REQUEST, "No command is given.", "Write it as: cudafit run STACK -- python train.py")
    prefix = os.path.abspath(os.path.expanduser(options.prefix))
    stack = choose(options.stack, ledger_store.visible_stacks(prefix, os.path.expanduser("~")))
    launcher = stack.home + paths.RUN
    if not os.access(launcher, os.X_OK):
        raise Fault(Cause.LIBRARY_MISSING, f"{launcher} is missing.", "An install writes it again.", INSTALL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the command would inherit that
    os.execv(launcher, [launcher, *command])
