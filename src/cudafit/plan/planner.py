"""The plan: a pure function of the request, the survey, the ledger, the matrix and the sources' indexes."""

import functools
from typing import Dict, List, NamedTuple, Sequence

from ..diagnose import driver as diagnose
from ..diagnose import wsl
from ..fit import driver, hardware, releases, systems
from ..fit.driver import Decision
from ..fit.hardware import Card
from ..fit.releases import Wanted
from ..model import versions
from ..model.codec import Json
from ..model.findings import FORMAT, Fault, format_size, warning
from ..model.host import Host
from ..model.request import Request
from ..packages import repository
from ..planning.draft import Cost, Draft
from ..planning.index import Index
from ..stack import activation
from ..state import resume
from ..steps import access, containers, cudnn, fabric, framework, health, profile, settings, toolkit
from ..steps import driver as steps_driver
from ..steps import repository as steps_repository
from ..system import paths
from . import removal, sparing

ORDER = (
    "repository",
    "settings",
    "driver",
    "fabric",
    "toolkit",
    "cudnn",
    "containers",
    "framework",
    "profile",
    "health",
    "removal",
)
_SPARE_DISK = 200_000_000


class Outline(NamedTuple):
    """What needs no source's index."""

    cards: Sequence[Card]
    stacks: Sequence[Wanted]
    driver: Decision


def outline(request: Request, host: Host, ledger: Json, matrix: Json) -> Outline:
    """For a host that systems.settle has seen."""
    if host.smi_hangs:
        raise Fault.of(diagnose.hanging_smi())
    if request.require_gpu and not host.gpus and not host.container:
        fix = "Install or update the NVIDIA driver in Windows." if host.wsl else "Check `lspci -d 10de:`."
        raise Fault("gpu-missing", "cudafit_require_gpu is true, and the host has no NVIDIA GPU.", fix)
    for found in diagnose.count(host, request.gpu_count):
        raise Fault.of(found)
    cards = hardware.identify(host.gpus, matrix)
    of_gpus = hardware.driver_need(cards, matrix)
    check = functools.partial(driver.check_stack, request, host, of_gpus)
    chooser = releases.Chooser(host, cards, matrix, check, request.reboot or bool(request.branch))
    stacks = releases.choose(request, ledger, chooser)
    floors = [wanted.needs.driver_least for wanted in stacks]
    floors += [
        stack["needs"]["driver"]
        for stack in ledger["stacks"]
        if not request.prune and of_gpus.admits(stack["needs"]["driver"] + ".999")
    ]
    return Outline(
        cards, stacks, driver.decide(request, host, of_gpus._replace(least=versions.newest(of_gpus.least, *floors)))
    )


def _warnings(request: Request, host: Host) -> List[Json]:
    told = [*wsl.linux_driver(host, "warning"), *wsl.windows_driver(host)] if host.wsl else []
    if request.branch and (host.wsl or host.vendor):
        why = "WSL takes its driver from Windows" if host.wsl else f"{host.vendor} keeps its vendor's driver"
        cause = "wsl-driver-conflict" if host.wsl else "driver-unmanaged"
        told.append(warning(cause, f"cudafit_driver is ignored: {why}.", "Leave it at auto."))
    told += diagnose.next_kernel(host)
    if host.vendor == "Jetson":
        evidence = "The builds on PyPI are made for Arm servers, and may not run on Jetson."
        told.append(warning("gpu-unsupported", evidence, "The proof decides. If it fails, use JetPack's own builds."))
    return told


def _document(request: Request, host: Host, matrix: Json, found: Outline) -> Json:
    need, state = found.driver.need, host.driver
    branch = request.branch or need.max_branch
    kept = found.driver.action != "install" and state.installed
    return {
        "format": FORMAT,
        "system": {"name": host.release, "base": host.system, "repository": repository.place(host, matrix)},
        "driver": {
            "action": found.driver.action,
            "reason": found.driver.reason,
            "min": need.least,
            "max_branch": need.max_branch,
            "module": state.module if kept and state.module else driver.module(need, branch, matrix),
            "version": state.installed if kept else None,
        },
        "gpus": [card.entry() for card in found.cards],
        "stacks": [
            {
                "name": wanted.name,
                "framework": wanted.needs.framework,
                "cuda": wanted.needs.build["cuda"],
                "cudnn": {"min": wanted.needs.cudnn_least, "below": wanted.needs.cudnn_below},
            }
            for wanted in found.stacks
        ],
        "steps": [],
        "findings": [*_warnings(request, host), *(told for wanted in found.stacks for told in wanted.needs.warnings)],
    }


