"""Install and prove the driver, CUDA and cuDNN that fit a framework, on this machine. It shows the plan and asks."""

import argparse

from ...model import codec
from ...model.report import Agenda
from ...portable.frame import Answer
from ...workflows import install
from .. import matrix
from . import local


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    local.add_requirements(parser)
    local.add_consent(parser)
    local.add_settings(parser)


def run(options: argparse.Namespace) -> Answer:
    """Plan, ask, and run site.yml."""
    settings = {"cudafit_env_owner": "user", **local.named(options)}  # as inventories/local has it
    made = local.plan(
        settings, lambda request: install.install_plan(request, matrix.for_planning(request.matrix), local=True)
    )
    return local.carry_out("site.yml", settings, codec.load(Agenda, made), options)
