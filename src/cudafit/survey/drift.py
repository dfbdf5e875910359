"""Which of the things in the ledger are on the disk as recorded."""

import os
from typing import Dict, List, Optional, Sequence

from .. import files, paths, process, profile
from ..findings import Json
from ..stack import home
from . import whole
from .accounts import Account


def login_file(account: Account) -> Optional[Json]:
    if not account.home:
        return None

    def look() -> Json:
        path = profile.login_file(account.home, account.shell)
        found: Json = {"path": path, "user": account.name, "created": not os.path.exists(path)}
        return {**found, "directories": files.missing_parents(path)} if files.missing_parents(path) else found

    found: Json = process.as_user(account.name, look)
    return found


def finished(ledger: Json) -> Dict[str, Sequence[str]]:
    records = [stack["environment"] for stack in ledger["stacks"] if stack["environment"]["ours"]]
    return {record["path"]: whole.finished(record) for record in records if os.path.isdir(record["path"])}


def intact(ledger: Json) -> List[str]:
    """The paths of the whole ones among the libraries, environments, stack homes, hooks and login files."""
    state = {}
    for stack in ledger["stacks"]:
        for record in stack["toolkit"]["wheels"] + stack["cudnn"]["wheels"]:
            directory = paths.wheel(ledger["prefix"], record)
            state[directory] = whole.wheel(directory)
        for record in stack["toolkit"].get("conda", []) + stack["cudnn"].get("conda", []):
            state[paths.conda(ledger["prefix"], record)] = whole.conda(paths.conda(ledger["prefix"], record))
        state[stack["home"]] = home.is_current(ledger["prefix"], stack)
        state[stack["environment"]["path"]] = whole.environment(stack)
        if stack["hook"]:
            state[stack["hook"]["path"]] = home.hook_is_current(stack)
    record = ledger["profile"]
    if record and record["login"]:
        login = record["login"]
        state[login["path"]] = process.as_user(login["user"], lambda: profile.has_line(login["path"], record["path"]))
    return [path for path, is_whole in state.items() if is_whole]
