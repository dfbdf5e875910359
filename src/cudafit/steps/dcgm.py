"""DCGM, NVIDIA's monitor for GPUs, with its exporter for Prometheus."""

from typing import Dict, List, NamedTuple, Tuple

from ..fit.outline import Outline
from ..model import versions
from ..model.codec import Json
from ..model.findings import Fault
from ..model.ledger import ComponentRecord
from ..model.request import Request
from ..model.words import Cause
from ..packages import managers
from ..planning.draft import Cost, Draft
from . import extras
from .base import Component

STEM = "datacenter-gpu-manager-4-"
CORE, PROFILING, EXPORTER = STEM + "core", STEM + "proprietary", "datacenter-gpu-manager-exporter"
SERVICES = ("nvidia-dcgm.service", "nvidia-dcgm-exporter.service")
# NVIDIA supports an exporter only with the DCGM that it was released for. From the tags of NVIDIA/dcgm-exporter.
PAIRS = (("4.5.3", "4.8.2"), ("4.5.2", "4.8.1"), ("4.5.1", "4.8.0"), ("4.4.2", "4.7.1"), ("4.4.1", "4.6.0"))
_CUDA_MAJORS = ("13", "12", "11")


class DcgmWork(NamedTuple):
    packages: List[str]
    services: List[str]


def _cuda_major(draft: Draft, outline: Outline) -> str:
    """Choose the newest CUDA that both the driver and every GPU can run. Driver 580 has 13, and Volta has not."""
    coming = draft.ledger.driver if draft.has_step("driver") else None
    driver = coming.version if coming else draft.host.driver.installed
    for major in _CUDA_MAJORS:
        serves_gpus = all(versions.within(major, "0", card.generation.cuda_below) for card in outline.cards)
        if serves_gpus and (not driver or versions.within(driver, draft.matrix.cuda.least_driver[major])):
            return major
    return _CUDA_MAJORS[-1]


def _releases(draft: Draft, name: str) -> Dict[str, str]:
    """List a package's versions by release, oldest first. One that is installed is the only choice."""
    if name in draft.host.packages and draft.has_package(name, ""):  # and is not torn
        listed = [draft.host.packages[name].version]
    else:
        listed = [package.version for package in draft.index.listed("nvidia") if package.name == name]
    return {versions.upstream(at): at for at in sorted(listed, key=managers.of(draft.host).version_key)}


def _pair(draft: Draft) -> Tuple[str, str]:
    """Choose the versions of DCGM and of the exporter: the newest known pair, or else the newest of each."""
    cores, exporters = _releases(draft, CORE), _releases(draft, EXPORTER)
    for core, exporter in PAIRS:
        if core in cores and exporter in exporters:
            return cores[core], exporters[exporter]
    return "".join(list(cores.values())[-1:]), "".join(list(exporters.values())[-1:])


class Dcgm(Component):
    name = "dcgm"
    disturbs_jobs = False

    def is_asked_for(self, request: Request) -> bool:
        return request.dcgm

    def _install(self, draft: Draft, outline: Outline) -> Tuple[List[str], Cost]:
        host = draft.host
        if host.wsl or not (host.manager and host.systemd):
            evidence = "cudafit_dcgm needs root, systemd, a Linux driver, and a system whose packages cudafit installs."
            raise Fault(Cause.BAD_REQUEST, evidence, "Leave it out for this host.")
        core, exporter = _pair(draft)
        packages = {f"{STEM}cuda{_cuda_major(draft, outline)}": core, CORE: core, PROFILING: core, EXPORTER: exporter}
        source, services = (
            extras.source(draft, self.name, list(packages)),
            extras.own_services(draft, self.name, SERVICES),
        )
        draft.record(self.name, ComponentRecord(source, dict.fromkeys(packages, ""), services=services))
        return extras.add_packages(draft, packages, "If the host has DCGM 3, remove datacenter-gpu-manager first.")

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        """Install it if it is asked for. Whoever has installed it, start it again after a change of driver."""
        host, is_asked_for = draft.host, self.is_asked_for(draft.request)
        specs, cost = self._install(draft, outline) if is_asked_for else ([], Cost())
        enabled = [name for name in SERVICES if host.services.get(name)]
        services = list(SERVICES) if is_asked_for else enabled
        if specs or services != enabled:
            reason = "cudafit_dcgm is true"
        elif services and (interrupted or draft.has_step("driver")):
            reason = "it stops while the driver changes"
        else:
            return
        work = DcgmWork(managers.of(host).native(specs), services)
        draft.add_step(self.name, "nvidia" if specs else "", specs or services, reason, cost, work)

    def finish_work(self, draft: Draft, work: Dict[str, Json]) -> None:
        if "driver" in work:
            work["driver"]["pauses"] = [
                name for name in reversed(work[self.name]["services"]) if name in draft.host.services
            ]
