"""From the doctor's findings to what is safe to do about them. Both stages are pure functions.

The first needs no source: apt may be broken until it is done. The second installs what is then still missing.
"""

import base64
import hashlib
import os
from typing import Dict, List, NamedTuple, Sequence

from ..model.codec import Json
from ..model.findings import warning
from ..model.host import Host
from ..model.request import REPAIRING, Request
from ..packages import kernels
from ..planning.draft import Draft
from ..planning.index import Index
from ..state import ledger_store, resume
from ..steps import access, repository
from . import planner, removal, repair_edits

REPAIR = "repair"
_LIBRARY_CAUSES = (
    "library-impostor",
    "library-missing",
    "cudnn-version-mismatch",
    "libdevice-missing",
    "ptxas-missing",
)


class Place(NamedTuple):
    """What the survey knows of a file that a finding names."""

    owner: str  # of its directory
    aside: str  # a free name beside it
    content: bytes = b""  # of a source list or a keyring
    package: str = ""  # that owns it


def files_named(findings: Sequence[Json]) -> List[str]:
    named = [item.get("file") or (item.get("source") or item.get("key") or {}).get("file") for item in findings]
    return sorted({path for path in named if path})


def _step(component: str, what: str, reason: str) -> Json:
    sizes = {"download": 0, "disk": 0}
    return {"component": component, "source": None, "packages": [], "size": sizes, "reason": reason, "summary": what}


def _stack_of(python: str, ledger: Json) -> Json:
    return next((stack for stack in ledger["stacks"] if stack["python"] == python), {})


def _may_write(python: str, request: Request, ledger: Json) -> bool:
    return request.adopt or bool(_stack_of(python, ledger).get("hook"))


def _is_movable(item: Json, place: Place, request: Request, ledger: Json) -> bool:
    """Not a package's file, nor one of ours, which the second stage restores. In an environment, only with leave."""
    inside = item["file"].startswith(os.path.dirname(os.path.dirname(item["python"])) + "/") and not item[
        "python"
    ].startswith("/usr/")
    ours = any(item["file"].startswith(tree + "/") for tree in ledger["trees"])
    return not place.package and not ours and (not inside or _may_write(item["python"], request, ledger))


def _moves(findings: Sequence[Json], places: Dict[str, Place], request: Request, ledger: Json) -> List[Json]:
    moves = []
    for path, place in sorted(places.items()):
        about = [item for item in findings if files_named([item]) == [path]]
        sources, keys = ([item[kind] for item in about if kind in item] for kind in ("source", "key"))
        if ledger["unfinished"] and path in ledger["files"]:
            continue  # the second stage finishes writing it
        if sources:
            content = repair_edits.source_list(path, place.content, sources)
        elif keys:
            content = repair_edits.keyring(path, place.content, [key["fingerprint"] for key in keys])
        elif all(_is_movable(item, place, request, ledger) for item in about):
            content = b""
        else:
            continue
        move = {"path": path, "aside": place.aside, "owner": place.owner, "reason": about[0]["evidence"]}
        edited = base64.b64encode(content).decode() if content else None
        moves.append({**move, "base64": edited, "was": hashlib.sha256(place.content).hexdigest()})
    return moves


def interpreters_missing_libraries(findings: Sequence[Json]) -> List[str]:
    """The interpreters whose framework lacks libraries that fit."""
    faults = [item for item in findings if item["severity"] == "error" and item["cause"] in _LIBRARY_CAUSES]
    return sorted({item["python"] for item in faults if item["stack"]})


def unadopted(findings: Sequence[Json], request: Request, ledger: Json) -> List[Json]:
    fix = "Run the repair again with cudafit_adopt: true, which adds a small hook to it."
    pythons = [python for python in interpreters_missing_libraries(findings) if not _may_write(python, request, ledger)]
    return [
        warning("environment-not-adopted", f"{python} needs libraries that fit, and is not cudafit's to change.", fix)
        for python in pythons
    ]


