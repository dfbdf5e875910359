"""The health check as one file for the host, made of the code that Ansible brought along for this module."""

import json
import sys

from ..model.codec import Json
from ..system import files, paths, zipapp
from . import check


def build(settings: Json) -> bytes:
    call = f"{check.main.__name__}(json.loads({json.dumps(settings, sort_keys=True)!r}))"
    main = f"import json, sys\nfrom cudafit.health import check\nsys.exit(check.{call})\n"
    return zipapp.build(sys.executable + " -I", main)


def ensure(settings: Json, check_mode: bool) -> bool:
    program = build(settings)
    due = files.read_bytes(paths.HEALTH) != program
    if due and not check_mode:
        files.write(paths.HEALTH, program, 0o755)
    return due
