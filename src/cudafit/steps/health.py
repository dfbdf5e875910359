"""Keeping a host healthy: no unattended change of driver, and the optional timer that checks it."""

import shlex
from typing import List

from ..model.codec import Json
from ..model.findings import Fault
from ..packages.kinds import DRIVER_PACKAGE, PREBUILT_MODULES, matching
from ..planning.draft import Cost, Draft
from ..state import resume
from ..system import files, paths

_UNATTENDED = f"""// Written by cudafit. Replacing a loaded driver breaks every new GPU job until a reboot.
Unattended-Upgrade::Package-Blacklist {{ "{DRIVER_PACKAGE.pattern}"; }};
"""
_NOT_HELD = "// Written by cudafit. Prebuilt modules are upgraded with their kernel, so nothing is held back.\n"
_SERVICE = """# Written by cudafit.
[Unit]
Description=Check the GPUs and their driver

[Service]
Type=oneshot
ExecStart={check} --metrics
SuccessExitStatus=1
TimeoutStartSec=120
Nice=10
"""
_TIMER = """# Written by cudafit.
[Unit]
Description=Check the GPUs and their driver every five minutes

[Timer]
OnActiveSec=1min
OnUnitActiveSec=5min
RandomizedDelaySec=30

[Install]
WantedBy=timers.target
"""
_MATRIX_PARTS = ("generations", "pci_devices", "gpu_names", "cuda")


def _guard(draft: Draft) -> List[Json]:
    """On a dnf host the version locks do this."""
    host = draft.host
    packaged = draft.ledger["driver"] or (host.driver.origin == "package" and host.gpus)
    if host.manager != "apt" or not packaged or host.vendor or draft.request.driver == "skip":
        return []
    if matching(PREBUILT_MODULES, {*host.packages, *draft.changes} - set(draft.removals)):
        # Holding them back would let the next kernel arrive without its module. An earlier list is emptied.
        return draft.claim_file(paths.UNATTENDED, _NOT_HELD) if paths.UNATTENDED in draft.ledger["files"] else []
    return draft.claim_file(paths.UNATTENDED, _UNATTENDED)


def add(draft: Draft) -> None:
    request, host = draft.request, draft.host
    texts, settings = _guard(draft), None
    if request.health:
        if request.scope == "user" or not host.systemd:
            raise Fault("bad-request", "cudafit_health needs root and systemd.", "Leave it out for this host.")
        wanted = {name: getattr(request, name) for name in ("gpu_count", "ignore_gpus", "metrics_dir")}
        wanted.update(matrix={part: draft.matrix[part] for part in _MATRIX_PARTS}, code=draft.matrix.get("code"))
        record = {"digest": files.digest(wanted), "metrics": request.metrics_dir + "/cudafit.prom"}
        # slurm.conf takes a program and no arguments.
        for_slurm = (
            f"#!/bin/sh\n# Written by cudafit, for HealthCheckProgram.\nexec {shlex.quote(paths.HEALTH)} --slurm\n"
        )
        own = {paths.HEALTH_SERVICE: _SERVICE.format(check=paths.HEALTH), paths.HEALTH_TIMER: _TIMER}
        due = [text for path, content in own.items() for text in draft.claim_file(path, content)]
        due += [{**text, "mode": "0755"} for text in draft.claim_file(paths.HEALTH_SLURM, for_slurm)]
        for path in (paths.HEALTH, paths.HEALTH_ENABLED, record["metrics"]):
            draft.ledger["files"].setdefault(path, None)
        whole = paths.HEALTH in host.files and paths.HEALTH_ENABLED in host.files
        stale = record != draft.before["health"] or resume.was_interrupted(draft.before, "health")
        settings = wanted if due or not whole or stale else None
        draft.ledger["health"] = record
        texts += due
    if texts or settings:
        names = [text["path"] for text in texts] + [paths.HEALTH] * bool(settings)
        reason = "cudafit_health is true" if settings else "unattended upgrades must not replace a loaded driver"
        draft.step("health", "", names, reason, Cost(), files=texts, settings=settings)
