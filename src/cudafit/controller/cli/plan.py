"""Show what this host would get and why, or, with no network, what a described one needs. Changes nothing."""

import argparse

from ...plan import planner
from ...portable import text
from ...portable.frame import Answer
from ...state import ledger_store
from ...survey import host as survey
from ...workflows import install
from .. import matrix, variables
from . import described, local

PUBLIC = ("format", "system", "driver", "gpus", "stacks", "steps", "findings")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    local.add_requirements(parser)
    group = parser.add_argument_group("describing a host")
    group.add_argument("--os", help="such as ubuntu:22.04")
    group.add_argument(
        "--gpu", action="append", default=[], help="a name, a line of lspci, a generation or a compute capability"
    )
    group.add_argument("--wsl", action="store_true", help="it runs under WSL2")
    group.add_argument("--arch", help="x86_64 or aarch64")
    group.add_argument("--has-driver", metavar="VERSION", help="the driver that it runs, such as 470.82")
    local.add_settings(parser)


def run(options: argparse.Namespace) -> Answer:
    named = local.named(options)
    request = variables.parse(named)
    known = matrix.for_planning(request.matrix)
    if options.os or options.gpu or options.wsl or options.arch or options.has_driver:
        theirs = survey.their_environments(request, ledger_store.empty())
        host = described.host(options, known)._replace(environments=theirs)
        document = planner.describe(request, host, ledger_store.empty(), known)
        document["findings"] += described.doubts(document["gpus"], known)
        closing = []
    else:
        whole = local.plan(named, lambda request: install.install_plan(request, known, local=True))
        document = {name: whole.get(name) for name in PUBLIC}
        closing = [] if document["steps"] else ["No step is due."]
    return 0, document, [*text.plan(document), *closing, *text.findings(document["findings"])]
