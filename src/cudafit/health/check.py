"""The health check of a node. It starts nothing on a GPU, so a busy one is as healthy as an idle one."""

import argparse
import json
import time
from typing import List, Optional, Tuple

from ..diagnose import driver
from ..doctor import machine
from ..fit import hardware
from ..model import causes
from ..model.codec import Json
from ..model.findings import FORMAT, Fault
from ..model.host import Host
from ..model.request import Request
from ..state import ledger_store
from ..survey import devices, drift, smi
from ..survey import host as survey
from ..system import files, schedulers

OURS = "cudafit health: "


def _offered(host: Host) -> Tuple[Optional[int], List[Json]]:
    """How many of the host's GPUs the driver answers for. None where it was not asked, or did not finish."""
    addresses = smi.addresses() if host.gpus and smi.program() else None
    if addresses is None:
        return None, []
    lost = [gpu for gpu in host.gpus if gpu.address and gpu.address not in addresses]
    sound = host.driver.loaded and host.driver.loaded == host.driver.installed
    told = [
        causes.known_finding("gpu-hardware-fault", f"The driver does not offer {gpu.name} at {gpu.address}.")
        for gpu in lost
    ]
    return len(host.gpus) - len(lost), told if sound else []


def _stacks() -> List[Json]:
    ledger, found = ledger_store.load(), []
    for stack in ledger["stacks"]:
        for fault in drift.damage(ledger["prefix"], stack)[:1]:
            evidence = f"The stack {stack['name']} is damaged: {fault}."
            found.append(causes.known_finding("library-missing", evidence, "Run site.yml.", severity="warning"))
    return found


def examine(settings: Json) -> Json:
    host = survey.machine(Request(user="root", ignore_gpus=settings["ignore_gpus"]))
    offered, told = _offered(host)
    told += driver.count(host, settings["gpu_count"])
    try:
        cards = hardware.identify(host.gpus, settings["matrix"])
        around = devices.survey("root", bool(host.gpus), ask_smi=False)  # there is time to wait for it only once
        around = around._replace(smi_hangs=offered is None and bool(host.gpus and smi.program()))
        told += machine.findings(
            host, cards, around, settings["matrix"], len(host.gpus) if offered is None else offered
        )
        told += _stacks()
    except Fault as fault:
        told.append({**fault.finding(), "severity": "warning"})
    return {
        "format": FORMAT,
        "healthy": all(found["severity"] != "error" for found in told),
        "findings": sorted(told, key=causes.rank),
        "gpus": len(host.gpus),
        "expected_gpus": settings["gpu_count"],
        "driver": {"installed": host.driver.installed, "loaded": host.driver.loaded},
    }


def metrics(result: Json, now: float) -> str:
    """In the text format of node_exporter's textfile collector."""
    kinds = sorted({(found["cause"], found["severity"]) for found in result["findings"]})
    gauges = {
        "healthy": ("Whether the last check found no error.", [({}, int(result["healthy"]))]),
        "gpus": ("NVIDIA GPUs on the bus.", [({}, result["gpus"])]),
        "gpus_expected": ("cudafit_gpu_count.", [({}, result["expected_gpus"])] * bool(result["expected_gpus"])),
        "driver_info": ("The driver's versions.", [(result["driver"], 1)]),
        "finding": ("A cause that the check found.", [({"cause": one, "severity": how}, 1) for one, how in kinds]),
        "check_timestamp_seconds": ("When the check ran.", [({}, int(now))]),
    }
    lines = []
    for name, (meaning, samples) in gauges.items():
        lines += [f"# HELP cudafit_{name} {meaning}", f"# TYPE cudafit_{name} gauge"] if samples else []
        for labels, value in samples:
            pairs = ",".join(f"{label}={json.dumps(text, ensure_ascii=False)}" for label, text in labels.items())
            lines.append(f"cudafit_{name}{'{' + pairs + '}' if pairs else ''} {value}")
    return "\n".join(lines) + "\n"


def _tell_slurm(result: Json) -> None:
    """It drains for an error alone, and lifts only a drain of its own."""
    slurm = schedulers.of(Request(scheduler="slurm"))
    now = slurm.reason()
    if now is not None and not now.startswith(OURS):
        return
    reason = OURS + ", ".join(sorted({found["cause"] for found in result["findings"] if found["severity"] == "error"}))
    if not result["healthy"] and now != reason:
        slurm.drain(reason)
    elif result["healthy"] and now is not None:
        slurm.resume()


def main(settings: Json) -> int:
    parser = argparse.ArgumentParser(prog="cudafit-health", description=__doc__)
    parser.add_argument("--metrics", action="store_true", help=f"write {settings['metrics_dir']}/cudafit.prom")
    parser.add_argument(
        "--slurm", action="store_true", help="drain the node for an error, and resume it once that is gone"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON document")
    options = parser.parse_args()
    try:
        result = examine(settings)
        if options.metrics:
            files.write(settings["metrics_dir"] + "/cudafit.prom", metrics(result, time.time()))
        if options.slurm:
            _tell_slurm(result)
    except (Fault, OSError) as error:
        parser.exit(2, f"{error}\n")
    lines = ["{severity} {cause}: {evidence}".format(**found) for found in result["findings"]]
    print(json.dumps(result, indent=1) if options.json else "\n".join(lines or ["No fault was found."]))
    return int(not result["healthy"])
