"""What removing a stack would take from its users: their processes, environments and additions."""

import os
from typing import Dict, List, Sequence

from .. import frameworks
from ..model.codec import Json
from ..model.host import Environment, StackUse
from ..system import files, paths, trust
from . import additions, processes
from .processes import Process


def places(prefix: str, stack: Json) -> List[str]:
    """List the directories from which a stack's programs and libraries are run."""
    not_run = (paths.tools(prefix), paths.cache(prefix), stack.get("module"), stack.get("kernel"))
    trees = [tree for tree in paths.stack_trees(prefix, stack) if tree not in not_run]
    if stack["toolkit"]["source"] == "nvidia":
        trees.append(paths.toolkit(stack["toolkit"]["version"]))
    return trees


def _named_by(one: Process) -> str:
    """Return a text with each path that a process has mapped, was started as, or will start its Python from."""
    command = one.read("cmdline").split("\0")[:2]  # the second is a script's own path
    environment = [entry + "/" for entry in one.read("environ").split("\0") if entry.startswith("VIRTUAL_ENV=")]
    return "\n".join([one.read("maps"), *command, *environment])


def by_processes(directories: Sequence[str]) -> Dict[str, List[str]]:
    """Name the processes that run from each directory. cudafit itself may have been started in an active stack."""
    own = processes.own_ancestry()
    others = [one for one in processes.running() if one.pid not in own]
    spellings = {directory: {directory + "/", os.path.realpath(directory) + "/"} for directory in directories}
    found: Dict[str, List[str]] = {}
    for one in others:
        named = _named_by(one)
        for directory in directories:
            if any(spelling in named for spelling in spellings[directory]):
                found.setdefault(directory, []).append(str(one))
    return found


def foundations(python: str, site: str, directories: Sequence[str]) -> List[str]:
    """Pick the directories that someone's environment lies in, or takes its interpreter or framework from."""
    settings = files.read(os.path.dirname(os.path.dirname(python)) + "/pyvenv.cfg")
    bases = [line.partition("=")[2].strip() for line in settings.splitlines() if line.startswith("home")]
    starts = [python, *bases, *(f"{site}/{name}" for name in frameworks.ALL)]
    passed = {step for start in starts for step in trust.way_to(start)}
    return [directory for directory in directories if os.path.realpath(directory) in passed]


def survey(ledger: Json, named: Sequence[Environment] = ()) -> StackUse:
    """`named` are the users' environments of this run, beside those that the ledger has."""
    stacks = ledger["stacks"]
    in_stacks = [place for stack in stacks for place in places(ledger["prefix"], stack)]
    unpacked = [tree for tree in ledger["trees"] if os.path.basename(os.path.dirname(tree)) in ("wheels", "conda")]
    directories = sorted({*in_stacks, *unpacked})
    sites = {stack["python"]: stack["environment"]["site"] for stack in stacks if not stack["environment"]["ours"]}
    sites.update({environment.python: environment.site for environment in named})
    return StackUse(
        by_processes(directories) if directories else {},
        {python: foundations(python, site, directories) for python, site in sites.items()},
        {stack["name"]: additions.survey(stack) for stack in stacks},
    )
