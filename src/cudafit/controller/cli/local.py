"""This machine, for the commands that plan or change it: their settings, the one question, and the playbook's run."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from ...advice import reader
from ...model import codec
from ...model.codec import Json
from ...model.findings import FORMAT, Fault
from ...model.project import Resolution
from ...model.report import Agenda
from ...model.request import Request
from ...model.words import FAILING, Cause
from ...portable import consent, frame, launch, text
from ...state import scope
from ...system import files, network
from ...workflows import install, preflight
from .. import matrix, variables
from ..projects import dialogue, requested
from . import wishes

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel carries the playbooks inside the package.
_PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parent.parent
_FLAGS = ("scope", "source", "driver", "driver_source", "toolkit", "repo_url")


def add_settings(parser: argparse.ArgumentParser, flags: tuple[str, ...] = _FLAGS) -> None:
    """Declare the options that stand for variables."""
    group = parser.add_argument_group("settings, as in docs/variables.md")
    for name in flags:
        group.add_argument("--" + name.replace("_", "-"), help=variables.PREFIX + name)
    group.add_argument(
        "-e", dest="settings", action="append", default=[], metavar="cudafit_NAME=VALUE", help="any other"
    )


def named(options: argparse.Namespace) -> Json:
    """Return the `cudafit_*` variables that the options stand for."""
    given = vars(options)
    if any("=" not in setting for setting in options.settings):
        raise Fault(Cause.BAD_REQUEST, "-e takes a name and a value.", "Write it as -e cudafit_prefix=/data/cudafit.")
    settings: Json = dict(setting.split("=", 1) for setting in options.settings)
    settings.update({variables.PREFIX + name: given[name] for name in _FLAGS if given.get(name)})
    if given.get("compile") is not None:
        settings["cudafit_compile"] = str(given["compile"]).lower()
    frameworks = wishes.items(options) if "requirements" in given else []
    return {**settings, **({"cudafit_frameworks": frameworks} if frameworks else {})}


def plan(settings: Json, make: Callable[[Request], object]) -> Json:
    """Plan for this machine with these settings, as a run would. `make` is one of the workflows."""
    request = scope.effective_request(variables.parse(settings))
    with network.applied(request, "" if request.mirror_url else settings.get("cudafit_proxy", "").strip()):
        return {"format": FORMAT, **codec.dump(preflight.resumption(request) or make(request))}


def install_plan(settings: Json, resolutions: dict[str, Resolution]) -> Json:
    """Plan an install on this machine. `resolutions` gains what uv says of its projects."""
    checked = variables.parse(settings)
    items, known = requested.with_content(checked, is_local=True).frameworks, matrix.for_planning(checked.matrix)

    def ask_host(answers: dict[str, Resolution]) -> Json:
        def make(request: Request) -> Json:
            return install.install_plan(request._replace(frameworks=items), known, local=True, resolutions=answers)

        return plan(settings, make)

    return dialogue.plan(checked, settings.get("cudafit_proxy", "").strip(), ask_host, resolutions)


def _play(playbook: str, settings: Json, as_json: bool) -> None:
    own_variables = {name: value for name, value in settings.items() if variables.is_ours(name)}
    sudo = launch.sudo_arguments() if variables.parse(own_variables).scope == "system" else []
    with tempfile.TemporaryDirectory(prefix="cudafit-") as scratch:
        # Ansible is to see this package alone, and none of its neighbours in site-packages.
        Path(scratch, "cudafit").symlink_to(_PACKAGE)
        # In a file, as one may hold a password; and marked, so that none is taken for a template.
        texts = {name: value if isinstance(value, str) else json.dumps(value) for name, value in settings.items()}
        lines = [f"{name}: !unsafe {json.dumps(value, ensure_ascii=False)}\n" for name, value in texts.items()]
        files.write(scratch + "/variables.yml", "".join(lines) + "__cudafit_plan_shown: true\n", 0o600)
        own = {"CONFIG": _PROJECT / "ansible.cfg", "MODULE_UTILS": scratch, "STDOUT_CALLBACK": "cudafit_progress"}
        command = [sys.executable, "-P", "-m", "ansible", "playbook", "-i", str(_PROJECT / "inventories/local"), *sudo]
        subprocess.run(
            [*command, "-e", f"@{scratch}/variables.yml", str(_PROJECT / "playbooks" / playbook)],
            env={**os.environ, **launch.settings(), **{"ANSIBLE_" + name: str(value) for name, value in own.items()}},
            stdout=sys.stderr if as_json else None,
            check=False,
        )


def carry_out(playbook: str, settings: Json, agenda: Agenda, options: argparse.Namespace) -> frame.Answer:
    """Show the plan, ask once, and run the playbook, which shows its progress and ends with the result."""
    who = reader.of_this_process(variables.parse({"cudafit_scope": settings.get("cudafit_scope", "system")}).scope)
    consent.tell([*text.plan(agenda), *text.findings(reader.rewrite(agenda.findings, who))], options)
    if agenda.steps:
        consent.require(options)
    settings = {"cudafit_report_dir": launch.CACHE + "/reports", "__cudafit_reader": codec.dump(who), **settings}
    report = Path(settings["cudafit_report_dir"], "report.json").expanduser()
    before = report.stat().st_mtime_ns if report.exists() else None
    _play(playbook, settings, options.json)
    if not report.exists() or report.stat().st_mtime_ns == before:
        raise Fault(Cause.STEP_FAILED, "Ansible ended before it had a result.", "Its message above says why.")
    entry = files.read_json(str(report))["hosts"]["localhost"]
    status = frame.REFUSED if entry["status"] == "refused" else int(entry["status"] in FAILING)
    return frame.Answer(status, {"format": FORMAT, **entry}, [])
