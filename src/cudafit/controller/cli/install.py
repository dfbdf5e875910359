"""Install and prove the driver, CUDA and cuDNN that fit a framework or a project here. It shows the plan and asks."""

import argparse

from ...model import codec
from ...model.project import Resolution
from ...model.report import Agenda
from ...portable import consent
from ...portable.frame import Answer
from . import local, wishes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    wishes.add_arguments(parser)
    consent.add_argument(parser)
    local.add_settings(parser)


def run(options: argparse.Namespace) -> Answer:
    """Plan, ask, and run site.yml."""
    settings = {"cudafit_env_owner": "user", **local.named(options)}  # as inventories/local has it
    resolutions: dict[str, Resolution] = {}
    made = local.install_plan(settings, resolutions)
    settings["__cudafit_resolutions"] = codec.dump(resolutions)
    return local.carry_out("site.yml", settings, codec.load(Agenda, made), options)
