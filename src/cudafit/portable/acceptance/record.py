"""The record of an acceptance run, and what it shows."""

import time
from typing import Dict, Sequence

from ...doctor import bundle
from ...model.codec import Json
from ...model.findings import FORMAT
from ...model.host import Host
from ...model.probe_run import Run


def check(name: str, passed: bool, result: Json, runs: Sequence[Run] = ()) -> Json:
    """Describe one check. `Run(**run)` gives each of its `runs` back."""
    return {"name": name, "passed": passed, "result": result, "runs": [dict(run._asdict()) for run in runs]}


def skipped(name: str, why: str) -> Json:
    return {**check(name, False, {"status": "unproven", "findings": []}), "skipped": why}


def make(kind: str, host: Host, checks: Sequence[Json], raw: Json, variables: Dict[str, str]) -> Json:
    """Make the record, with no user or host name, address, UUID or secret."""
    tried = [check for check in checks if not check.get("skipped")]
    record = {
        "kind": kind,
        "date": time.strftime("%Y-%m-%d"),
        "passed": bool(tried) and all(check["passed"] for check in tried),
        "system": host.system,
        "setting": "WSL2" if host.wsl else "a container" if host.container else "a machine",
        "architecture": host.architecture,
        "checks": list(checks),
        "raw": raw,
    }
    return {"format": FORMAT, **bundle.redactor(variables)(record)}


def proven(record: Json) -> Json:
    """The frameworks whose convolution was right on a GPU, and those GPUs."""
    results = [check["result"] for check in record["checks"] if check["result"]["status"] == "ready"]
    places = [one for result in results for one in result.get("stacks", []) + result.get("environments", [])]
    devices = {one["framework"]: one["proof"]["devices"] for one in places if one.get("proof")}
    names = {device["device"].rpartition(" at ")[0] for listed in devices.values() for device in listed}
    drivers = {result["driver"]["version"] or result["driver"]["loaded"] for result in results}
    return {"frameworks": sorted(devices), "gpus": sorted(names), "drivers": sorted(filter(None, drivers))}
