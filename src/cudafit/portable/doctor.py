"""Say why an environment cannot use the GPU. It names each fault with its fix, and changes nothing."""

import argparse
import json
import os
import pwd
from typing import Optional

from .. import frameworks
from ..advice import reader
from ..doctor import bundle, examine
from ..model.findings import Fault
from ..model.report import Result
from ..model.request import Request
from ..model.words import Cause, Status
from ..system import files
from . import heartbeat, text
from .frame import Answer

BUNDLE = "cudafit-bundle.json"


def add_environment(parser: argparse.ArgumentParser) -> None:
    """Declare the options that name an environment."""
    parser.add_argument("--python", metavar="PATH", help="the environment's interpreter; by default the active one")
    parser.add_argument(
        "--framework",
        choices=list(frameworks.IN_PYTHON),
        help="the framework to take, where the environment has several",
    )


def request_for(python: Optional[str]) -> Request:
    """Make the request for this account, and for an interpreter if one is named."""
    named = [{"python": os.path.abspath(os.path.expanduser(python))}] if python else []
    return Request(named, user=pwd.getpwuid(os.geteuid()).pw_name)


def for_reader(result: Result) -> Result:
    """Write a result's fixes for whoever has started this process."""
    return (
        result._replace(findings=reader.rewrite(result.findings, reader.of_this_process()))
        if result.findings
        else result
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    add_environment(parser)
    parser.add_argument(
        "--quick", action="store_true", help="check the libraries and the driver, and do not import the framework"
    )
    parser.add_argument(
        "--bundle",
        nargs="?",
        const=BUNDLE,
        metavar="FILE",
        help=f"also write a file for a bug report, by default {BUNDLE}",
    )


def run(options: argparse.Namespace) -> Answer:
    """Examine this host, and write the bundle if that is asked for."""
    directory = os.path.dirname(os.path.abspath(options.bundle or "."))
    if options.bundle and (os.path.isdir(options.bundle) or not os.access(directory, os.W_OK)):
        raise Fault(
            Cause.BAD_REQUEST, f"{options.bundle} cannot be written.", "Name a file in a directory of your own."
        )
    how = examine.Options(options.quick, options.framework, has_fix=True)
    with heartbeat.during("examining"):
        examined = examine.examine(request_for(options.python), options.load_matrix(), dict(os.environ), how)
    result = for_reader(examined.result)
    lines = list(text.observations(result))
    if options.bundle:
        files.write(options.bundle, json.dumps(bundle.make(result, dict(os.environ)), indent=1) + "\n", 0o600)
        lines.append(f"Wrote {options.bundle}, with names and secrets removed. Read it before you attach it.")
    return Answer(int(result.status == Status.BROKEN), result, [*lines, *text.conclusion(result)])
