"""Undo all that cudafit did here, or take a framework out of your environment. It lists what goes and asks."""

import argparse
import os
import shlex

from ...mend import removal, target
from ...model import codec
from ...model.findings import FORMAT, Fault
from ...model.report import Agenda
from ...model.words import Cause
from ...portable import consent
from ...portable.frame import Answer
from ...workflows import uninstall
from . import local


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument(
        "--python", metavar="PATH", help="remove only the framework and NVIDIA's wheels, from this environment of yours"
    )
    consent.add_argument(parser)
    local.add_settings(parser, ("scope",))


def _from_environment(options: argparse.Namespace) -> Answer:
    python, site, stack = target.find(options.python)
    if stack:
        evidence = f"{python} is of cudafit's own stack {stack.name}."
        raise Fault(Cause.BAD_REQUEST, evidence, "That goes as a whole, with a prune or a plain `cudafit uninstall`.")
    due = removal.plan(site)
    names, of_conda = [f"{one.name}=={one.version}" for one in due.packages], [one.name for one in due.of_conda]
    lines = [
        f"Removed {len(names)} packages from {site}."
        if names
        else f"{site} has no wheel of a framework or of NVIDIA's."
    ]
    if names:
        staying = [f"These stay, and need what goes: {', '.join(due.dependents)}."] if due.dependents else []
        consent.tell(
            [f"This removes from {site}:", *("  " + name for name in [*names, *due.own_files]), *staying], options
        )
        consent.require(options)
        removal.carry_out(site, due)
    if of_conda:
        top = shlex.quote(os.path.dirname(os.path.dirname(python)))
        packages = " ".join("pytorch" if name == "torch" else name for name in of_conda)
        lines.append(
            f"conda installed {', '.join(of_conda)}, and removes that itself: conda remove -p {top} {packages}"
        )
    return Answer(0, {"format": FORMAT, "removed": names, "left_to_conda": of_conda}, lines)


def run(options: argparse.Namespace) -> Answer:
    """Plan, ask, and run uninstall.yml."""
    if options.python is not None:
        return _from_environment(options)
    settings = local.named(options)
    made = local.plan(settings, lambda request: uninstall.removal_plan(request, local=True))
    return local.carry_out("uninstall.yml", settings, codec.load(Agenda, made), options)
