"""Running a playbook on this machine, and following it. Ansible's own output is kept for -v."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import IO, NamedTuple

from ...model.codec import Json
from ...model.report import Agenda
from ...model.request import Request
from ...portable import consent, heartbeat, launch
from ...system import files
from . import events, progress
from .meter import Meter
from .tracker import Tracker

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel carries the playbooks inside the package.
_PROJECT = _PACKAGE / "project" if (_PACKAGE / "project").is_dir() else _PACKAGE.parent.parent


class Play(NamedTuple):
    """A playbook, with its variables and the plan that it is expected to carry out."""

    playbook: str
    settings: Json
    request: Request
    agenda: Agenda


def _write_variables(path: str, settings: Json) -> None:
    """In a file, as one may hold a password; and marked, so that none is taken for a template."""
    texts = {name: value if isinstance(value, str) else json.dumps(value) for name, value in settings.items()}
    lines = [f"{name}: !unsafe {json.dumps(value, ensure_ascii=False)}\n" for name, value in texts.items()]
    files.write(path, "".join(lines) + "__cudafit_plan_shown: true\n", 0o600)


def _follow(command: list[str], variables: dict[str, str], one: Play, stream: IO[str]) -> list[str]:
    """Run Ansible, show its events as progress, and return whatever else it has printed."""
    output = []
    tracker = Tracker(one.agenda.steps, Meter(one.request.prefix, one.agenda.steps))
    with (
        subprocess.Popen(
            command, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        ) as ansible,
        progress.shown(tracker, stream) as take,
    ):
        try:
            for line in ansible.stdout or ():
                event = events.parse(line)
                if event:
                    take(event)
                else:
                    output.append(line)
        except BaseException:
            ansible.terminate()
            raise
    return output


def play(one: Play, options: argparse.Namespace) -> list[str]:
    """Run it to its end. Returns what Ansible has printed, unless the user has seen that."""
    sudo = launch.sudo_arguments() if one.request.scope == "system" else []
    if sudo:
        consent.tell(["sudo needs your password, which Ansible calls the BECOME password."], options)
    stream = sys.stderr if options.json else sys.stdout
    with tempfile.TemporaryDirectory(prefix="cudafit-") as scratch:
        # Ansible is to see this package alone, and none of its neighbours in site-packages.
        Path(scratch, "cudafit").symlink_to(_PACKAGE)
        _write_variables(scratch + "/variables.yml", one.settings)
        command = [sys.executable, "-P", "-m", "ansible", "playbook", "-i", str(_PROJECT / "inventories/local"), *sudo]
        command += ["-e", f"@{scratch}/variables.yml", str(_PROJECT / "playbooks" / one.playbook)]
        variables = {**os.environ, **launch.settings()}
        variables.update(ANSIBLE_CONFIG=str(_PROJECT / "ansible.cfg"), ANSIBLE_MODULE_UTILS=scratch)
        if not options.verbose:
            return _follow(command, {**variables, "ANSIBLE_STDOUT_CALLBACK": "cudafit_progress"}, one, stream)
        with heartbeat.during("at work"):
            subprocess.run([*command, "-" + "v" * options.verbose], env=variables, stdout=stream, check=False)
        return []
