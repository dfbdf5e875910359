"""Install a framework or a project, with its CUDA.

It installs the NVIDIA driver, CUDA and cuDNN that fit, and proves them with a convolution on each GPU. It shows
its plan and asks before it changes anything.
"""

import argparse

from ...model import codec
from ...model.project import Resolution
from ...model.report import Agenda
from ...portable.frame import Answer
from . import local, scopes, settings, wishes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    wishes.add_arguments(parser)
    local.add_arguments(parser)
    settings.add_arguments(parser)


def run(options: argparse.Namespace) -> Answer:
    """Plan, ask, and run site.yml."""
    named = {"cudafit_env_owner": "user", **settings.named(options)}  # as inventories/local has it
    named = scopes.for_install(named, options)
    resolutions: dict[str, Resolution] = {}
    made = local.install_plan(named, resolutions)
    named["__cudafit_resolutions"] = codec.dump(resolutions)
    return local.carry_out("site.yml", named, codec.load(Agenda, made), options)
