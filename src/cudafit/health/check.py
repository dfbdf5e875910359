"""The health check of a node. It starts nothing on a GPU, so a busy one is as healthy as an idle one."""

import argparse
import json
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Dict, List, NamedTuple, Optional, Tuple

from ..diagnose import driver
from ..doctor import machine
from ..fit import hardware
from ..model import causes, codec
from ..model.findings import FORMAT, Fault, Finding
from ..model.host import Host
from ..model.matrix import Matrix
from ..model.plan import HealthSettings
from ..model.request import Request
from ..model.words import Cause
from ..state import ledger_store
from ..survey import devices, drift, smi
from ..survey import host as survey
from ..system import files, schedulers

OURS = "cudafit health: "


class DriverVersions(NamedTuple):
    installed: str
    loaded: str


class Checked(NamedTuple):
    format: int
    healthy: bool
    findings: List[Finding]
    gpus: int
    expected_gpus: int
    driver: DriverVersions


def _offered(host: Host) -> Tuple[Optional[int], List[Finding]]:
    """How many of the host's GPUs the driver answers for. None where it was not asked, or did not finish."""
    addresses = smi.addresses() if host.gpus and smi.program() else None
    if addresses is None:
        return None, []
    lost = [gpu for gpu in host.gpus if gpu.address and gpu.address not in addresses]
    sound = host.driver.loaded and host.driver.loaded == host.driver.installed
    findings = [
        causes.known_finding(Cause.GPU_HARDWARE_FAULT, f"The driver does not offer {gpu.name} at {gpu.address}.")
        for gpu in lost
    ]
    return len(host.gpus) - len(lost), findings if sound else []


def _stacks() -> List[Finding]:
    ledger, findings = ledger_store.load(), []
    for stack in ledger.stacks:
        for fault in drift.damage(ledger.root, stack)[:1]:
            evidence = f"The stack {stack.name} is damaged: {fault}."
            findings.append(causes.known_finding(Cause.LIBRARY_MISSING, evidence, "Run site.yml.", severity="warning"))
    return findings


def examine(settings: HealthSettings) -> Checked:
    """Check the GPUs, the driver and the stacks."""
    matrix = codec.load(Matrix, settings.matrix)
    host = survey.machine(Request(user="root", ignore_gpus=settings.ignore_gpus))
    with ThreadPoolExecutor() as pool:  # there is time to wait for nvidia-smi only once
        asked = pool.submit(_offered, host)
        around = devices.survey(host, ask_holders=False)
    offered, findings = asked.result()
    findings += driver.count(host, settings.gpu_count)
    try:
        cards = hardware.identify(host.gpus, matrix)
        around = around._replace(smi_hangs=offered is None and bool(host.gpus and smi.program()))
        findings += machine.findings(host, cards, around, matrix, len(host.gpus) if offered is None else offered)
        findings += _stacks()
    except Fault as fault:
        findings.append(fault.finding()._replace(severity="warning"))
    healthy, state = (
        not any(one.is_error for one in findings),
        DriverVersions(host.driver.installed, host.driver.loaded),
    )
    return Checked(FORMAT, healthy, sorted(findings, key=causes.rank), len(host.gpus), settings.gpu_count, state)


def metrics(result: Checked, now: float) -> str:
    """Write a result in the text format of node_exporter's textfile collector."""
    kinds = sorted({(item.cause, item.severity) for item in result.findings})
    of_gpus = sorted({(item.gpu, item.cause, item.severity) for item in result.findings if item.gpu})
    gauges: Dict[str, Tuple[str, List[Tuple[Dict[str, str], int]]]] = {
        "healthy": ("Whether the last check found no error.", [({}, int(result.healthy))]),
        "gpus": ("NVIDIA GPUs on the bus.", [({}, result.gpus)]),
        "gpus_expected": ("cudafit_gpu_count.", [({}, result.expected_gpus)] if result.expected_gpus else []),
        "driver_info": ("The driver's versions.", [(result.driver._asdict(), 1)]),
        "finding": ("A cause that the check found.", [({"cause": one, "severity": how}, 1) for one, how in kinds]),
        "gpu_finding": (
            "A cause that the check found in one GPU.",
            [({"gpu": gpu, "cause": one, "severity": how}, 1) for gpu, one, how in of_gpus],
        ),
        "check_timestamp_seconds": ("When the check ran.", [({}, int(now))]),
    }
    lines = []
    for name, (meaning, samples) in gauges.items():
        lines += [f"# HELP cudafit_{name} {meaning}", f"# TYPE cudafit_{name} gauge"] if samples else []
        for labels, value in samples:
            pairs = ",".join(f"{label}={json.dumps(text, ensure_ascii=False)}" for label, text in labels.items())
            lines.append(f"cudafit_{name}{'{' + pairs + '}' if pairs else ''} {value}")
    return "\n".join(lines) + "\n"


def _tell_slurm(result: Checked) -> None:
    """It drains for an error alone, and lifts only a drain of its own."""
    slurm = schedulers.of(Request(scheduler="slurm"))
    now = slurm.reason()
    if now is not None and not now.startswith(OURS):
        return
    reason = OURS + ", ".join(sorted({one.cause for one in result.findings if one.severity == "error"}))
    if not result.healthy and now != reason:
        slurm.drain(reason)
    elif result.healthy and now is not None:
        slurm.resume()


def main(settings_json: str) -> int:
    """Run the command cudafit-health."""
    settings = codec.load(HealthSettings, json.loads(settings_json))
    parser = argparse.ArgumentParser(prog="cudafit-health", description=__doc__)
    parser.add_argument("--metrics", action="store_true", help=f"write {settings.metrics_file}")
    parser.add_argument(
        "--slurm", action="store_true", help="drain the node for an error, and resume it once that is gone"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    options = parser.parse_args()
    try:
        result = examine(settings)
        if options.metrics:
            files.write(settings.metrics_file, metrics(result, time.time()))
        if options.slurm:
            _tell_slurm(result)
    except (Fault, OSError) as error:
        parser.exit(2, f"{error}\n")
    lines = list(map(str, result.findings))
    print(json.dumps(codec.dump(result), indent=1) if options.json else "\n".join(lines or ["No fault was found."]))
    return int(not result.healthy)