def first_stage(
    findings: Sequence[Json], places: Dict[str, Place], request: Request, host: Host, ledger: Json, matrix: Json
) -> Json:
    """It also announces the second stage, whose packages only a working apt can tell."""
    by_cause = {item["cause"]: item["evidence"] for item in reversed(findings)}
    moves = _moves(findings, places, request, ledger)
    steps = [
        _step(
            "aside",
            f"{move['path']} moves to {move['aside']}" + ", and an edited copy takes its place" * bool(move["base64"]),
            move["reason"],
        )
        for move in moves
    ]
    repo = matrix["systems"][host.system].get("repo")
    work = {
        "moves": moves,
        "ldconfig": removal.moves_library(moves),
        "dpkg": "dpkg-interrupted" in by_cause,
        "keyring": any(
            item["cause"] == "apt-key-invalid" and f"/{repo}/" in item.get("source", {}).get("url", "")
            for item in findings
        ),
        "kernel": host.kernel if "module-build-failed" in by_cause and "dkms" in host.packages else "",
    }
    # Once a file is moved aside, the doctor no longer finds what was still to be done about it.
    work.update({name: True for name in ("ldconfig", "keyring") if resume.was_interrupted(ledger, f"{REPAIR} {name}")})
    by_cause.setdefault("apt-key-invalid", resume.REASON)
    later = {
        "dpkg": ("dpkg-interrupted", "dpkg --configure -a"),
        "keyring": ("apt-key-invalid", "cuda-keyring, with its source list and cudafit's pins"),
        "kernel": ("module-build-failed", f"the headers of {host.kernel}, and a DKMS build for it"),
    }
    steps += [_step(name, what, by_cause[cause]) for name, (cause, what) in later.items() if work[name]]
    for python in (
        python for python in interpreters_missing_libraries(findings) if _may_write(python, request, ledger)
    ):
        why = next(item["evidence"] for item in findings if item.get("python") == python)
        steps.append(_step("libraries", f"a CUDA and a cuDNN that fit, for {python}, if it still lacks them", why))
    begun = [REPAIR, *(f"{REPAIR} {name}" for name in ("ldconfig", "keyring") if work[name])]
    earlier = [move for move in ledger["aside"] if all(move["aside"] != other["aside"] for other in moves)]
    intent = {**ledger, "aside": earlier + moves, "unfinished": resume.begun(ledger, ledger, host, begun)}
    return {"steps": steps, "work": work, "ledger": intent if moves else None}


def second_request(findings: Sequence[Json], request: Request, ledger: Json) -> Request:
    """Stacks keep their choices, and a new one takes wheels, which touch nothing that others use."""
    stacks = {
        python: _stack_of(python, ledger)
        for python in interpreters_missing_libraries(findings)
        if _may_write(python, request, ledger)
    }
    frameworks = [ledger_store.entry_of(stack) if stack else {"python": python} for python, stack in stacks.items()]
    growth = all(stack["memory_growth"] for stack in ledger["stacks"]) and request.memory_growth
    kept = {"prefix": ledger["prefix"] or request.prefix, "memory_growth": growth, "packages": (), "prune": False}
    kept["jupyter"] = any(stack.get("kernel") for stack in stacks.values())
    return request._replace(frameworks=frameworks, source=REPAIRING, driver="skip", profile="none", **kept)  # type: ignore[arg-type]


def second_stage(
    request: Request, host: Host, ledger: Json, matrix: Json, index: Index, keyring: bool, kernel: str
) -> Json:
    draft = Draft(request, host, ledger, matrix, index)
    headers: List[str] = []
    if keyring:
        draft.ledger["repository"] = ledger["repository"] or repository.record(draft)
    if kernel and not host.has_headers and host.manager:
        headers, added = draft.simulate(kernels.build_packages(host, index.debs("distro")), "distro", draft.ledger)
        draft.guard_library("distro", added)
        draft.accept("distro", headers, added)
    if request.frameworks:
        planner.add_stacks(draft, planner.outline(request, host, ledger, matrix).stacks)
        order = [stack["name"] for stack in [*ledger["stacks"], *draft.ledger["stacks"]]]
        draft.ledger["stacks"].sort(key=lambda stack: order.index(stack["name"]))
    repository.add(draft, draft.ledger)
    planner.check_places(draft)
    changed = draft.steps or headers
    draft.ledger["unfinished"] = resume.begun(ledger, draft.ledger, host, [REPAIR])
    work = {"work": planner.work_of(draft), "headers": draft.native(headers), "access": access.of(request, host)}
    return {**work, "ledger": draft.ledger if changed else None}
