"""Reading and writing the ledger's file."""

import contextlib
import glob
import shlex
from typing import List, NamedTuple

from ..model import codec
from ..model.findings import FORMAT, Fault
from ..model.ledger import Ledger, empty_ledger
from ..model.request import Request
from ..model.stack import Stack
from ..model.words import Cause
from ..system import files, paths, trust
from ..system.reader import disk
from . import allowed_paths, own_prefixes, snapshots

_SPARE = ".spare"


def _malformed_field(ledger: Ledger) -> str:
    """Name a field whose values have the right types and yet make no sense."""
    environments = [stack.environment for stack in ledger.stacks if stack.environment.ours]
    faults = {
        "format": ledger.format != FORMAT,
        "stacks": not all(environment.python.version and environment.requirements for environment in environments),
        "files": not all(map(snapshots.is_whole, ledger.files.values())),
        "edits": not all(map(snapshots.is_whole, ledger.edits.values())),
    }
    return next((name for name, is_malformed in faults.items() if is_malformed), "")


def damage(document: object) -> str:
    """Say what is wrong with a stored ledger, or nothing."""
    if not isinstance(document, dict):
        return "it is not a JSON object"
    try:
        ledger = codec.load(Ledger, document)
        field = _malformed_field(ledger)
    except codec.Malformed as error:
        field = error.place[0]
    if field:
        return f"its field {field} is missing or malformed"
    for path in allowed_paths.strange_places(ledger):
        return f"it names {path!r}, which is not as cudafit records it"
    return ""


def load(path: str = paths.LEDGER) -> Ledger:
    """Read a ledger, or raise where it cannot be trusted. A host that has none gets an empty one."""
    if not disk.lexists(path):
        return empty_ledger()
    document = files.read_json(path)
    if isinstance(document, dict) and isinstance(document.get("format"), int) and document["format"] > FORMAT:
        evidence = f"{path} has format {document['format']}, and this cudafit reads format {FORMAT}."
        raise Fault(Cause.LEDGER_UNREADABLE, evidence, "Use the newer cudafit that wrote it.")
    problem = damage(document)
    if problem:
        has_spare = not damage(files.read_json(path + _SPARE))
        raise Fault(
            Cause.LEDGER_UNREADABLE,
            f"{path} is damaged ({problem}), so cudafit cannot tell what is its own.",
            ("Its spare copy is sound." if has_spare else "Restore it from a backup.")
            + " If you move it aside instead, all that is installed counts as yours and stays.",
            f"cp {shlex.quote(path + _SPARE)} {shlex.quote(path)}" if has_spare else None,
        )
    exposure = trust.exposure(path) if path == paths.LEDGER else ""
    if exposure:
        fix = "Check that it lists only what cudafit installed, and let root alone write it."
        raise Fault(Cause.LEDGER_UNREADABLE, f"{path} cannot be trusted: {exposure}.", fix)
    return codec.load(Ledger, document)


def store(path: str, ledger: Ledger) -> None:
    """Write a ledger and its spare copy."""
    for place in (path, path + _SPARE):
        files.write_json(place, ledger)


def discard(state: paths.State) -> None:
    """Remove a ledger, with all else of cudafit's in its directory. Saved copies of edited files stay."""
    files.sweep(state.directory)
    for pattern in ("proof*.json", "settled.json", "downloads", "drained", "ledger.json" + _SPARE, "ledger.json"):
        for path in disk.glob(f"{glob.escape(state.directory)}/{pattern}"):
            files.remove(path)
    files.remove_empty([state.directory])


class Install(NamedTuple):
    """What cudafit has installed in one scope and prefix."""

    scope: str
    prefix: str
    stacks: List[Stack]

    @property
    def state(self) -> paths.State:
        return paths.state(Request(scope=self.scope, prefix=self.prefix))


def visible_installs(home: str, prefix: str = "") -> List[Install]:
    """List those that have a stack: in a named prefix, the account's own, and the system's. A damaged one has none."""
    own = [prefix.replace("~/", home + "/", 1)] if prefix else []
    places = [Install("user", one, []) for one in dict.fromkeys([*own, *own_prefixes.of(home)])]
    installs = []
    for place in [*places, Install("system", "", [])]:
        with contextlib.suppress(Fault):
            ledger = load(place.state.ledger)
            installs.append(Install(place.scope, place.prefix or ledger.root, ledger.stacks))
    return [install for install in installs if install.stacks]


def visible_stacks(prefix: str, home: str) -> List[Stack]:
    """List the stacks of all those."""
    return [stack for install in visible_installs(home, prefix) for stack in install.stacks]
