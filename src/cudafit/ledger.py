"""The record of what cudafit changed on a host, written before each change. docs/uninstall.md gives the format."""

import base64
import contextlib
import os
import stat
from typing import Dict, List, Optional

from . import files, lease, paths
from .findings import FORMAT, Fault, Json
from .request import DEFAULT_FRAMEWORK, USER_PREFIX, Request
from .survey import installed
from .survey.packages import Package


def _later_fields() -> Json:
    """Those that a ledger of an earlier release lacks."""
    return {"containers": None, "fabric": None, "health": None, "edits": {}}


def empty() -> Json:
    return {
        "format": FORMAT,
        "prefix": None,
        "stacks": [],
        "driver": None,
        "repository": None,
        "local_repo": None,
        "profile": None,
        "cuda_link": None,
        "retired": [],
        "aside": [],
        "packages": {},
        "files": {},
        "trees": [],
        "directories": [],
        **_later_fields(),
    }


def load(path: str = paths.LEDGER) -> Json:
    if not os.path.lexists(path):
        return empty()
    ledger = files.read_json(path)
    ledger = {**_later_fields(), **ledger} if isinstance(ledger, dict) else ledger
    if isinstance(ledger, dict) and isinstance(ledger.get("format"), int) and ledger["format"] > FORMAT:
        raise Fault(
            "ledger-unreadable",
            f"{path} has format {ledger['format']}, and this cudafit reads format {FORMAT}.",
            "Use the newer cudafit that wrote it.",
        )
    if not isinstance(ledger, dict) or not all(
        name in ledger and (value is None or isinstance(ledger[name], type(value))) for name, value in empty().items()
    ):
        raise Fault(
            "ledger-unreadable",
            f"{path} is damaged, so cudafit cannot tell what is its own.",
            "Restore it from a backup. If you move it aside, all that is installed counts as yours and stays.",
        )
    return ledger


def visible_stacks(prefix: str, home: str) -> List[Json]:
    """Those of a user's prefix, of the user's home and of the system. A damaged ledger has none."""
    own = [prefix.replace("~/", home + "/", 1), home + USER_PREFIX[1:]]
    places = [paths.state(Request(scope="user", prefix=one)).ledger for one in own] + [paths.LEDGER]
    found = []
    for path in sorted(set(places), key=places.index):
        with contextlib.suppress(Fault):
            found += load(path)["stacks"]
    return found


def entry_of(stack: Json) -> object:
    """The item of cudafit_frameworks that means exactly this stack."""
    return stack.get("requirement", stack["framework"]) if stack["environment"]["ours"] else {"python": stack["python"]}


def frameworks(request: Request, ledger: Json) -> List[object]:
    """The frameworks of this run: those named, else those that the host has, else the default."""
    held = [entry_of(stack) for stack in ledger["stacks"]]
    return list(request.frameworks) or held or [DEFAULT_FRAMEWORK]


def _snapshot(path: str) -> Json:
    if os.path.islink(path):
        return {"kind": "link", "target": os.readlink(path)}
    if not os.path.exists(path):
        return {"kind": "absent"}
    with open(path, "rb") as file:
        content = base64.b64encode(file.read()).decode()
    return {"kind": "file", "base64": content, "mode": stat.S_IMODE(os.stat(path).st_mode)}


def restore(path: str, before: Json) -> None:
    """Put back what `begin` found at a path."""
    if before["kind"] == "absent":
        files.remove(path)
    elif before["kind"] == "link":
        files.link(path, before["target"])
    else:
        files.write(path, base64.b64decode(before["base64"]), before["mode"])


def begin(intent: Json, path: str = paths.LEDGER) -> None:
    """Store a plan's intent with what is at each of its files now, then make the directories that they need."""
    missing = sorted(
        {
            parent
            for item in [*intent["trees"], *intent["files"], *intent["edits"]]
            for parent in files.missing_parents(item)
        }
    )
    ledger = {
        **intent,
        "files": {name: before or _snapshot(name) for name, before in intent["files"].items()},
        "edits": {name: before or _snapshot(os.path.realpath(name)) for name, before in intent["edits"].items()},
        "directories": sorted(set(intent["directories"] + missing)),
    }
    os.makedirs(os.path.dirname(path), exist_ok=True)
    files.write_json(path, ledger)
    for directory in missing:
        os.makedirs(directory, exist_ok=True)


def reconciled(ledger: Json, before: Optional[List[str]], now: Dict[str, Package]) -> Json:
    """Make the claimed packages those that really came.

    A claim that never arrived is dropped, so that an admin's later install of it is not taken for ours. A dependency
    that apt chose beyond the simulation is added.
    """
    claims = {name: claim for name, claim in ledger["packages"].items() if name in now}
    for name in set(now) - set(now if before is None else before) - set(claims):
        if now[name].automatic:
            claims[name] = {"root": False, "purge": True}
    return {**ledger, "packages": claims}


def joined(current: Json, intent: Json) -> Json:
    """A node's intent, with what another node has recorded in their shared prefix since the plan was made."""
    theirs = {stack["name"]: stack for stack in current["stacks"]}
    for stack in intent["stacks"]:
        if {**theirs.pop(stack["name"], stack), "asked": []} != {**stack, "asked": []}:
            evidence = f"Another node has just fitted {stack['name']} in another way, as for other GPUs."
            raise Fault("host-busy", evidence, "Run again: this node then starts from that choice.")
    lists = {name: sorted({*current[name], *intent[name]}) for name in ("trees", "directories")}
    profile = current["profile"] or intent["profile"]
    stacks = intent["stacks"] + list(theirs.values())
    return {**intent, **lists, "stacks": stacks, "profile": profile, "files": {**intent["files"], **current["files"]}}


def open_shared(state: paths.State, based_on: str, intent: Optional[Json]) -> None:
    """A shared prefix has no lease, since its nodes must all be let in. They take turns at each step instead."""
    if intent:
        current = load(state.ledger)
        begin(intent if files.digest(current) == based_on else joined(current, intent), state.ledger)


def open_run(run: Json, dead: Optional[Json], based_on: str, intent: Optional[Json]) -> None:
    """Take the lease and store the intent, unless the ledger is no longer the one that the plan was made from."""
    lease.take(run, dead, sorted(installed.present()))
    if files.digest(load()) != based_on:
        raise Fault("host-busy", "Another cudafit run changed this host after the plan was made.", "Run again.")
    if intent:
        begin(intent)


def close_run(run: Json) -> None:
    """Reconcile the ledger with what happened, and give up the lease. A reboot has ended the lease by itself."""
    ours = lease.held_by(run)
    if not ours and lease.holder():
        return
    ledger = load()
    settled = reconciled(ledger, ours["packages"] if ours else None, installed.present())
    if settled != ledger and os.path.exists(paths.LEDGER):
        files.write_json(paths.LEDGER, settled)
    files.remove(paths.DOWNLOADS)
    files.remove(paths.LEASE)
