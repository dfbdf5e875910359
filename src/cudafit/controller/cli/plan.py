"""Show what an install would do, and why. It plans for this machine or a described one, and changes nothing."""

import argparse

from ...advice import reader
from ...model import codec
from ...model.ledger import empty_ledger
from ...model.report import Agenda
from ...plan import document
from ...portable import text
from ...portable.frame import Answer
from ...survey import surroundings
from .. import matrix, variables
from ..projects import requested
from . import described, local, scopes, settings, wishes

PUBLIC = ("format", "system", "driver", "gpus", "stacks", "steps", "findings")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    wishes.add_arguments(parser)
    group = parser.add_argument_group("to plan for another machine, with no network")
    group.add_argument("--os", metavar="NAME", help="its system, such as ubuntu:22.04 or rocky:9")
    group.add_argument(
        "--gpu",
        action="append",
        default=[],
        metavar="NAME",
        help="one of its GPUs: a name such as 'RTX 4090' or '8 x A100', a line of lspci, "
        "a generation or a compute capability",
    )
    group.add_argument("--wsl", action="store_true", help="it runs under WSL2")
    group.add_argument("--arch", metavar="{x86_64,aarch64}", help="its processor; by default x86_64")
    group.add_argument("--has-driver", metavar="VERSION", help="the driver that it runs, such as 470.82")
    settings.add_arguments(parser)


def run(options: argparse.Namespace) -> Answer:
    """Plan for the described host, or else for this one."""
    named = settings.named(options)
    request = variables.parse(named)
    known = matrix.for_planning(request.matrix)
    if options.os or options.gpu or options.wsl or options.arch or options.has_driver:
        request = requested.with_content(request, is_local=False)
        theirs = surroundings.their_environments(request, empty_ledger())
        made = document.describe(request, described.host(options, known), theirs, known)
        whole = codec.dump(made._replace(findings=made.findings + described.doubts(made.gpus, known)))
        closing = []
    else:
        own = scopes.for_reading(named)
        whole = local.install_plan({**named, **own}, {})
        closing = [] if whole["steps"] else ["No step is due."]
        if own:
            closing.append(f"This plan is for your own stacks. To carry it out, install with {scopes.as_options(own)}.")
        elif not scopes.is_named(named) and reader.is_denied_sudo():
            closing.append("This plan needs sudo, which you do not have. For one that needs none, add --scope user.")
    agenda = codec.load(Agenda, whole)
    public = {name: whole.get(name) for name in PUBLIC}
    return Answer(0, public, [*text.plan(agenda), *closing, *text.findings(agenda.findings)])
