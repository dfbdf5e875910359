"""The environment that a command is to change, if this account may change it."""

import os
import pwd
from typing import NamedTuple, Optional

from ..advice import examined
from ..model.findings import Fault
from ..model.request import Request
from ..model.stack import Stack
from ..model.words import Cause
from ..state import ledger_store
from ..survey import accounts, environments


class Target(NamedTuple):
    python: str
    site: str  # of its framework, or else its first
    stack: Optional[Stack]  # where cudafit has made it, and so changes it only as a whole


def find(python: str, framework: Optional[str] = None) -> Target:
    """Find an interpreter's packages. Raises for a user's environment that is not this account's to change."""
    account = accounts.survey(pwd.getpwuid(os.geteuid()).pw_name)
    named = os.path.abspath(os.path.expanduser(python))
    path, environment = environments.find(named, account, framework, to_examine=True)
    sites = [environment.site] if environment else environments.sites(path, account)
    if not sites:
        raise Fault(Cause.BAD_REQUEST, f"{path} has no packages.", "Name an environment's python with --python.")
    stacks = ledger_store.visible_stacks(Request().prefix, account.home)
    stack = next((one for one in stacks if one.environment.ours and one.environment.site == sites[0]), None)
    obstacle = "" if stack else examined.why_not_mendable(sites[0])
    if obstacle:
        raise Fault(Cause.BAD_REQUEST, obstacle, "Run it as its owner, or name an environment of yours with --python.")
    return Target(path, sites[0], stack)
