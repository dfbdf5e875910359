"""Taking a node out of service and back: through Slurm, through the admin's commands, or with no scheduler."""

import glob
import os
import re
import shutil
import socket
from typing import List, Optional

from ..model.findings import Fault
from ..model.request import Request
from ..model.words import Cause
from . import files, paths, process

_ON_A_NODE = "--states=CONFIGURING,RUNNING,SUSPENDED,STOPPED,COMPLETING"
_MARKER = paths.STATE + "/drained"


class Scheduler:
    """None at all: nothing keeps new jobs away, so there is nothing to wait for."""

    name = "none"

    def reason(self) -> Optional[str]:
        """Say why the node is out of service, or None while it is in."""
        return None

    def drain(self, reason: str) -> None:
        pass

    def resume(self) -> None:
        pass

    def jobs(self) -> List[str]:
        return []


def _checked(what: str, result: process.Finished) -> str:
    if result.status != 0:
        evidence = f"{what} failed: {result.last_words() or 'it hangs, or says nothing'}"
        raise Fault(Cause.SCHEDULER_FAILED, evidence, "Check that it works as root on this node.")
    return result.out


class Slurm(Scheduler):
    name = "slurm"

    def __init__(self, directory: str) -> None:
        self.directory = directory
        # A health check is told the name. Else slurm.conf may map the host's name to another.
        aliases = os.environ.get("SLURMD_NODENAME") or self._run("scontrol", "show", "aliases").out
        self.node = (aliases.split() or [socket.gethostname().partition(".")[0]])[0]

    def _run(self, program: str, *arguments: str) -> process.Finished:
        settings = process.environment(**{name: os.environ[name] for name in ["SLURM_CONF"] if name in os.environ})
        return process.run([f"{self.directory}/{program}", *arguments], 120, settings)

    def is_member(self) -> bool:
        return f"Node {self.node} not found" not in self._run("scontrol", "show", "node", self.node).out

    def reason(self) -> Optional[str]:
        shown = _checked("scontrol show node", self._run("scontrol", "show", "node", self.node))
        reason = re.search(r"(?m)^\s*Reason=(.*?)( \[[^\[]*\])?$", shown)
        flags = re.findall(r"\w+", "".join(re.findall(r"\bState=(\S*)", shown)))
        is_out = {"DRAIN", "DOWN", "FAIL"} & set(flags)  # not POWER_DOWN, which keeps no job away for good
        return (reason.group(1) if reason else "") if is_out else None

    def drain(self, reason: str) -> None:
        update = ("update", "NodeName=" + self.node, "State=DRAIN", "Reason=" + reason)
        _checked("Draining the node", self._run("scontrol", *update))

    def resume(self) -> None:
        _checked("Resuming the node", self._run("scontrol", "update", "NodeName=" + self.node, "State=RESUME"))

    def jobs(self) -> List[str]:
        listed = self._run("squeue", "--all", "--noheader", "--format=%i", _ON_A_NODE, "--nodelist=" + self.node)
        return ["job " + number for number in _checked("squeue", listed).split()]


class Commands(Scheduler):
    """They get the reason in a variable, never in their text. A file remembers that the drain is cudafit's."""

    name = "commands"

    def __init__(self, request: Request) -> None:
        self.request = request

    def _run(self, command: str, reason: str = "") -> process.Finished:
        settings = process.environment(CUDAFIT_NODE=socket.gethostname(), CUDAFIT_REASON=reason)
        return process.run(["/bin/sh", "-c", command], 300, settings)

    def _says_yes(self, name: str, command: str) -> bool:
        result = self._run(command)
        if result.status != 1:
            _checked(name, result)
        return result.status == 0

    def reason(self) -> Optional[str]:
        ours, ask = files.read(_MARKER) or None, self.request.drained_command
        if ask:
            return (ours or "") if self._says_yes("cudafit_drained_command", ask) else None
        return ours

    def drain(self, reason: str) -> None:
        os.makedirs(paths.STATE, exist_ok=True)
        files.write(_MARKER, reason)
        _checked("cudafit_drain_command", self._run(self.request.drain_command, reason))

    def resume(self) -> None:
        _checked("cudafit_resume_command", self._run(self.request.resume_command))
        files.remove(_MARKER)

    def jobs(self) -> List[str]:
        ask = self.request.idle_command
        return (
            ["the jobs that cudafit_idle_command sees"]
            if ask and not self._says_yes("cudafit_idle_command", ask)
            else []
        )


def slurm() -> Optional[Slurm]:
    """Find Slurm. Sites often install it outside PATH, so it is also looked for beside the running daemon."""
    daemons = [os.path.dirname(path) for path in glob.glob("/proc/[0-9]*/comm") if files.read(path) == "slurmd\n"]
    roots = [
        os.path.dirname(os.path.dirname(os.path.realpath(daemon + "/exe")))
        for daemon in daemons
        if os.stat(daemon).st_uid == 0
    ]
    program = shutil.which("scontrol", path=":".join([process.SYSTEM_PATH, *(root + "/bin" for root in roots)]))
    scheduler = Slurm(os.path.dirname(program)) if program else None
    return scheduler if scheduler and scheduler.is_member() else None


def of(request: Request) -> Scheduler:
    """Return the scheduler that a request names, or else the one that the host has."""
    if request.drain_command:
        return Commands(request)
    scheduler = slurm() if request.scheduler != "none" else None
    if request.scheduler == "slurm" and not scheduler:
        raise Fault(
            Cause.SCHEDULER_FAILED, "cudafit_scheduler is slurm, and this is no Slurm node.", "Leave it at auto."
        )
    return scheduler or Scheduler()
