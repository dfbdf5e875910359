"""What `plan` and `install` are to work on: frameworks with their packages, projects, environments, or CUDA alone."""

import argparse
import os

from ...fit import requirement
from ...model.codec import Json
from ...model.findings import Fault
from ...model.request import NO_FRAMEWORK
from ...model.words import Cause
from .. import entries
from ..values import Wrong


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options that name them."""
    examples = (
        "what is to run: a framework such as tensorflow==2.16.1 or `torch torchvision`, a project's directory "
        "such as `.`, `cuda==12.3 cudnn==8` for those alone, or `none` for the driver alone"
    )
    parser.add_argument("requirements", nargs="*", metavar="REQUIREMENT", help=examples)
    parser.add_argument(
        "-r",
        dest="files",
        action="append",
        default=[],
        metavar="FILE",
        help="take a project from this requirements.txt, pyproject.toml, uv.lock or environment.yml",
    )
    parser.add_argument(
        "--python",
        action="append",
        default=[],
        metavar="PATH",
        help="fit CUDA to the framework in the environment that has this interpreter",
    )
    parser.add_argument("--name", help="name the stack; by default after its project or framework")
    parser.add_argument("--python-version", metavar="3.N", help="make the environment with this Python")
    parser.add_argument(
        "--compile", action=argparse.BooleanOptionalAction, help="add nvcc and a host compiler; by default when needed"
    )


def _is_framework(word: str) -> bool:
    name = requirement.project_name(word.lstrip("\ufeff"))
    return name in ("cudnn", NO_FRAMEWORK) or bool(requirement.served_name(name))


def _with_settings(items: list[str | Json], settings: Json) -> list[str | Json]:
    """Give the packages, the name and the Python to the one stack that they are for."""
    stacks = [item for item in items if not (isinstance(item, str) and item.lower().startswith("cudnn"))]
    if len(stacks) != 1:
        what = ", ".join(settings.get("packages", [])) or "--name or --python-version"
        evidence = f"It is not clear which environment {what} is for."
        raise Fault(
            Cause.BAD_REQUEST, evidence, "Name one framework or project with it, and the others in further runs."
        )
    try:
        (item,) = entries.gathered(items)
    except Wrong:
        return items  # the check of the variables says what is wrong with them
    return [{**(item if isinstance(item, dict) else {"framework": item}), **settings}]


def items(options: argparse.Namespace) -> list[str | Json]:
    """Return the items of cudafit_frameworks that the options stand for."""
    projects: list[str | Json] = [
        {"project": path} for path in [*filter(entries.is_path, options.requirements), *options.files]
    ]
    words = [word for word in options.requirements if not entries.is_path(word)]
    # Beside a project, every requirement joins its environment. With nothing else, the first must be a framework.
    named = [] if projects else [word for word in words if _is_framework(word)] or words[:1]
    settings = {"packages": [word for word in words if word not in named]}
    settings.update(name=options.name, python_version=options.python_version)
    settings = {name: value for name, value in settings.items() if value}
    stacks = _with_settings([*projects, *named], settings) if settings else [*projects, *named]
    return [*stacks, *({"python": os.path.abspath(os.path.expanduser(path))} for path in options.python)]
