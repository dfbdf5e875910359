"""From what the probe saw to a status. Only a right convolution on every GPU makes a stack `ready`."""

import shlex
from typing import Iterator, List, NamedTuple, Sequence, Tuple

from ..model import causes
from ..model.codec import Json
from ..model.findings import finding, warning
from ..model.host import Host, pci_address
from ..model.probe_run import Run
from ..system import paths
from . import computations, driver, errors, libraries

_WORST_FIRST = ("broken", "deferred", "reboot-needed", "unproven", "no-gpu", "ready")
Judgement = Tuple[str, List[Json]]


class Situation(NamedTuple):
    host: Host
    installed_this_boot: bool = False
    deferred: bool = False
    require_gpu: bool = False
    time: str = ""


def _worst(statuses: Sequence[str]) -> str:
    return min(statuses, key=_WORST_FIRST.index)


def _without_gpu(situation: Situation) -> Judgement:
    found = []
    if situation.host.gpus:
        evidence = "The machine has an NVIDIA GPU, and this container was given no driver."
        found = [warning("container-runtime-missing", evidence, "Start the container with --gpus all.")]
    if situation.require_gpu:
        evidence = "cudafit_require_gpu is true, and the probe found no NVIDIA GPU."
        return "broken", [finding("gpu-missing", evidence, "Check `lspci -d 10de:`."), *found]
    return "no-gpu", found


def _on_cpu(situation: Situation, state: Json) -> Judgement:
    """The driver offered no GPU to the probe, which then passed on the CPU."""
    host = situation.host
    if not host.gpus or (host.container and not state["path"]):
        return _without_gpu(situation)
    status, found = driver.diagnose(host, situation.installed_this_boot)
    if status:
        return status, found
    if not state["path"]:
        evidence = "libcuda.so.1, the driver's library, does not load."
        return "broken", [causes.known_finding("driver-missing", evidence)]
    if state["visible"] is not None and state["error"] in (0, errors.NO_DEVICE, errors.INVALID_DEVICE):
        evidence = f"CUDA_VISIBLE_DEVICES={state['visible']!r} hides every GPU from {host.account.name}."
        fix = "Unset it in that account's login files, or name another cudafit_user."
        return "broken", [causes.known_finding("devices-hidden", evidence, fix)]
    evidence = f"{state['path']} offers no GPU: cuInit returned {state['error']}."
    return "broken", [causes.known_finding(errors.of_driver(state["error"]), evidence)]


def _on_gpus(host: Host, run: Run, failures: List[Json]) -> Judgement:
    # Memory that other jobs hold is no fault of the install.
    crowded = [found for found in failures if found["cause"] == "gpu-memory-exhausted" and host.gpu_users]
    if len(crowded) < len(failures):
        return "broken", failures
    waiting = [found["gpu"] for found in crowded] + [device["label"] for device in run.devices() if device["full"]]
    if waiting:
        holders = f" It is in use by {', '.join(host.gpu_users)}." if host.gpu_users else ""
        told = {gpu: f"{gpu or 'The GPU'} has too little free memory for the proof.{holders}" for gpu in waiting}
        fix = "Run again when it has room."
        return "unproven", [warning("gpu-memory-exhausted", text, fix, gpu=gpu) for gpu, text in told.items()]
    if all(run.done(rung, device["subject"]) for device in run.devices() for rung in run.computations):
        return "ready", []
    return "broken", [causes.known_finding("probe-failed", "The probe skipped a GPU.")]


def _of_run(situation: Situation, stack: Json, run: Run) -> Judgement:
    """A slow nvidia-smi never overrules a convolution. On a sliced GPU it leaves the other slices unproven."""
    status, found = _of_events(situation, stack, run)
    if not run.smi_timed_out:
        return status, found
    if status == "ready" and run.on_mig_slice:
        status = "unproven"
    return status, [*found, driver.hanging_smi("error" if status == "broken" else "warning")]


