"""The one question that a command asks before it changes anything."""

import argparse
import sys
from typing import Sequence

from ..model.findings import Fault
from ..model.words import Cause
from . import frame


def add_argument(parser: argparse.ArgumentParser) -> None:
    """Declare --yes."""
    parser.add_argument("-y", "--yes", action="store_true", help="make the changes without asking first")


def tell(lines: Sequence[str], options: argparse.Namespace) -> None:
    """Print lines that come before the answer, and so stay out of a JSON document."""
    frame.say(lines, sys.stderr if options.json else sys.stdout)


def is_granted(question: str) -> bool:
    """Ask at the terminal."""
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def require(options: argparse.Namespace) -> None:
    """Ask, and raise unless the answer is yes."""
    if options.yes:
        return
    if not sys.stdin.isatty():
        raise Fault(Cause.BAD_REQUEST, "There is no terminal to ask on, so nothing was changed.", "Add --yes to go on.")
    if not is_granted("Go on?"):
        raise Fault(Cause.BAD_REQUEST, "You did not answer yes, so nothing was changed.", "Run it again when you wish.")
