"""The health check as one file for the host, made of the code that Ansible brought along for this module."""

import json
import sys

from ..model import codec
from ..model.plan import HealthSettings
from ..system import files, paths, zipapp
from . import check


def build(settings: HealthSettings) -> bytes:
    """Pack the check and its settings into one executable file."""
    call = f"{check.main.__name__}({json.dumps(codec.dump(settings), sort_keys=True)!r})"
    main = f"import sys\nfrom cudafit.health import check\nsys.exit(check.{call})\n"
    return zipapp.build(sys.executable + " -I", main)


def ensure(settings: HealthSettings, check_mode: bool) -> bool:
    """Write that file, and say whether it was due."""
    program = build(settings)
    due = files.read_bytes(paths.HEALTH) != program
    if due and not check_mode:
        files.write(paths.HEALTH, program, 0o755)
    return due
