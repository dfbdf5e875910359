"""The whole acceptance run. It installs and uninstalls through the `cudafit` command, as a user would."""

import json
import subprocess
import sys
from typing import Iterator, Sequence

from ... import frameworks
from ...model import codec
from ...model.report import Result
from ...model.words import Status
from . import probing
from .record import Check

_MAIN = "import sys; from cudafit.controller.cli.main import main; sys.exit(main())"


def checks(python: str, requirements: Sequence[str], settings: Sequence[str]) -> Iterator[Check]:
    """Install, probe and uninstall with a `python` that has cudafit. It stops where the driver waits for a reboot."""

    def cudafit(*arguments: str) -> Result:
        print("cudafit", *arguments, file=sys.stderr, flush=True)
        options = [word for setting in settings for word in ("-e", setting)]
        command = [python, "-c", _MAIN, *arguments, *options, "--yes", "--json"]
        printed = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
        document = json.loads(printed or '{"error": "it crashed"}')
        return codec.load(Result, {"status": "refused", "findings": [], **document})

    first = cudafit("install", *requirements)
    yield Check("the install is proven on every GPU", first.status == Status.READY, first)
    if first.status in (Status.REBOOT_NEEDED, Status.REFUSED):
        return
    second = cudafit("install", *requirements)
    yield Check("a second run changes nothing", second.steps == [] and second.status == first.status, second)
    for stack in first.stacks or []:
        if stack.python:
            yield from probing.checks(stack.python, [frameworks.of(stack.framework).name], may_fill_memory=True)
    gone = cudafit("uninstall")
    yield Check("the uninstall finishes", gone.status == Status.ABSENT, gone)
