"""Undo all that cudafit did to this machine. It lists what goes and asks."""

import argparse

from ...model import codec
from ...model.report import Agenda
from ...portable.frame import Answer
from ...workflows import uninstall
from . import local


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    local.add_consent(parser)
    local.add_settings(parser, ("scope",))


def run(options: argparse.Namespace) -> Answer:
    """Plan, ask, and run uninstall.yml."""
    settings = local.named(options)
    made = local.plan(settings, lambda request: uninstall.removal_plan(request, local=True))
    return local.carry_out("uninstall.yml", settings, codec.load(Agenda, made), options)
