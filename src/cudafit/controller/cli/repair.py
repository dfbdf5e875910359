"""Mend this machine, with sudo. It mends package sources, the driver's module and libraries, and asks first."""

import argparse
import os

from ...model import codec
from ...model.report import Agenda
from ...portable.frame import Answer
from ...workflows import repair
from .. import matrix
from . import local, progress, settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument(
        "--python",
        action="append",
        default=[],
        metavar="PATH",
        help="also examine the environment that has this interpreter",
    )
    parser.add_argument(
        "--adopt", action="store_true", help="let cudafit make such an environment load the right libraries"
    )
    local.add_arguments(parser)
    settings.add_arguments(parser, ("repo_url",))


def run(options: argparse.Namespace) -> Answer:
    """Examine, ask, and run repair.yml."""
    named = settings.named(options)
    if options.python:
        named["cudafit_frameworks"] = [{"python": os.path.abspath(os.path.expanduser(one))} for one in options.python]
    if options.adopt:
        named["cudafit_adopt"] = "true"
    with progress.waiting("examining this machine"):
        made = local.plan(named, lambda request: repair.first_stage(request, matrix.for_planning(request.matrix)))
    return local.carry_out("repair.yml", named, codec.load(Agenda, made), options)
