"""NVIDIA's container toolkit, and its runtime in Docker's settings."""

from typing import List, NamedTuple

from ..fit.outline import Outline
from ..model.findings import warning
from ..model.host import Present
from ..model.ledger import ComponentRecord, Ledger
from ..model.request import Request
from ..model.words import Cause
from ..packages import managers
from ..planning.draft import Draft
from ..system import paths, shared_files
from . import extras
from .base import Claims, Component, Staying, Uninstalling

PACKAGE = "nvidia-container-toolkit"
_ELSEWHERE = "Install it from NVIDIA's libnvidia-container repository, and run again."


class ContainersWork(NamedTuple):
    packages: List[str]
    reload: bool  # Docker


class Containers(Component):
    name = "containers"
    disturbs_jobs = False

    def is_asked_for(self, request: Request) -> bool:
        return request.containers

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        if not self.is_asked_for(draft.request):
            return
        settings = draft.present.files.get(paths.DOCKER, "")
        lacks_runtime = shared_files.with_runtime(settings) != settings
        is_missing = PACKAGE not in draft.host.packages
        record = draft.before.containers or ComponentRecord("", {PACKAGE: ""})
        if is_missing:
            record = record._replace(source="nvidia")
        draft.ledger = draft.ledger._replace(containers=record)
        specs, cost = extras.add_packages(draft, record.packages, _ELSEWHERE)
        names = list(specs)
        if lacks_runtime:
            draft.ledger.edits.setdefault(paths.DOCKER, None)
        if lacks_runtime or interrupted:
            names.append(f"the nvidia runtime in {paths.DOCKER}")
        if names:
            work = ContainersWork(managers.of(draft.host).native(specs), draft.present.docker_runs)
            draft.add_step(self.name, "nvidia" if specs else "", names, "cudafit_containers is true", cost, work)
        if specs and draft.present.docker_runs:
            evidence = "Docker takes --runtime=nvidia at once, and --gpus only once it has been restarted."
            fix = "A restart stops its containers, so cudafit leaves that to you."
            draft.warn(warning(Cause.CONTAINER_RUNTIME_MISSING, evidence, fix, "sudo systemctl restart docker"))

    def is_built_upon(self, present: Present) -> bool:
        return shared_files.uses_runtime(present.files.get(paths.DOCKER, ""))

    def claims(self, kept: Ledger) -> Claims:
        return Claims(list(kept.containers.packages), [paths.DOCKER]) if kept.containers else Claims()

    def at_uninstall(self, situation: Uninstalling) -> Staying:
        if not (situation.ledger.containers and self.is_built_upon(situation.present)):
            return Staying()
        evidence = f"NVIDIA's container toolkit stays: {paths.DOCKER} now makes it the default, or has settings for it."
        return Staying(
            [self.name], [warning(Cause.PACKAGE_KEPT, evidence, "Take those out, and run the uninstall again.")]
        )
