"""From the doctor's findings to what is safe to do about them. Both stages are pure functions.

The first needs no source: apt may be broken until it is done. The second installs what is then still missing.
"""

import base64
import hashlib
import os
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence

from ..fit import kernel_packages
from ..fit.projects import Resolving
from ..model.causes import FIX, OF_LIBRARIES
from ..model.codec import Json
from ..model.findings import Finding, warning
from ..model.host import CudaLink, Host, Survey
from ..model.ledger import Ledger, Move
from ..model.matrix import Matrix
from ..model.plan import Step
from ..model.request import Request
from ..model.stack import Stack
from ..model.words import Cause
from ..packages import managers, repository
from ..planning.draft import Draft
from ..planning.index import Index
from ..sources import local_repo
from ..state import resume
from ..steps import access, framework
from ..steps import registry as components
from ..steps.access import Access
from . import document, places, planner, removal, repair_edits

REPAIR = "repair"


class Place(NamedTuple):
    """What the survey knows of a file that a finding names."""

    owner: str  # of its directory
    aside: str  # a free name beside it
    content: bytes = b""  # of a source list or a keyring
    package: str = ""  # that owns it


class RepairWork(NamedTuple):
    """For the first stage's tasks."""

    moves: List[Move]
    ldconfig: bool
    dpkg: bool
    keyring: bool
    kernel: str  # for which the module is to be built


class FirstStage(NamedTuple):
    steps: List[Step]
    work: RepairWork
    ledger: Optional[Ledger]


class SecondStage(NamedTuple):
    work: Dict[str, Json]
    order: List[str]
    headers: List[str]
    access: Access
    ledger: Optional[Ledger]


def _file_named(finding: Finding) -> str:
    place = finding.source or finding.key
    return finding.file or (place.file if place else "")


def files_named(findings: Sequence[Finding]) -> List[str]:
    """List the files that the findings blame."""
    return sorted(set(filter(None, map(_file_named, findings))))


def _stack_of(python: str, ledger: Ledger) -> Optional[Stack]:
    return next((stack for stack in ledger.stacks if stack.python == python), None)


def _may_write(python: str, request: Request, ledger: Ledger) -> bool:
    stack = _stack_of(python, ledger)
    return request.adopt or bool(stack and stack.hook)


def _is_movable(finding: Finding, place: Place, request: Request, ledger: Ledger) -> bool:
    """Not a package's file, nor one of ours, which the second stage restores. In an environment, only by consent."""
    environment = os.path.dirname(os.path.dirname(finding.python))
    is_inside = finding.file.startswith(environment + "/") and not finding.python.startswith("/usr/")
    is_ours = any(finding.file.startswith(tree + "/") for tree in ledger.trees)
    return not place.package and not is_ours and (not is_inside or _may_write(finding.python, request, ledger))


def _moves(findings: Sequence[Finding], named: Dict[str, Place], request: Request, ledger: Ledger) -> List[Move]:
    moves = []
    for path, place in sorted(named.items()):
        about = [finding for finding in findings if _file_named(finding) == path]
        entries = [finding.source for finding in about if finding.source]
        fingerprints = [finding.key.fingerprint for finding in about if finding.key]
        if ledger.unfinished and path in ledger.files:
            continue  # the second stage finishes writing it
        if entries:
            content = repair_edits.source_list(path, place.content, entries)
        elif fingerprints:
            content = repair_edits.keyring(path, place.content, fingerprints)
        elif all(_is_movable(finding, place, request, ledger) for finding in about):
            content = b""
        else:
            continue
        edited = base64.b64encode(content).decode() if content else None
        was = hashlib.sha256(place.content).hexdigest()
        moves.append(Move(path, place.aside, place.owner, edited, was, about[0].evidence))
    return moves


def interpreters_missing_libraries(findings: Sequence[Finding]) -> List[str]:
    """List the interpreters whose framework lacks libraries that fit."""
    lacking = [one for one in findings if one.is_error and one.cause in OF_LIBRARIES and one.stack]
    # Where the doctor sends its owner to `cudafit fix`, no stack can be fitted to the environment.
    return sorted({one.python for one in lacking if not (one.fix.command or "").startswith(FIX)})


def _mendable_interpreters(findings: Sequence[Finding], request: Request, ledger: Ledger) -> List[str]:
    return [python for python in interpreters_missing_libraries(findings) if _may_write(python, request, ledger)]


def unadopted(findings: Sequence[Finding], request: Request, ledger: Ledger) -> List[Finding]:
    """Warn of each environment that lacks libraries, and that the repair may not change."""
    fix = "Run the repair again with cudafit_adopt: true, which adds a small hook to it."
    pythons = [python for python in interpreters_missing_libraries(findings) if not _may_write(python, request, ledger)]
    return [
        warning(
            Cause.ENVIRONMENT_NOT_ADOPTED, f"{python} needs libraries that fit, and is not cudafit's to change.", fix
        )
        for python in pythons
    ]