def describe(request: Request, host: Host, ledger: Json, matrix: Json) -> Json:
    """The plan without its steps, for a host that is only described."""
    host = systems.with_base_system(request, host, matrix)
    return _document(request, host, matrix, outline(request, host, ledger, matrix))


def check_places(draft: Draft) -> None:
    """That the plan's places are safe, can hold programs, and have room."""
    if draft.host.exposure and draft.ledger["stacks"]:
        evidence = f"Root would write, and later run, files that are not safe from other users: {draft.host.exposure}."
        fix = (
            "Let root alone write there. Or change cudafit_prefix, cudafit_jupyter or cudafit_scope, so as to avoid it."
        )
        raise Fault("bad-request", evidence, fix)
    if draft.host.noexec and draft.ledger["stacks"]:
        evidence = f"{draft.request.prefix} is on a file system that is mounted noexec, so no library would load."
        raise Fault("bad-request", evidence, "Choose another cudafit_prefix.")
    disks = draft.host.disks
    needed: Dict[str, int] = {}
    for step in draft.steps:
        for place, disk in disks.items():
            needed[disk.mount] = needed.get(disk.mount, 0) + getattr(step["cost"], place)
    for disk in disks.values():
        if needed.get(disk.mount) and needed[disk.mount] + _SPARE_DISK > disk.free:
            wanted = format_size(needed[disk.mount] + _SPARE_DISK)
            raise Fault(
                "disk-full",
                f"The plan needs {wanted} on {disk.mount}, which has {format_size(disk.free)} free.",
                "Free some space, put cudafit_prefix on a larger disk, or set cudafit_toolkit: runtime.",
            )


def add_stacks(draft: Draft, stacks: Sequence[Wanted]) -> List[Json]:
    """The requested stacks come first in the ledger, and the others stay behind them."""
    recorded = {stack["name"]: stack for stack in draft.before["stacks"]}
    names = [wanted.name for wanted in stacks]
    made: List[Json] = []
    cudnn.check_local_repo(draft, [wanted.needs for wanted in stacks])
    for wanted in stacks:
        old = recorded.get(wanted.name)
        stack = framework.describe(draft, wanted, old)
        if not wanted.needs.of.bundled:
            toolkit.add(draft, stack, wanted.needs, old["toolkit"] if old else None)
            cudnn.add(draft, stack, wanted.needs, old["cudnn"] if old else None)
        framework.add(draft, stack, wanted, old)
        for tree in paths.stack_trees(draft.request.prefix, stack):
            draft.claim_tree(tree)
        for path, text in activation.texts(stack).items():
            draft.note_written(path, text)
        made.append(stack)
        draft.ledger["stacks"] = made + [other for name, other in recorded.items() if name not in names[: len(made)]]
    return made


def _installed(draft: Draft, stacks: Sequence[Wanted]) -> List[Json]:
    """The stacks to prove, in a run that is to install none."""
    recorded = {stack["name"]: stack for stack in draft.before["stacks"]}
    missing = [wanted.name for wanted in stacks if wanted.name not in recorded]
    if missing and draft.request.verify != "never":
        raise Fault(
            "bad-request", f"{missing[0]} cannot be proven, as it is not installed.", "Add the part or tag stacks."
        )
    return [recorded[wanted.name] for wanted in stacks if wanted.name in recorded]


def _add_removal(draft: Draft, kept: Json) -> None:
    request, host = draft.request, draft.host
    going = removal.plan(draft.ledger, kept, host, thorough=request.prune)
    if removal.items(going) or draft.ledger["retired"] or going["stacks"]:
        reason = "cudafit_prune is true" if request.prune else "it is no longer asked for"
        draft.step(
            "removal",
            "",
            removal.items(going),
            reason,
            Cost(),
            keep=[stack["name"] for stack in kept["stacks"]],
            thorough=request.prune,
            containers=bool(kept["containers"]),
            health=bool(kept["health"]),
        )
        draft.findings += [*removal.left_behind(going), *sparing.saved_work(draft.ledger, going, host)]


