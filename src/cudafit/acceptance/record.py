"""The record of an acceptance run, and what it shows."""

import time
from collections.abc import Sequence

from ..doctor import bundle
from ..findings import FORMAT, Json
from ..survey.host import Host


def make(kind: str, host: Host, checks: Sequence[Json], variables: dict[str, str]) -> Json:
    """With no user or host name, address, UUID or secret."""
    record = {
        "kind": kind,
        "date": time.strftime("%Y-%m-%d"),
        "passed": bool(checks) and all(check["passed"] for check in checks),
        "system": host.system,
        "setting": "WSL2" if host.wsl else "a container" if host.container else "a machine",
        "architecture": host.architecture,
        "checks": list(checks),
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