def _of_events(situation: Situation, stack: Json, run: Run) -> Judgement:
    broken, failures = list(libraries.findings(stack, run.events)), list(computations.findings(run))
    if broken:
        named = [found["cause"] for found in broken]
        return "broken", broken + [found for found in failures if found["cause"] not in named]
    if situation.deferred and all(found["gpu"] for found in failures):
        return "deferred", []  # the old driver is known not to fit
    if run.devices():
        return _on_gpus(situation.host, run, failures)
    return ("broken", failures) if failures else _on_cpu(situation, run.done("driver"))


def hidden(host: Host, runs: Sequence[Run]) -> Iterator[Json]:
    """GPUs that the host has and the account does not see. Unless a setting hides one, it has dropped out."""
    seen = {pci_address(device["address"]) for run in runs for device in run.devices()}
    if not 0 < len(seen) < len(host.gpus):
        return
    if len(runs) == 1 and runs[0].on_mig_slice:
        return  # a process that has a slice sees no other GPU
    state = runs[0].done("driver")
    for gpu in (f"{gpu.name} at {gpu.address}" for gpu in host.gpus if pci_address(gpu.address) not in seen):
        if state["visible"] is not None:
            why = f"CUDA_VISIBLE_DEVICES={state['visible']!r}"
        elif state["denied"] or host.container:
            why = "its container" if host.container else "the denial of " + ", ".join(state["denied"])
        else:
            fix = "See `nvidia-smi` and the kernel's log. If the GPU is not meant to work, use cudafit_ignore_gpus."
            yield causes.known_finding(
                "gpu-hardware-fault", f"{gpu} is on the bus, and the driver does not offer it.", fix, gpu=gpu
            )
            continue
        evidence = f"{gpu} was not proven: {why} hides it from {host.account.name}."
        yield warning("devices-hidden", evidence, "To prove it, name a cudafit_user who sees it.", gpu=gpu)


def outline(stack: Json, status: str) -> Json:
    """A stack's entry in the report, before any proof."""
    environment = stack["environment"]
    activate = environment["path"] + "/bin/activate" if environment["ours"] else stack["home"] + paths.SNIPPET
    return {
        "framework": stack["framework"],
        "name": stack["name"],
        "python": stack["python"],
        "status": status,
        "sources": {part: stack[part]["source"] for part in ("toolkit", "cudnn")},
        "activate": "source " + shlex.quote(activate),
        "run": stack["home"] + paths.RUN,
        "module": stack.get("module"),
        "kernel": stack.get("kernel"),
        "libraries": {},
        "proof": None,
    }


def _of_stack(situation: Situation, stack: Json, runs: Sequence[Run]) -> Tuple[Json, List[Json]]:
    judged = [_of_run(situation, stack, run) for run in runs]
    found = [item for _, items in judged for item in items] + list(hidden(situation.host, runs))
    status = _worst([status for status, _ in judged] + ["broken" for item in found if item["severity"] == "error"])
    build = runs[0].done("build")
    entry = {
        **outline(stack, status),
        "python_version": build.get("python"),
        "libraries": libraries.loaded(runs[0].events),
        "proof": {
            "time": situation.time,
            "user": situation.host.account.name,
            "reused": False,
            "build_info": build.get("info"),
            "devices": [measured for run in runs for measured in computations.measurements(run)],
        },
        "log": "\n".join(run.log for run in runs) if status == "broken" else None,
    }
    return entry, [{**item, "stack": stack["framework"]} for item in found]


def of_host(situation: Situation, stacks: Sequence[Json], runs: Sequence[Sequence[Run]]) -> Json:
    judged = [_of_stack(situation, stack, its_runs) for stack, its_runs in zip(stacks, runs)]
    state = situation.host.driver
    return {
        "status": _worst([entry["status"] for entry, _ in judged]),
        "driver": {"version": state.installed or None, "loaded": state.loaded or None, "origin": state.origin or None},
        "stacks": [entry for entry, _ in judged],
        "findings": sorted((item for _, found in judged for item in found), key=causes.rank),
    }
