"""The health check as one file for the host, made of the code that Ansible brought along for this module."""

import io
import json
import sys
import zipfile

from .. import files, paths
from ..findings import Json
from . import check


def build(settings: Json) -> bytes:
    package = check.__name__.rsplit(".", 2)[0]
    call = f"json.loads({json.dumps(settings, sort_keys=True)!r})"
    texts = {"__main__.py": f"import json, sys\nfrom cudafit.health import check\nsys.exit(check.main({call}))\n"}
    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(package + "."):
            path = "cudafit" + name[len(package) :].replace(".", "/") + "/__init__" * hasattr(module, "__path__")
            # A loader gives the text of an empty file too, which inspect does not.
            texts[path + ".py"] = module.__loader__.get_source(name) or ""  # type: ignore[union-attr]
    program = io.BytesIO(f"#!{sys.executable} -I\n".encode())
    with zipfile.ZipFile(program, "a") as archive:
        for path, text in sorted(texts.items()):
            archive.writestr(zipfile.ZipInfo(path), text)
    return program.getvalue()


def ensure(settings: Json, check_mode: bool) -> bool:
    program = build(settings)
    due = files.read_bytes(paths.HEALTH) != program
    if due and not check_mode:
        files.write(paths.HEALTH, program, 0o755)
    return due
