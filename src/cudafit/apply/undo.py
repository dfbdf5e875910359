"""The part of a removal that is no package: files, trees, hooks and login lines, and then the ledger's own entry."""

import functools
import os
from typing import Callable

from ..model.codec import Json
from ..stack import profile
from ..state import ledger_store
from ..system import files, paths, process, trust
from . import aside, cuda_link, links, rescue


def _in_place(path: str, work: Callable[[str], None]) -> None:
    with trust.beside(path) as name:
        if name:
            work(name)


def restore_files(work: Json, state: paths.State) -> None:
    """Only what the ledger lists can go, whatever the arguments say."""
    ledger = ledger_store.load(state.ledger)
    _undo_as_owners(work, ledger)
    for path in set(work["files"]) & set(ledger["files"]):
        _in_place(path, functools.partial(ledger_store.restore, before=ledger["files"][path]))


def _undo_as_owners(work: Json, ledger: Json) -> None:
    for record in work["logins"]:
        login = record["login"]
        if process.exists(login["user"]):
            arguments = (login["path"], record["path"], login["created"], login.get("directories", []))
            process.as_user(login["user"], functools.partial(profile.remove_line, *arguments))
    for hook in work["hooks"]:
        if process.exists(hook["owner"]):
            links.remove_hook(hook)
    for move in reversed(work["aside"]):
        if move in ledger["aside"] and process.exists(move["owner"]):
            aside.put_back(move)


def _forgotten(ledger: Json, work: Json) -> Json:
    packages = [*work["purge"], *work["remove"], *work["left"], *work.get("keys", [])]
    gone = {"files": work["files"], "edits": work.get("edits", []), "packages": packages}
    rest = {name: {key: value for key, value in ledger[name].items() if key not in gone[name]} for name in gone}
    places = tuple(path + "/" for path in [*work["files"], *work["trees"]])
    return {
        **ledger,
        **rest,
        **{name: ledger_store.empty()[name] for name in [*work["records"], "retired"]},
        **{name: [item for item in ledger[name] if item not in work[name]] for name in ("trees", "aside")},
        "stacks": [stack for stack in ledger["stacks"] if stack["name"] not in work["stacks"]],
        "written": {path: known for path, known in ledger["written"].items() if not (path + "/").startswith(places)},
    }


def undo(work: Json, state: paths.State) -> None:
    """Each part may be repeated, and the ledger forgets only at the end, so an interrupted removal can be run again."""
    before = ledger_store.load(state.ledger)
    restore_files(work, state)
    for stack in before["stacks"]:
        if stack["name"] in work["stacks"] and stack["home"] in work["trees"]:
            rescue.before_removal(before["prefix"], stack, work.get("lists_added_packages", True))
    # The cache goes with any stack, or its links would keep that one's files on the disk.
    for tree in {*work["trees"], *[paths.cache(before["prefix"])] * bool(work["stacks"])} & set(before["trees"]):
        _in_place(tree, files.remove)
    ledger = _forgotten(before, work)
    if work["cuda_link"]:
        cuda_link.give_back(ledger["cuda_link"], work["cuda_link"], finished=not ledger["stacks"])
    if any(ledger[name] for name in ("stacks", "aside", "health", "settings")):
        ledger_store.store(state.ledger, ledger)
        return
    _remove_empty(ledger)
    if any(ledger[name] for name in ("driver", "containers", "fabric", "files")):
        ledger_store.store(state.ledger, {**ledger, "cuda_link": None})
        files.remove(state.proof)
    else:
        ledger_store.discard(state)
        _remove_empty(ledger)  # a user's ledger lay in one of them


def _remove_empty(ledger: Json) -> None:
    for directory in sorted(filter(os.path.isdir, ledger["directories"]), reverse=True):
        _in_place(directory, lambda name: files.remove_empty([name]))
