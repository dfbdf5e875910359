"""The checks of an acceptance run. Each goes through the `cudafit` command, as a user would."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence

from .. import frameworks
from ..findings import Json
from ..survey import accounts, environments

_COMMAND = [sys.executable, "-c", "import sys; from cudafit.cli.main import main; sys.exit(main())"]


def cudafit(*arguments: str, **variables: str) -> Json:
    print("cudafit", *arguments, file=sys.stderr, flush=True)
    done = subprocess.run(
        [*_COMMAND, *arguments, "--json"], stdout=subprocess.PIPE, env={**os.environ, **variables}, check=False
    )
    document: Json = json.loads(done.stdout or '{"error": "it crashed"}')
    return {"status": "refused", "findings": [], **document}


def _check(name: str, passed: bool, result: Json) -> Json:
    return {"name": name, "passed": passed, "result": result}


def examine(python: str, only: Sequence[str] = tuple(frameworks.ALL)) -> Iterator[Json]:
    """The doctor, with its probes, for each framework that an environment has. Nothing is changed."""
    account = accounts.survey("")
    for name in (name for name in only if environments.find(python, account, name)[1]):
        asking = ("doctor", "--python", python, "--framework", name)
        found = cudafit(*asking)
        yield _check(f"the doctor proves {name}", found["status"] == "ready", found)
        found = cudafit(*asking, "--quick", CUDA_VISIBLE_DEVICES="-1")
        causes = [item["cause"] for item in found["findings"]]
        yield _check(f"the doctor sees the GPU hidden from {name}", causes[:1] == ["devices-hidden"], found)


def whole(requirements: Sequence[str], settings: Sequence[str]) -> Iterator[Json]:
    """It stops early where the driver waits for a reboot, after which it is to be run again."""
    installing = ("install", "--yes", *requirements, *settings)
    first = cudafit(*installing)
    yield _check("the install is proven on every GPU", first["status"] == "ready", first)
    if first["status"] in ("reboot-needed", "refused"):
        return
    second = cudafit(*installing)
    yield _check(
        "a second run changes nothing", second.get("steps") == [] and second["status"] == first["status"], second
    )
    for stack in first["stacks"]:
        if stack["python"]:
            yield from examine(stack["python"], [frameworks.of(stack["framework"]).name])
    gone = cudafit("uninstall", "--yes", *settings)
    yield _check("the uninstall finishes", gone["status"] == "absent", gone)
