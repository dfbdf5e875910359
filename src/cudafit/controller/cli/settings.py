"""The options that stand for `cudafit_*` variables."""

import argparse

from ...model.codec import Json
from ...model.findings import Fault
from ...model.request import CHOICES
from ...model.words import Cause
from .. import variables
from . import wishes

_HELP = {
    "scope": "system (the default) needs sudo, and is for every account; user needs no root, and stays in your home",
    "source": "where CUDA and cuDNN come from: NVIDIA's packages, the distribution's, PyPI or conda-forge; "
    "auto (the default) takes the first that fits",
    "driver": "the NVIDIA driver: auto (the default) keeps one that is good enough, skip leaves it alone, "
    "or name a branch such as 580 or a version such as 580.95.05",
    "driver_source": "whose packages a new driver comes from, NVIDIA's or the distribution's; by default auto",
    "toolkit": "full (the default) is the whole CUDA toolkit; runtime has only the libraries, and is much smaller",
    "repo_url": "take NVIDIA's packages from this mirror of its repository",
}
_FORMS = {"driver": "{auto,skip,VERSION}", "repo_url": "URL"}


def add_arguments(parser: argparse.ArgumentParser, flags: tuple[str, ...] = tuple(_HELP)) -> None:
    """Declare them. The variables' own check judges their values, in whatever letter case."""
    group = parser.add_argument_group("settings")
    for name in flags:
        form = _FORMS.get(name) or "{" + ",".join(CHOICES[name]) + "}"
        group.add_argument("--" + name.replace("_", "-"), metavar=form, help=_HELP[name])
    group.add_argument(
        "-e",
        dest="settings",
        action="append",
        default=[],
        metavar="cudafit_NAME=VALUE",
        help="set any variable of docs/variables.md, such as cudafit_prefix=/data/cudafit",
    )


def named(options: argparse.Namespace) -> Json:
    """Return the `cudafit_*` variables that the options stand for."""
    given = vars(options)
    if any("=" not in setting for setting in options.settings):
        raise Fault(Cause.BAD_REQUEST, "-e takes a name and a value.", "Write it as -e cudafit_prefix=/data/cudafit.")
    settings: Json = dict(setting.split("=", 1) for setting in options.settings)
    settings.update({variables.PREFIX + name: given[name] for name in _HELP if given.get(name)})
    if given.get("compile") is not None:
        settings["cudafit_compile"] = str(given["compile"]).lower()
    frameworks = wishes.items(options) if "requirements" in given else []
    return {**settings, **({"cudafit_frameworks": frameworks} if frameworks else {})}
