"""Show what this host would get and why, or, with no network, what a described one needs. Changes nothing."""

import argparse
import re

from .. import architectures, inquiry, ledger, network
from ..controller import matrix, variables
from ..findings import Fault, Json
from ..plan import planner
from ..report import text
from ..survey import host as survey
from ..survey import system
from ..survey.driver import Driver
from ..survey.gpus import Gpu

PUBLIC = ("format", "system", "driver", "gpus", "stacks", "steps", "findings")
_FLAGS = ("scope", "source", "driver", "driver_source", "toolkit", "repo_url")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("requirements", nargs="*", metavar="REQUIREMENT", help="such as tensorflow==2.16.1")
    parser.add_argument("--python", action="append", default=[], metavar="PATH", help="an environment of your own")
    described = parser.add_argument_group("describing a host")
    described.add_argument("--os", help="such as ubuntu:22.04")
    described.add_argument("--gpu", action="append", default=[], help="a name, a generation or a compute capability")
    described.add_argument("--wsl", action="store_true", help="it runs under WSL2")
    described.add_argument("--arch", help="x86_64 or aarch64")
    described.add_argument("--has-driver", metavar="VERSION", help="the driver that it runs, such as 470.82")
    settings = parser.add_argument_group("settings, as in docs/variables.md")
    for name in _FLAGS:
        settings.add_argument("--" + name.replace("_", "-"), help=variables.PREFIX + name)
    settings.add_argument(
        "-e", dest="settings", action="append", default=[], metavar="cudafit_NAME=VALUE", help="any other"
    )


def _variables(options: argparse.Namespace) -> Json:
    if any("=" not in setting for setting in options.settings):
        raise Fault("bad-request", "-e takes a name and a value.", "Write it as -e cudafit_prefix=/data/cudafit.")
    named: Json = dict(setting.split("=", 1) for setting in options.settings)
    named.update({variables.PREFIX + name: getattr(options, name) for name in _FLAGS if getattr(options, name)})
    frameworks = [*options.requirements, *({"python": path} for path in options.python)]
    return {**named, **({"cudafit_frameworks": frameworks} if frameworks else {})}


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


def run(options: argparse.Namespace) -> tuple[int, Json, list[str]]:
    named = _variables(options)
    request = variables.parse(named)
    known = matrix.load(request.matrix)
    if options.os or options.gpu or options.wsl or options.arch or options.has_driver:
        host = _described(options)._replace(environments=survey.their_environments(request, ledger.empty()))
        document = planner.describe(request, host, ledger.empty(), known)
        closing = []
    else:
        with network.applied(
            "" if request.mirror_url else named.get("cudafit_proxy", "").strip(), request.no_proxy, request.ca_file
        ):
            whole = inquiry.install_plan(request, known)
        document = {name: whole[name] for name in PUBLIC}
        closing = [] if document["steps"] else ["No step is due."]
    return 0, document, [*text.plan(document), *closing, *text.findings(document["findings"])]