def _first_steps(work: RepairWork, findings: Sequence[Finding], pythons: Sequence[str]) -> Iterator[Step]:
    evidence = {finding.cause: finding.evidence for finding in reversed(findings)}
    for move in work.moves:
        edit = ", and an edited copy takes its place" if move.base64 else ""
        yield Step("aside", f"{move.path} moves to {move.aside}{edit}", move.reason)
    if work.dpkg:
        yield Step("dpkg", "dpkg --configure -a", evidence[Cause.DPKG_INTERRUPTED])
    if work.keyring:
        reason = evidence.get(Cause.APT_KEY_INVALID, resume.REASON)
        yield Step("keyring", "cuda-keyring, with its source list and cudafit's pins", reason)
    if work.kernel:
        yield Step(
            "kernel", f"the headers of {work.kernel}, and a DKMS build for it", evidence[Cause.MODULE_BUILD_FAILED]
        )
    reasons = {finding.python: finding.evidence for finding in reversed(findings)}
    for python in pythons:
        yield Step("libraries", f"a CUDA and a cuDNN that fit, for {python}, if it still lacks them", reasons[python])


def first_stage(
    findings: Sequence[Finding],
    named: Dict[str, Place],
    request: Request,
    host: Host,
    link: Optional[CudaLink],
    ledger: Ledger,
    matrix: Matrix,
) -> FirstStage:
    """Plan what needs no source, and announce the second stage, whose packages only a working apt can tell."""
    causes, moves = {finding.cause for finding in findings}, _moves(findings, named, request, ledger)
    unsigned = [one.source.url for one in findings if one.cause == Cause.APT_KEY_INVALID and one.source]
    lacks_key = any(f"/{matrix.systems[host.system].repo}/" in url for url in unsigned)
    # Once a file is moved aside, the doctor no longer finds what was still to be done about it.
    work = RepairWork(
        moves,
        ldconfig=removal.moves_library(moves) or ledger.was_interrupted(f"{REPAIR} ldconfig"),
        dpkg=Cause.DPKG_INTERRUPTED in causes,
        keyring=lacks_key or ledger.was_interrupted(f"{REPAIR} keyring"),
        kernel=host.kernel if Cause.MODULE_BUILD_FAILED in causes and "dkms" in host.packages else "",
    )
    steps = list(_first_steps(work, findings, _mendable_interpreters(findings, request, ledger)))
    begun = [
        REPAIR,
        *(f"{REPAIR} {name}" for name, due in (("ldconfig", work.ldconfig), ("keyring", work.keyring)) if due),
    ]
    earlier = [move for move in ledger.aside if all(move.aside != other.aside for other in moves)]
    intent = ledger._replace(aside=earlier + moves, unfinished=resume.begun(ledger, ledger, host, link, begun))
    return FirstStage(steps, work, intent if moves else None)


def second_request(findings: Sequence[Finding], request: Request, ledger: Ledger) -> Request:
    """Ask for the stacks that lack libraries, and for nothing else."""
    stacks = {python: _stack_of(python, ledger) for python in _mendable_interpreters(findings, request, ledger)}
    return request._replace(
        frameworks=[stack.entry() if stack else {"python": python} for python, stack in stacks.items()],
        source="auto",
        driver="skip",
        profile="none",
        prefix=ledger.prefix or request.prefix,
        memory_growth=all(stack.memory_growth for stack in ledger.stacks) and request.memory_growth,
        packages=(),
        prune=False,
        jupyter=any(stack and stack.kernel for stack in stacks.values()),
    )


def _add_stacks(draft: Draft) -> None:
    """Plan the stacks of the request, which keep their places in the ledger."""
    request, ledger = draft.request, draft.before
    resolving = Resolving(draft.index, draft.surroundings)
    environments = draft.surroundings.environments
    chosen = document.checked_outline(request, draft.host, environments, ledger, draft.matrix, resolving).stacks
    local_repo.check(draft, [wanted.needs for wanted in chosen])
    framework.add_stacks(draft, chosen)
    order = [stack.name for stack in [*ledger.stacks, *draft.ledger.stacks]]
    draft.ledger.stacks.sort(key=lambda stack: order.index(stack.name))


def second_stage(
    request: Request, survey: Survey, ledger: Ledger, matrix: Matrix, index: Index, keyring: bool, kernel: str
) -> SecondStage:
    """Plan the keyring, the kernel's headers and the libraries."""
    draft, host = planner.new_draft(request, survey, ledger, matrix, index), survey.host
    draft.repairing = True
    manager = managers.of(host)
    headers: List[str] = []
    if keyring:
        draft.ledger = draft.ledger._replace(repository=ledger.repository or repository.record_of(draft.origin))
    if kernel and not host.has_headers and host.manager:
        needed = kernel_packages.build_packages(host, index.listed("distro"))
        headers, _ = manager.add_harmless(draft, needed, "distro", draft.ledger)
    if request.frameworks:
        _add_stacks(draft)
    manager.add_repository_step(draft)
    places.check(draft)
    intent = draft.ledger._replace(
        unfinished=resume.begun(ledger, draft.ledger, host, survey.present.cuda_link, [REPAIR])
    )
    is_due = bool(draft.steps or headers)
    return SecondStage(
        planner.work_of(draft),
        components.names(),
        manager.native(headers),
        access.of(request, host),
        intent if is_due else None,
    )
