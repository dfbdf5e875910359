"""Remove a stack, or undo all that cudafit did. It lists what goes, and asks."""

import argparse
import os
import shlex

from ...advice import reader
from ...mend import removal, target
from ...model import codec
from ...model.codec import Json
from ...model.findings import FORMAT, Fault
from ...model.report import Agenda
from ...model.stack import Stack
from ...model.words import Cause
from ...portable import consent
from ...portable.frame import Answer
from ...state import ledger_store, scope
from ...system import paths
from ...workflows import uninstall
from .. import variables
from . import local, progress, scopes, settings
from .run import choose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument(
        "stacks",
        nargs="*",
        metavar="STACK",
        help="remove only this stack, as `cudafit list` names it; the driver stays",
    )
    parser.add_argument(
        "--python", metavar="PATH", help="remove only the framework and NVIDIA's wheels, from this environment of yours"
    )
    local.add_arguments(parser)
    settings.add_arguments(parser, ("scope",))


def _from_environment(options: argparse.Namespace) -> Answer:
    python, site, stack = target.find(options.python)
    if stack:
        evidence = f"{python} is of cudafit's own stack {stack.name}."
        raise Fault(Cause.BAD_REQUEST, evidence, "That goes as a whole.", f"cudafit uninstall {stack.name}")
    due = removal.plan(site)
    names, of_conda = [f"{one.name}=={one.version}" for one in due.packages], [one.name for one in due.of_conda]
    lines = [
        f"Removed {len(names)} packages from {site}."
        if names
        else f"{site} has no wheel of a framework or of NVIDIA's."
    ]
    if names:
        staying = [f"These stay, and need what goes: {', '.join(due.dependents)}."] if due.dependents else []
        consent.tell(
            [f"This removes from {site}:", *("  " + name for name in [*names, *due.own_files]), *staying], options
        )
        consent.require(options)
        removal.carry_out(site, due)
    if of_conda:
        top = shlex.quote(os.path.dirname(os.path.dirname(python)))
        packages = " ".join("pytorch" if name == "torch" else name for name in of_conda)
        lines.append(
            f"conda installed {', '.join(of_conda)}, and removes that itself: conda remove -p {top} {packages}"
        )
    return Answer(0, {"format": FORMAT, "removed": names, "left_to_conda": of_conda}, lines)


def _is_in(names: list[str], stacks: list[Stack]) -> bool:
    """Say whether the stacks have all that are named, or else any at all."""
    try:
        return bool(stacks) and all(choose(name, stacks) for name in names)
    except Fault:
        return False


def _with_scope(named: Json, options: argparse.Namespace) -> Json:
    """Offer the user scope where the stacks are the account's own, and refuse what needs a sudo that it lacks."""
    if scopes.is_named(named):
        return named
    installs = scopes.installs()
    having = [install for install in installs if _is_in(options.stacks, install.stacks)]
    own = next((install for install in having if install.scope == "user"), None)
    is_denied = reader.is_denied_sudo()
    has_other = any(install.scope == "system" for install in having)
    # With no name, the system may have a driver of cudafit's, or nothing left to undo.
    if own and (is_denied or (options.stacks and not has_other)):
        cause = Cause.NO_SUDO if is_denied else Cause.BAD_REQUEST
        refusal = Fault(cause, f"Your own stacks are under {own.prefix}.", "Only the user scope changes those.")
        return scopes.offer(named, scopes.of_user(own.prefix), refusal, options)
    if own:
        hint = scopes.as_options(scopes.of_user(own.prefix))
        consent.tell([f"Your own stacks under {own.prefix} stay. To remove those, add {hint}."], options)
    if is_denied and (has_other or not options.stacks):
        fix = "Ask your admin. If you have stacks under a prefix of your own, add --scope user and -e cudafit_prefix."
        raise Fault(Cause.NO_SUDO, "Uninstalling for the whole machine needs sudo, which you do not have.", fix)
    return named


def run(options: argparse.Namespace) -> Answer:
    """Plan, ask, and run uninstall.yml."""
    if options.python is not None and options.stacks:
        raise Fault(Cause.BAD_REQUEST, "Both a stack and --python are named.", "Remove them one after the other.")
    if options.python is not None:
        return _from_environment(options)
    named = _with_scope(settings.named(options), options)
    if options.stacks:
        installed = ledger_store.load(paths.state(scope.effective_request(variables.parse(named))).ledger).stacks
        if not installed:
            raise Fault(
                Cause.BAD_REQUEST, f"There is no stack {options.stacks[0]}.", "See which there are.", "cudafit list"
            )
        named["cudafit_uninstall_stacks"] = [choose(name, installed).name for name in options.stacks]
    with progress.waiting("listing what goes"):
        made = local.plan(named, lambda request: uninstall.removal_plan(request, local=True))
    return local.carry_out("uninstall.yml", named, codec.load(Agenda, made), options)
