"""The part of a removal that is no package: files, trees, hooks and login lines, and then the ledger's own entry."""

import functools
import pwd

from .. import files, paths, process, profile
from .. import ledger as ledgers
from ..findings import Json
from . import aside, cuda_link, links


def _exists(user: str) -> bool:
    try:
        pwd.getpwnam(user)
    except KeyError:
        return False
    return True


def undo(work: Json, state: paths.State) -> None:
    """Each part may be repeated, and the ledger forgets only at the end, so an interrupted removal can be run again."""
    ledger = ledgers.load(state.ledger)
    for record in work["logins"]:
        login = record["login"]
        if _exists(login["user"]):
            process.as_user(
                login["user"],
                functools.partial(
                    profile.remove_line, login["path"], record["path"], login["created"], login.get("directories", [])
                ),
            )
    for hook in work["hooks"]:
        if _exists(hook["owner"]):
            links.remove_hook(hook)
    # Only what the ledger lists can go, whatever the arguments say.
    for path in set(work["files"]) & set(ledger["files"]):
        ledgers.restore(path, ledger["files"].pop(path))
    for move in reversed([move for move in work["aside"] if move in ledger["aside"]]):
        if _exists(move["owner"]):
            aside.put_back(move)
        ledger["aside"].remove(move)
    for tree in set(work["trees"]) & set(ledger["trees"]):
        files.remove(tree)
        ledger["trees"].remove(tree)
    if work["stacks"] and paths.cache(ledger["prefix"]) in ledger["trees"]:
        files.remove(paths.cache(ledger["prefix"]))  # or its links would keep their files on the disk
    ledger["stacks"] = [stack for stack in ledger["stacks"] if stack["name"] not in work["stacks"]]
    if work["cuda_link"]:
        cuda_link.give_back(ledger["cuda_link"], work["cuda_link"], finished=not ledger["stacks"])
    ledger["edits"] = {path: before for path, before in ledger["edits"].items() if path not in work.get("edits", [])}
    ledger.update(dict.fromkeys(work["records"]), retired=[])
    ledger["packages"] = {
        name: claim
        for name, claim in ledger["packages"].items()
        if name not in [*work["purge"], *work["remove"], *work["left"], *work.get("keys", [])]
    }
    if ledger["stacks"] or ledger["aside"]:
        files.write_json(state.ledger, ledger)
        return
    files.remove_empty(ledger["directories"])
    if ledger["driver"] or ledger["containers"] or ledger["fabric"]:
        files.write_json(state.ledger, {**ledger, "cuda_link": None})
        files.remove(state.proof)
    else:
        files.remove(state.directory)
        files.remove_empty(ledger["directories"])  # a user's ledger lay in one of them
