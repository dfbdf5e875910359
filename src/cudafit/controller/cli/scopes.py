"""Which install a command is about where no scope is named: the system's, or the user's own."""

import argparse
import os
import shlex
import sys

from ...advice import reader
from ...model.codec import Json
from ...model.findings import Fault
from ...model.request import USER_PREFIX
from ...model.words import Cause
from ...portable import consent
from ...state import ledger_store
from ...state.ledger_store import Install
from .. import variables


def installs() -> list[Install]:
    """List those that this account has, and then the system's."""
    return ledger_store.visible_installs(os.path.expanduser("~"))


def is_named(settings: Json) -> bool:
    """Say whether the user has chosen the scope."""
    return bool(settings.get("cudafit_scope"))


def of_user(prefix: str = "") -> Json:
    """Return the settings of the user scope, at a prefix."""
    is_usual = prefix in ("", os.path.expanduser(USER_PREFIX))
    return {"cudafit_scope": "user", **({} if is_usual else {"cudafit_prefix": prefix})}


def as_options(scope: Json) -> str:
    """Write those settings as they are typed."""
    prefix = ["-e", f"cudafit_prefix={scope['cudafit_prefix']}"] if "cudafit_prefix" in scope else []
    return shlex.join(["--scope", "user", *prefix])


def own_prefix(settings: Json) -> str:
    """Name the prefix of the account's own stacks, unless it has none or the settings name a place."""
    if settings.get("cudafit_prefix"):
        return ""
    return next((install.prefix for install in installs() if install.scope == "user"), "")


def for_reading(settings: Json) -> Json:
    """Return the settings to add for the account's own install, unless it can also change one of the system's."""
    prefix = "" if is_named(settings) else own_prefix(settings)
    if not prefix or (any(install.scope == "system" for install in installs()) and not reader.is_denied_sudo()):
        return {}
    return of_user(prefix)


def offer(settings: Json, scope: Json, refusal: Fault, options: argparse.Namespace) -> Json:
    """Return the settings in the user scope if the answer at the terminal is yes. --yes is no answer to this."""
    variables.parse({**settings, **scope})
    if sys.stdin.isatty() and not options.yes:
        consent.tell([f"{refusal.evidence} {refusal.fix}"], options)
        if consent.is_granted("Take the user scope?"):
            return {**settings, **scope}
        refusal = Fault(refusal.cause, "You did not answer yes, so nothing was changed.", "To take it after all:")
    command = f"cudafit {shlex.join(options.typed)} {as_options(scope)}"
    raise Fault(refusal.cause, refusal.evidence, refusal.fix, command)


def for_install(settings: Json, options: argparse.Namespace) -> Json:
    """Offer the user scope to an account that has no sudo."""
    if is_named(settings) or not reader.is_denied_sudo():
        return settings
    prefix = own_prefix(settings)
    place = settings.get("cudafit_prefix") or prefix or USER_PREFIX
    fix = f"The user scope needs none: it installs under {place}, and uses the driver that is there."
    refusal = Fault(Cause.NO_SUDO, "Installing for the whole machine needs sudo, which you do not have.", fix)
    return offer(settings, of_user(prefix), refusal, options)
