"""The whole acceptance run. It installs and uninstalls through the `cudafit` command, as a user would."""

import json
import subprocess
import sys
from typing import Iterator, Sequence

from ... import frameworks
from ...model.codec import Json
from . import probing
from .record import check

_MAIN = "import sys; from cudafit.controller.cli.main import main; sys.exit(main())"


def checks(python: str, requirements: Sequence[str], settings: Sequence[str]) -> Iterator[Json]:
    """Stops early where the driver waits for a reboot, after which it is to be run again. `python` has cudafit."""

    def cudafit(*arguments: str) -> Json:
        print("cudafit", *arguments, file=sys.stderr, flush=True)
        options = [word for setting in settings for word in ("-e", setting)]
        command = [python, "-c", _MAIN, *arguments, *options, "--yes", "--json"]
        printed = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
        document = json.loads(printed or '{"error": "it crashed"}')
        return {"status": "refused", "findings": [], **document}

    first = cudafit("install", *requirements)
    yield check("the install is proven on every GPU", first["status"] == "ready", first)
    if first["status"] in ("reboot-needed", "refused"):
        return
    second = cudafit("install", *requirements)
    yield check(
        "a second run changes nothing", second.get("steps") == [] and second["status"] == first["status"], second
    )
    for stack in first["stacks"]:
        if stack["python"]:
            yield from probing.checks(stack["python"], [frameworks.of(stack["framework"]).name], may_fill_memory=True)
    gone = cudafit("uninstall")
    yield check("the uninstall finishes", gone["status"] == "absent", gone)
