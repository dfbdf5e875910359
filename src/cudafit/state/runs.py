"""Opening and closing the ledger around a run."""

import os
from typing import Dict, List, Optional

from ..model.findings import Fault
from ..model.host import Package
from ..model.ledger import Claim, Ledger
from ..model.words import Cause
from ..packages import managers
from ..system import files, paths, trust
from . import backups, fetcher, lease, ledger_store, snapshots
from .lease import RunId


def begin(intent: Ledger, path: str = paths.LEDGER) -> None:
    """Store a plan's intent with what is at each of its files now, then make the directories that they need."""
    places = [*intent.trees, *intent.files, *intent.edits]
    missing = sorted({parent for place in places for parent in files.missing_parents(place)})
    ledger = intent._replace(
        files={name: before or snapshots.take(name) for name, before in intent.files.items()},
        edits={name: before or snapshots.take(os.path.realpath(name)) for name, before in intent.edits.items()},
        directories=sorted({*intent.directories, *missing}),
    )
    os.makedirs(os.path.dirname(path), exist_ok=True)
    ledger_store.store(path, ledger)
    backups.keep(ledger, paths.State(os.path.dirname(path)))
    for directory in missing:
        os.makedirs(directory, exist_ok=True)


def reconciled(ledger: Ledger, before: Optional[List[str]], now: Dict[str, Package]) -> Ledger:
    """Make the claimed packages those that really came.

    A claim that never arrived is dropped, so that an admin's later install of it is not taken for ours. A dependency
    that apt chose beyond the simulation is added.
    """
    present = managers.present(now)
    claims = {name: claim for name, claim in ledger.packages.items() if name in (now if claim.purge else present)}
    for name in set(present) - set(now if before is None else before) - set(claims):
        if now[name].automatic:
            claims[name] = Claim(root=False, purge=True)
    return ledger._replace(packages=claims)


def joined(current: Ledger, intent: Ledger) -> Ledger:
    """Add to a node's intent what another node has recorded in their shared prefix since the plan was made."""
    theirs = {stack.name: stack for stack in current.stacks}
    for stack in intent.stacks:
        if not theirs.pop(stack.name, stack).is_fitted_like(stack):
            evidence = f"Another node has just fitted {stack.name} in another way, as for other GPUs."
            raise Fault(Cause.HOST_BUSY, evidence, "Run again: this node then starts from that choice.")
    return intent._replace(
        stacks=[*intent.stacks, *theirs.values()],
        profile=current.profile or intent.profile,
        trees=sorted({*current.trees, *intent.trees}),
        directories=sorted({*current.directories, *intent.directories}),
        files={**intent.files, **current.files},
        written={**intent.written, **current.written},
    )


def open_shared(state: paths.State, based_on: str, intent: Optional[Ledger]) -> None:
    """Store the intent in a shared prefix. That has no lease, since its nodes must all be let in, and take turns."""
    if intent:
        current = ledger_store.load(state.ledger)
        begin(intent if files.digest(current) == based_on else joined(current, intent), state.ledger)


def open_run(run: RunId, dead: Optional[RunId], based_on: Optional[str], intent: Optional[Ledger]) -> None:
    """Take the lease and store the intent, unless the ledger is no longer the one that the plan was made from."""
    lease.take(run, dead, sorted(managers.installed()))
    ledger = ledger_store.load()
    if based_on not in (None, files.digest(ledger)):
        raise Fault(Cause.HOST_BUSY, "Another cudafit run changed this host after the plan was made.", "Run again.")
    if ledger.unfinished:
        for directory in {paths.STATE, *map(os.path.dirname, ledger.files), *ledger.trees}:
            if not trust.exposure(directory):
                files.sweep(directory)
    if intent:
        begin(intent)


def close_run(run: RunId, finished: bool = True) -> None:
    """Reconcile the ledger with what happened, and give up the lease. A reboot has ended the lease by itself."""
    ours = lease.held_by(run)
    if not ours and lease.holder():
        return
    fetcher.stop()
    ledger = ledger_store.load()
    closed = reconciled(ledger, ours.packages if ours else None, managers.native().known_packages())
    if finished:
        closed = closed._replace(unfinished=None)
    if finished and ledger.prefix and not trust.exposure(paths.fetched(ledger.prefix)):
        files.remove(paths.fetched(ledger.prefix))
    files.remove(paths.DOWNLOADS)
    if closed != ledger and os.path.exists(paths.LEDGER):
        try:
            ledger_store.store(paths.LEDGER, closed)
        except OSError:
            if finished:  # else the step's own failure is the news, as on a full disk
                raise
    files.remove_empty([paths.STATE])
    files.remove(paths.LEASE)
