"""List the installed stacks.

A stack is a framework's environment, with its CUDA and cuDNN. Each is shown with its status, its size, its last proof
and the command that enters it.
"""

import argparse
import os
from collections.abc import Iterator
from typing import NamedTuple

from ...diagnose import verdict
from ...model.findings import FORMAT, format_size
from ...model.stack import Stack
from ...model.words import PROVEN, Status
from ...portable.frame import Answer
from ...probe import last_proofs
from ...probe.last_proofs import LastProof
from ...state import ledger_store
from ...state.ledger_store import Install
from ...system import paths, process


class Proven(NamedTuple):
    status: Status
    time: str


class Listed(NamedTuple):
    name: str
    framework: str
    scope: str
    prefix: str
    status: Status
    size: int  # in bytes
    last_proof: Proven | None
    activate: str
    run: str
    python: str | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("--prefix", default="", metavar="DIRECTORY", help="also look under this cudafit_prefix")
    parser.add_argument("--names", action="store_true", help="print only the names, one to a line")


def _size(stack: Stack) -> int:
    """Measure its environment and the libraries that it links to. Another stack may share those."""
    places = [stack.home, stack.environment.path] if stack.environment.ours else [stack.home]
    measured = process.run(["du", "--summarize", "--total", "--dereference", "--block-size=1", "--", *places], None)
    return int(measured.out.split()[-2])


def _status(install: Install, stack: Stack, last: LastProof | None) -> Status:
    """A pass counts only while the stack's files and the driver are what they were."""
    if not all(map(os.path.exists, filter(None, [stack.home + paths.RUN, stack.python]))):
        return Status.BROKEN
    if not last or (last.status in PROVEN and last.basis != last_proofs.basis(install.prefix, stack)):
        return Status.UNPROVEN
    return last.status


def _listed(install: Install) -> Iterator[Listed]:
    proofs = last_proofs.load(install.state)
    for stack in install.stacks:
        last = proofs.get(stack.name)
        entry = verdict.without_proof(stack, _status(install, stack, last))
        facts = entry.status, _size(stack), last and Proven(last.status, last.time)
        yield Listed(
            stack.name, stack.framework, install.scope, install.prefix, *facts, entry.activate, entry.run, entry.python
        )


def _lines(one: Listed) -> list[str]:
    last = one.last_proof
    proof = f"{last.status} at {last.time[:10]} {last.time[11:16]} UTC" if last else "none yet"
    if last and last.status in PROVEN and one.status != last.status:
        proof += "; the stack or the driver has changed since"
    whose = "yours" if one.scope == "user" else "for every account"
    lines = [
        f"{one.name}  {one.status}",
        f"  {one.framework}, {format_size(one.size)}, {whose}",
        f"  Last proof: {proof}",
    ]
    return [*lines, f"  To use it: {one.activate}"]


def run(options: argparse.Namespace) -> Answer:
    """List the account's own stacks, and then the system's."""
    prefix = options.prefix and os.path.abspath(os.path.expanduser(options.prefix))
    installs = ledger_store.visible_installs(os.path.expanduser("~"), prefix)
    if options.names:
        names = [stack.name for install in installs for stack in install.stacks]
        return Answer(0, {"format": FORMAT, "stacks": [{"name": name} for name in names]}, names)
    stacks = [one for install in installs for one in _listed(install)]
    lines = [line for one in stacks for line in _lines(one)] or ["No stack is installed. `cudafit install` makes one."]
    if any(one.status not in PROVEN for one in stacks):
        lines.append("`cudafit doctor` examines them now, and an install mends and proves them again.")
    return Answer(0, {"format": FORMAT, "stacks": stacks}, lines)
