"""The part of a removal that is no package: files, trees, hooks and login lines, and then the ledger's own entry."""

import functools
import os
from typing import Callable

from ..model.ledger import Ledger
from ..model.plan import Removal
from ..stack import profile
from ..state import ledger_store, snapshots
from ..system import files, paths, process, trust
from . import aside, cuda_link, links, rescue


def _in_place(path: str, work: Callable[[str], None]) -> None:
    with trust.beside(path) as name:
        if name:
            work(name)


def restore_files(going: Removal, state: paths.State) -> None:
    """Put back what was there before each file. Only what the ledger lists can go, whatever the arguments say."""
    ledger = ledger_store.load(state.ledger)
    _undo_as_owners(going, ledger)
    for path, before in ledger.files.items():
        if before and path in going.files:
            _in_place(path, functools.partial(snapshots.restore, before=before))


def _undo_as_owners(going: Removal, ledger: Ledger) -> None:
    for record in going.logins:
        login = record.login
        if login and process.exists(login.user):
            arguments = (login.path, record.path, login.created, login.directories)
            process.as_user(login.user, functools.partial(profile.remove_line, *arguments))
    for hook in going.hooks:
        if process.exists(hook.owner):
            links.remove_hook(hook)
    for move in reversed(going.aside):
        if move in ledger.aside and process.exists(move.owner):
            aside.put_back(move)


def forgotten(ledger: Ledger, going: Removal) -> Ledger:
    """Return a ledger as it is after a removal."""
    packages = {*going.purge, *going.remove, *going.left, *going.keys}
    places = tuple(path + "/" for path in [*going.files, *going.trees])
    return ledger.without(going.records)._replace(
        retired=[],
        stacks=[stack for stack in ledger.stacks if stack.name not in going.stacks],
        packages={name: claim for name, claim in ledger.packages.items() if name not in packages},
        files={path: before for path, before in ledger.files.items() if path not in going.files},
        edits={path: before for path, before in ledger.edits.items() if path not in going.edits},
        trees=[tree for tree in ledger.trees if tree not in going.trees],
        aside=[move for move in ledger.aside if move not in going.aside],
        written={path: known for path, known in ledger.written.items() if not (path + "/").startswith(places)},
    )


def undo(going: Removal, state: paths.State) -> None:
    """Carry a removal out. Each part may be repeated, and the ledger forgets only at the end."""
    before = ledger_store.load(state.ledger)
    restore_files(going, state)
    for stack in before.stacks:
        if stack.name in going.stacks and stack.home in going.trees:
            rescue.before_removal(before.root, stack, going.lists_added_packages)
    trees = set(going.trees)
    if going.stacks:
        trees.add(paths.cache(before.root))  # or its links would keep that stack's files on the disk
    for tree in trees & set(before.trees):
        _in_place(tree, files.remove)
    ledger = forgotten(before, going)
    if going.cuda_link and ledger.cuda_link:
        cuda_link.give_back(ledger.cuda_link, going.cuda_link, finished=not ledger.stacks)
    if ledger.stacks or ledger.aside or ledger.health or ledger.settings:
        ledger_store.store(state.ledger, ledger)
        return
    _remove_empty(ledger)
    if ledger.package_records() or ledger.files:
        ledger_store.store(state.ledger, ledger._replace(cuda_link=None))
        files.remove(state.proof)
        files.remove(state.last_proofs)
    else:
        ledger_store.discard(state)
        _remove_empty(ledger)  # a user's ledger lay in one of them


def _remove_empty(ledger: Ledger) -> None:
    for directory in sorted(filter(os.path.isdir, ledger.directories), reverse=True):
        _in_place(directory, lambda name: files.remove_empty([name]))
