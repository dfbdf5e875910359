"""Whoever reads a playbook's report, and the commands with which that person runs the other playbooks."""

import json
import os
import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ..advice import reader
from ..advice.reader import Reader
from ..model import codec
from ..model.report import Result

_COLLECTION = "cudafit.stack"
_PLAYBOOKS = ("site", "repair", "doctor")
# The report is no place for an address, which may hold a password, nor for what a rerun should not repeat.
_PLAIN_SETTINGS = re.compile(r"@.*|(?:cudafit_(?!proxy|frameworks|prune|reboot|end_sessions)\w+=[^\s@]* *)+")


class Start(NamedTuple):
    """How ansible-playbook was started."""

    project: Path  # the checkout, or the installed collection
    options: Mapping[str, Any]  # as Ansible has parsed them
    of_command: str  # the reader in JSON, where the `cudafit` command has started it

    def _command(self, hosts: Sequence[str]) -> str:
        words = [os.path.abspath(sys.argv[0])]
        words += [word for source in self.options.get("inventory") or () for word in ("-i", str(source))]
        words += ["--limit", ",".join(hosts)]
        words += ["-u", self.options["remote_user"]] if self.options.get("remote_user") else []
        words += ["-K"] if self.options.get("become_ask_pass") else []
        words += [
            word
            for one in self.options.get("extra_vars") or ()
            if _PLAIN_SETTINGS.fullmatch(one)
            for word in ("-e", one)
        ]
        settings = os.environ.get("ANSIBLE_CONFIG")
        return (f"ANSIBLE_CONFIG={shlex.quote(settings)} " if settings else "") + shlex.join(words)

    def reader_of(self, hosts: Sequence[str], scope: str) -> Reader:
        """Describe the reader of these hosts' entries."""
        if self.of_command:
            return codec.load(Reader, json.loads(self.of_command))
        is_collection = "ansible_collections" in self.project.parts
        names = {
            name: f"{_COLLECTION}.{name}" if is_collection else shlex.quote(f"{self.project}/playbooks/{name}.yml")
            for name in _PLAYBOOKS
        }
        return Reader(playbooks={name: f"{self._command(hosts)} {one}" for name, one in names.items()}, scope=scope)

    def for_reader(self, entry: Result, hosts: Sequence[str], scope: str) -> Result:
        """Rewrite the fixes of an entry that stands for these hosts."""
        return (
            entry._replace(findings=reader.rewrite(entry.findings, self.reader_of(hosts, scope)))
            if entry.findings
            else entry
        )