def work_of(draft: Draft) -> Dict[str, Json]:
    """Each role's part. The stacks' steps of one component hold lists alone, and are joined."""
    work: Dict[str, Json] = {}
    for step in draft.steps:
        part = work.setdefault(step["component"], {})
        for name, value in {**step["work"], "summary": [step["summary"]]}.items():
            part[name] = part[name] + value if name in part else value
    for part in work.values():
        part["access"] = access.of(draft.request, draft.host)
    if "toolkit" in work:
        work["toolkit"]["cuda_link"] = resume.cuda_link(draft.before, draft.host)
        if "cudnn" in work:  # one transaction, as it was simulated, which spares apt a start
            work["toolkit"]["packages"] = work["toolkit"]["packages"] + work["cudnn"]["packages"]
            work["cudnn"]["packages"] = []
    return work


def plan(request: Request, host: Host, ledger: Json, matrix: Json, index: Index) -> Json:
    """The public document, with `work` (each role's part) and `ledger` (what to record first, if anything)."""
    host = systems.with_base_system(request, host, matrix)
    found = outline(request, host, ledger, matrix)
    driver.check_present(request, host, found.driver.need)
    if ledger["stacks"] and ledger["prefix"] != request.prefix:
        evidence = f"This host has its stacks under {ledger['prefix']}, and cudafit_prefix is {request.prefix}."
        raise Fault("bad-request", evidence, f"Set cudafit_prefix to {ledger['prefix']}, or uninstall first.")
    draft = Draft(request, host, resume.without_missing_driver(ledger, host), matrix, index)
    deferred = steps_driver.add(draft, found.driver)
    if found.driver.action == "keep" and not any(step["component"] == "driver" for step in draft.steps):
        fabric.add(draft)
    stacks = (add_stacks if "stacks" in request.parts else _installed)(draft, found.stacks)
    if resume.was_interrupted(ledger, "toolkit") and resume.cuda_link(ledger, host) != host.cuda_link:
        draft.step("toolkit", "", [paths.CUDA_LINK], resume.REASON, Cost(), packages=[], wheels=[], conda=[])
    for step in (settings, containers, health) if "driver" in request.parts else ():
        step.add(draft)
    # Whether the proof passes is asked again before anything goes.
    spared = sparing.spare(draft.ledger, stacks, host, proven=request.verify != "never" and not deferred)
    draft.findings += spared.findings if request.prune else []
    pruned = {"stacks": spared.stacks, "containers": draft.ledger["containers"] if request.containers else None}
    pruned["health"] = draft.ledger["health"] if request.health else None
    staying = pruned if request.prune else {}
    if "stacks" in request.parts:
        profile.add(draft, {**draft.ledger, **staying}["stacks"])
    steps_repository.add(draft, {**draft.ledger, **staying})
    moves_link = any(step["component"] == "toolkit" and step["source"] == "nvidia" for step in draft.steps)
    if moves_link and host.cuda_link:
        draft.ledger["cuda_link"] = ledger["cuda_link"] or host.cuda_link

    _add_removal(draft, {**draft.ledger, **staying})
    check_places(draft)
    if draft.steps and request.scope == "system":
        begun = [step["component"] for step in draft.steps]
        draft.ledger["unfinished"] = resume.begun(ledger, draft.ledger, host, begun)

    document = _document(request, host, matrix, found)
    if draft.ledger["driver"] and any(step["component"] == "driver" for step in draft.steps):
        document["driver"].update({name: draft.ledger["driver"][name] for name in ("version", "module")})
    steps = sorted(draft.steps, key=lambda step: ORDER.index(step["component"]))
    return {
        **document,
        "steps": [{name: value for name, value in step.items() if name not in ("work", "cost")} for step in steps],
        "findings": document["findings"] + draft.findings,
        "deferred": deferred,
        "downloads": [{"url": one.url, "sha256": one.sha256} for one in draft.changes.values() if one.url],
        "work": work_of(draft),
        "verify": stacks,
        "ledger": draft.ledger if steps or draft.ledger != ledger else None,
    }
