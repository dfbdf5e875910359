"""Which of the things in the ledger are on the disk as recorded."""

import os
from typing import Dict, List, Optional, Sequence

from .. import files, paths, process, profile
from ..apply import conda, environment, links, wheels
from ..findings import Json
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
    return {record["path"]: environment.finished(record) for record in records if os.path.isdir(record["path"])}


def intact(ledger: Json) -> List[str]:
    """The paths of the whole ones among the libraries, environments, stack homes, hooks and login files."""
    whole = {}
    for stack in ledger["stacks"]:
        for record in stack["toolkit"]["wheels"] + stack["cudnn"]["wheels"]:
            directory = paths.wheel(ledger["prefix"], record)
            whole[directory] = wheels.is_whole(directory)
        for record in stack["toolkit"].get("conda", []) + stack["cudnn"].get("conda", []):
            whole[paths.conda(ledger["prefix"], record)] = conda.is_whole(paths.conda(ledger["prefix"], record))
        whole[stack["home"]] = links.is_current(ledger["prefix"], stack)
        whole[stack["environment"]["path"]] = environment.is_whole(stack)
        if stack["hook"]:
            whole[stack["hook"]["path"]] = links.hook_is_current(stack)
    record = ledger["profile"]
    if record and record["login"]:
        login = record["login"]
        whole[login["path"]] = process.as_user(login["user"], lambda: profile.has_line(login["path"], record["path"]))
    return [path for path, is_whole in whole.items() if is_whole]
