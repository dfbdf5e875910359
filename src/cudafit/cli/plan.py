"""Show what this host would get and why, or, with no network, what a described one needs. Changes nothing."""

import argparse
import re

from .. import architectures, inquiry, ledger
from ..controller import matrix, variables
from ..findings import Fault
from ..plan import planner
from ..report import text
from ..survey import host as survey
from ..survey import system
from ..survey.driver import Driver
from ..survey.gpus import Gpu
from . import local
from .frame import Answer

PUBLIC = ("format", "system", "driver", "gpus", "stacks", "steps", "findings")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    local.add_requirements(parser)
    described = parser.add_argument_group("describing a host")
    described.add_argument("--os", help="such as ubuntu:22.04")
    described.add_argument("--gpu", action="append", default=[], help="a name, a generation or a compute capability")
    described.add_argument("--wsl", action="store_true", help="it runs under WSL2")
    described.add_argument("--arch", help="x86_64 or aarch64")
    described.add_argument("--has-driver", metavar="VERSION", help="the driver that it runs, such as 470.82")
    local.add_settings(parser)


def _described(options: argparse.Namespace) -> survey.Host:
    name, _, release = re.sub(
        r"^([a-z!_]+?(?:os)?)[\s:_-]*(?=\d)", r"\1:", (options.os or system.name()).strip().lower()
    ).partition(":")
    name = {"mint": "linuxmint", "alma": "almalinux", "pop!_os": "pop", "popos": "pop", "pop_os": "pop"}.get(name, name)
    if options.has_driver and not re.fullmatch(r"\d{3}(\.\d+){0,2}", options.has_driver):
        raise Fault("bad-request", f"{options.has_driver!r} is no driver version.", "Write it as 470.82.")
    # A bare branch stands for its latest release.
    version = options.has_driver + ".999" * options.has_driver.isdigit() if options.has_driver else ""
    state = Driver(version, version, origin="windows" if options.wsl else "package") if version else Driver()
    spelled = {one: own for own, names in architectures.ALL.items() for one in names}
    architecture = spelled.get((options.arch or "x86_64").lower(), (options.arch or "").lower())
    gpus = [Gpu(name, capability=name if re.fullmatch(r"\d+\.\d", name) else "") for name in options.gpu]
    return survey.Host(
        f"{name}:{release}".rstrip(":"),
        architecture,
        wsl=options.wsl,
        gpus=gpus,
        driver=state,
        bases=[] if options.os else system.bases(),
    )


def run(options: argparse.Namespace) -> Answer:
    named = local.named(options)
    request = variables.parse(named)
    known = matrix.load(request.matrix)
    if options.os or options.gpu or options.wsl or options.arch or options.has_driver:
        host = _described(options)._replace(environments=survey.their_environments(request, ledger.empty()))
        document = planner.describe(request, host, ledger.empty(), known)
        closing = []
    else:
        whole = local.plan(named, lambda request: inquiry.install_plan(request, known))
        document = {name: whole.get(name) for name in PUBLIC}
        closing = [] if document["steps"] else ["No step is due."]
    return 0, document, [*text.plan(document), *closing, *text.findings(document["findings"])]
