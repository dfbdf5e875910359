"""The doctor: every independent fault of a host and its environments. It changes nothing, and needs no root."""

import os
import shutil
from typing import Dict, List, NamedTuple, Optional, Sequence, Tuple

from ..diagnose import driver, errors, verdict
from ..fit import hardware
from ..fit.hardware import Card
from ..model import causes
from ..model.codec import Json
from ..model.findings import FORMAT, Fault, warning
from ..model.host import Environment, Host, pci_address
from ..model.probe_run import Run
from ..model.request import Request
from ..packages.apt import database as apt_database
from ..state import ledger_store
from ..survey import devices, environments, loader_cache
from ..survey import host as survey
from . import apt, environment, machine, trials, visible
from .environment import Case, Examined
from .trials import Subject


class Examination(NamedTuple):
    document: Json
    runs: Sequence[Run]  # of the probes behind it


def _targets(
    request: Request, host: Host, variables: Dict[str, str], only: Optional[str]
) -> List[Tuple[str, Optional[Environment]]]:
    """The named environments; else the active one if it has a framework; else cudafit's stacks; else the active one."""
    named = [entry["python"] for entry in request.frameworks if isinstance(entry, dict)]
    found = [environments.find(python, host.account, only) for python in named]
    if found:
        return found
    on_path = [shutil.which(name, path=variables.get("PATH")) for name in ("python", "python3")]
    active = environments.find(next((path for path in on_path if path), "/usr/bin/python3"), host.account, only)
    stacks = [stack["python"] for stack in ledger_store.visible_stacks(request.prefix, host.account.home)]
    ours = [environments.find(python, host.account, only) for python in stacks if os.path.isfile(python)]
    return [active] if active[1] else ours or [active]


def _cards(host: Host, matrix: Json, told: List[Json]) -> List[Card]:
    cards = []
    for gpu in host.gpus:
        try:
            cards += hardware.identify([gpu], matrix)
        except Fault as fault:
            told.append(warning("gpu-unsupported", fault.evidence, fault.fix, gpu=gpu.name))
    return cards


def _unexplained(host: Host, examined: Sequence[Examined], told: Sequence[Json]) -> List[Json]:
    state = examined[0].bare.done("driver")
    if host.gpus and state.get("error") == errors.NO_DEVICE and not any(item["severity"] == "error" for item in told):
        evidence = f"The host has {host.gpus[0].name}, and the driver offers no GPU."
        return [causes.known_finding("probe-failed", evidence, "The kernel's log says why.", "sudo dmesg | grep NVRM")]
    return []


def _status(host: Host, examined: Sequence[Examined], told: Sequence[Json]) -> str:
    if any(item["severity"] == "error" for item in told):
        return "broken"
    if all(one.proven for one in examined):
        return "ready"
    return "unproven" if host.gpus or any(one.bare.devices() for one in examined) else "no-gpu"


def _offered(host: Host, first: Examined) -> Optional[int]:
    """Count the GPUs that the driver gave the probe, where several MIG slices are one GPU."""
    if not first.bare.done("driver").get("path"):
        return None
    if first.bare.on_mig_slice and not first.slices:
        return len(host.gpus)  # a process that has a slice cannot see the others
    return len({device["address"] for run in first.slices or [first.bare] for device in run.devices()})


def examine(
    request: Request, matrix: Json, variables: Dict[str, str], quick: bool = False, framework: Optional[str] = None
) -> Examination:
    """`variables` are those of the process that is to use the GPU."""
    host = survey.machine(request)._replace(apt_sources=apt_database.sources())
    told: List[Json] = []
    around = devices.survey(host.account.name, bool(host.gpus))
    case = Case(host, _cards(host, matrix, told), around, matrix, loader_cache.read(), quick)
    ignored = [pci_address(address) for address in request.ignore_gpus]
    examined = [
        environment.examine(case, Subject(host.account.name, variables, ignored, request.probe_timeout), python, found)
        for python, found in _targets(request, host, variables, framework)
    ]
    # The first CUDA call may have loaded the module.
    host = (
        host if host.driver.loaded or not host.gpus else survey.machine(request)._replace(apt_sources=host.apt_sources)
    )
    bare = examined[0].bare
    runs = [run for one in examined for run in one.runs]
    computed = any(map(trials.passed, runs))
    told += machine.findings(host, case.cards, around, matrix, _offered(host, examined[0]), computed)
    # A sandbox may hide the PCI bus. Then only a setting that names no GPU on any host can be judged.
    count = len(host.gpus) or (visible.ANY_COUNT if bare.done("driver").get("path") else 0)
    told += visible.findings(variables.get("CUDA_VISIBLE_DEVICES"), count, around.uuids)
    told += [item for item in verdict.hidden(host, examined[0].slices or [bare]) if item["severity"] == "error"]
    told += driver.count(host, request.gpu_count)
    told += apt.findings(host, apt.keys(host.apt_sources), matrix)
    told += [item for one in examined for item in one.findings]
    told += _unexplained(host, examined, told)
    state = host.driver
    document = {
        "format": FORMAT,
        "status": _status(host, examined, told),
        "findings": sorted(told, key=causes.rank),
        "notes": sorted({note for one in examined for note in one.notes}),
        "system": {"name": host.system, "kernel": host.kernel, "wsl": host.wsl, "container": host.container},
        "driver": {
            "version": state.installed or None,
            "loaded": state.loaded or None,
            "module": state.module or None,
            "origin": state.origin or None,
            "built_for": list(state.built_for),
            "secure_boot": host.secure_boot,
        },
        "gpus": [card.entry() for card in case.cards],
        "memory_holders": list(around.holders),
        "environments": [one.entry for one in examined],
    }
    return Examination(document, runs)
