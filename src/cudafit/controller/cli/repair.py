"""Mend this machine's sources, driver module and libraries, as far as is safe. It shows the plan and asks."""

import argparse
import os

from ...model import codec
from ...model.report import Agenda
from ...portable import consent
from ...portable.frame import Answer
from ...workflows import repair
from .. import matrix
from . import local


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("--python", action="append", default=[], metavar="PATH", help="an environment to examine")
    parser.add_argument("--adopt", action="store_true", help="let cudafit add its hook to one that it did not make")
    consent.add_argument(parser)
    local.add_settings(parser, ("repo_url",))


def run(options: argparse.Namespace) -> Answer:
    """Examine, ask, and run repair.yml."""
    settings = local.named(options)
    if options.python:
        settings["cudafit_frameworks"] = [
            {"python": os.path.abspath(os.path.expanduser(one))} for one in options.python
        ]
    if options.adopt:
        settings["cudafit_adopt"] = "true"
    made = local.plan(settings, lambda request: repair.first_stage(request, matrix.for_planning(request.matrix)))
    return local.carry_out("repair.yml", settings, codec.load(Agenda, made), options)
