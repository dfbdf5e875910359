"""Examine this host and a Python environment, and name every fault with its evidence and fix. Changes nothing."""

import argparse
import json
import os
import pwd

from .. import frameworks
from ..doctor import bundle, examine
from ..model.findings import Fault
from ..model.request import Request
from ..model.words import Cause, Status
from ..system import files
from . import text
from .frame import Answer

BUNDLE = "cudafit-bundle.json"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("--python", metavar="PATH", help="the environment's interpreter; by default the active one")
    parser.add_argument("--framework", choices=list(frameworks.ALL), help="the one to examine, where it has several")
    parser.add_argument("--quick", action="store_true", help="stop before the framework is imported")
    parser.add_argument("--bundle", nargs="?", const=BUNDLE, metavar="FILE", help=f"write a bug report ({BUNDLE})")


def run(options: argparse.Namespace) -> Answer:
    """Examine this host, and write the bundle if that is asked for."""
    directory = os.path.dirname(os.path.abspath(options.bundle or "."))
    if options.bundle and (os.path.isdir(options.bundle) or not os.access(directory, os.W_OK)):
        raise Fault(
            Cause.BAD_REQUEST, f"{options.bundle} cannot be written.", "Name a file in a directory of your own."
        )
    named = [{"python": os.path.abspath(os.path.expanduser(options.python))}] if options.python else []
    request = Request(named, user=pwd.getpwuid(os.geteuid()).pw_name)
    result, _ = examine.examine(request, options.load_matrix(), dict(os.environ), options.quick, options.framework)
    lines = list(text.examination(result))
    if options.bundle:
        files.write(options.bundle, json.dumps(bundle.make(result, dict(os.environ)), indent=1) + "\n", 0o600)
        lines.append(f"Wrote {options.bundle}, with names and secrets removed. Read it before you attach it.")
    return Answer(int(result.status == Status.BROKEN), result, [text.headline(result), *lines])
