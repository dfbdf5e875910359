"""The record of what cudafit changed on a host, written before each change. docs/uninstall.md gives the format."""

import base64
import contextlib
import glob
import os
import shlex
import stat
from typing import Dict, List, Optional

from ..model.codec import Json
from ..model.findings import FORMAT, Fault
from ..model.host import Package
from ..model.request import DEFAULT_FRAMEWORK, USER_PREFIX, Request
from ..packages import installed
from ..packages.apt import database as apt_database
from ..system import files, paths, trust
from . import allowed_paths, backups, lease

_SPARE = ".spare"


def _later_fields() -> Json:
    """Those that a ledger of an earlier release lacks."""
    return {
        "containers": None,
        "fabric": None,
        "health": None,
        "edits": {},
        "settings": [],
        "written": {},
        "unfinished": None,
    }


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
    problem = allowed_paths.damage(ledger)
    if problem:
        spare = files.read_json(path + _SPARE)
        has_spare = not allowed_paths.damage({**_later_fields(), **spare} if isinstance(spare, dict) else None)
        raise Fault(
            "ledger-unreadable",
            f"{path} is damaged ({problem}), so cudafit cannot tell what is its own.",
            ("Its spare copy is sound." if has_spare else "Restore it from a backup.")
            + " If you move it aside instead, all that is installed counts as yours and stays.",
            f"cp {shlex.quote(path + _SPARE)} {shlex.quote(path)}" if has_spare else None,
        )
    exposure = trust.exposure(path) if path == paths.LEDGER else ""
    if exposure:
        fix = "Check that it lists only what cudafit installed, and let root alone write it."
        raise Fault("ledger-unreadable", f"{path} cannot be trusted: {exposure}.", fix)
    return dict(ledger)


def store(path: str, ledger: Json) -> None:
    for place in (path, path + _SPARE):
        files.write_json(place, ledger)


def discard(state: paths.State) -> None:
    """With all else of cudafit's in its directory. Saved copies of edited files stay."""
    files.sweep(state.directory)
    for pattern in ("proof*.json", "settled.json", "downloads", "drained", "ledger.json" + _SPARE, "ledger.json"):
        for path in glob.glob(f"{glob.escape(state.directory)}/{pattern}"):
            files.remove(path)
    files.remove_empty([state.directory])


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


def requested_frameworks(request: Request, ledger: Json) -> List[object]:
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
    status = os.stat(path)
    owner = [status.st_uid, status.st_gid]
    return {"kind": "file", "base64": content, "mode": stat.S_IMODE(status.st_mode), "owner": owner}


def restore(path: str, before: Json) -> None:
    """Put back what `begin` found at a path."""
    if before["kind"] == "absent":
        with contextlib.suppress(FileNotFoundError, IsADirectoryError):
            os.unlink(path)
    elif before["kind"] == "link":
        files.link(path, before["target"])
    else:
        files.write(path, base64.b64decode(before["base64"]), before["mode"])
        if "owner" in before and os.geteuid() == 0:
            os.chown(path, *before["owner"], follow_symlinks=False)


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
    store(path, ledger)
    backups.keep(ledger, paths.State(os.path.dirname(path)))
    for directory in missing:
        os.makedirs(directory, exist_ok=True)


def reconciled(ledger: Json, before: Optional[List[str]], now: Dict[str, Package]) -> Json:
    """Make the claimed packages those that really came.

    A claim that never arrived is dropped, so that an admin's later install of it is not taken for ours. A dependency
    that apt chose beyond the simulation is added.
    """
    present = apt_database.present(now)
    claims = {name: claim for name, claim in ledger["packages"].items() if name in (now if claim["purge"] else present)}
    for name in set(present) - set(now if before is None else before) - set(claims):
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
    known = {name: {**intent[name], **current[name]} for name in ("files", "written")}
    stacks = intent["stacks"] + list(theirs.values())
    return {**intent, **lists, "stacks": stacks, "profile": profile, **known}


def open_shared(state: paths.State, based_on: str, intent: Optional[Json]) -> None:
    """A shared prefix has no lease, since its nodes must all be let in. They take turns at each step instead."""
    if intent:
        current = load(state.ledger)
        begin(intent if files.digest(current) == based_on else joined(current, intent), state.ledger)


def open_run(run: Json, dead: Optional[Json], based_on: Optional[str], intent: Optional[Json]) -> None:
    """Take the lease and store the intent, unless the ledger is no longer the one that the plan was made from."""
    lease.take(run, dead, sorted(installed.present()))
    ledger = load()
    if based_on not in (None, files.digest(ledger)):
        raise Fault("host-busy", "Another cudafit run changed this host after the plan was made.", "Run again.")
    if ledger["unfinished"]:
        for directory in {paths.STATE, *map(os.path.dirname, ledger["files"]), *ledger["trees"]}:
            if not trust.exposure(directory):
                files.sweep(directory)
    if intent:
        begin(intent)


def close_run(run: Json, finished: bool = True) -> None:
    """Reconcile the ledger with what happened, and give up the lease. A reboot has ended the lease by itself."""
    ours = lease.held_by(run)
    if not ours and lease.holder():
        return
    ledger = load()
    settled = reconciled(ledger, ours["packages"] if ours else None, installed.known())
    settled["unfinished"] = None if finished else ledger["unfinished"]
    files.remove(paths.DOWNLOADS)
    if settled != ledger and os.path.exists(paths.LEDGER):
        with contextlib.suppress(*[] if finished else [OSError]):  # on a full disk the step's own failure is the news
            store(paths.LEDGER, settled)
    files.remove_empty([paths.STATE])
    files.remove(paths.LEASE)
