"""Keeping a host healthy: no unattended change of driver, and the optional timer that checks it."""

from typing import List, NamedTuple, Optional

from ..fit.outline import Outline
from ..model import codec
from ..model.findings import Fault
from ..model.ledger import HealthRecord, Ledger
from ..model.plan import FileText, HealthSettings
from ..model.request import Request
from ..model.words import Cause
from ..packages import managers
from ..planning.draft import Cost, Draft
from ..system import files, paths
from .base import Claims, Component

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


# slurm.conf takes a program and no arguments.
_FOR_SLURM = f"#!/bin/sh\n# Written by cudafit, for HealthCheckProgram.\nexec {paths.HEALTH} --slurm\n"


class HealthWork(NamedTuple):
    files: List[FileText]
    settings: Optional[HealthSettings]  # where the check is to be installed


def _guard_driver(draft: Draft) -> List[FileText]:
    host = draft.host
    is_packaged = draft.ledger.driver or (host.driver.origin == "package" and host.gpus)
    if not is_packaged or host.vendor or draft.request.driver == "skip":
        return []
    return managers.of(host).guard_driver(draft)


def _claim_check(draft: Draft, interrupted: bool) -> HealthWork:
    request, matrix = draft.request, draft.matrix
    if request.scope == "user" or not draft.host.systemd:
        raise Fault(Cause.BAD_REQUEST, "cudafit_health needs root and systemd.", "Leave it out for this host.")
    of_gpus = {part: codec.dump(getattr(matrix, part)) for part in _MATRIX_PARTS}
    settings = HealthSettings(request.gpu_count, request.ignore_gpus, request.metrics_dir, of_gpus, matrix.code)
    record = HealthRecord(settings.metrics_file, files.digest(settings))
    texts = draft.claim_file(paths.HEALTH_SERVICE, _SERVICE.format(check=paths.HEALTH))
    texts += draft.claim_file(paths.HEALTH_TIMER, _TIMER)
    texts += [text._replace(mode="0755") for text in draft.claim_file(paths.HEALTH_SLURM, _FOR_SLURM)]
    for path in (paths.HEALTH, paths.HEALTH_ENABLED, record.metrics):
        draft.claim_path(path)
    is_whole = paths.HEALTH in draft.present.files and paths.HEALTH_ENABLED in draft.present.files
    is_due = bool(texts) or not is_whole or record != draft.before.health or interrupted
    draft.ledger = draft.ledger._replace(health=record)
    return HealthWork(texts, settings if is_due else None)


class Health(Component):
    name = "health"
    disturbs_jobs = False

    def is_asked_for(self, request: Request) -> bool:
        return request.health

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        guards = _guard_driver(draft)
        check = _claim_check(draft, interrupted) if self.is_asked_for(draft.request) else HealthWork([], None)
        work = check._replace(files=guards + check.files)
        names, reason = [text.path for text in work.files], "unattended upgrades must not replace a loaded driver"
        if work.settings:
            names, reason = [*names, paths.HEALTH], "cudafit_health is true"
        if names:
            draft.add_step(self.name, "", names, reason, Cost(), work)

    def claims(self, kept: Ledger) -> Claims:
        texts = [paths.UNATTENDED] if kept.driver or kept.prefix else []
        if kept.health:
            texts += [*paths.HEALTH_FILES, kept.health.metrics]
        return Claims(files=texts)
