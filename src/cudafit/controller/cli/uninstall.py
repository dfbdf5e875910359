"""Undo all that cudafit did to this machine. It lists what goes and asks."""

import argparse

from ...portable.frame import Answer
from ...workflows import uninstall
from . import local


def add_arguments(parser: argparse.ArgumentParser) -> None:
    local.add_consent(parser)
    local.add_settings(parser, ("scope",))


def run(options: argparse.Namespace) -> Answer:
    settings = local.named(options)
    made = local.plan(settings, lambda request: uninstall.removal_plan(request, keep=None, thorough=True, local=True))
    return local.carry_out("uninstall.yml", settings, made, options)
