"""The CDI file, from which containerd and Podman learn of the GPUs. It names the driver's files."""

from typing import List, NamedTuple

from ..fit.outline import Outline
from ..model import versions
from ..model.ledger import ComponentRecord
from ..model.plan import FileText
from ..model.request import Request
from ..planning.draft import Cost, Draft
from . import containers, extras
from .base import Component

FILE = "/var/run/cdi/nvidia.yaml"
NVIDIAS_SERVICE, NVIDIAS_SERVICE_FROM = "nvidia-cdi-refresh.service", "1.18"  # which writes that same file
OUR_SERVICE = "cudafit-cdi.service"
_UNIT_FILE = "/etc/systemd/system/" + OUR_SERVICE
_UNIT = f"""# Written by cudafit.
[Unit]
Description=Describe the GPUs to containerd and Podman
After=nvidia-persistenced.service nvidia-fabricmanager.service
Before=containerd.service podman-restart.service

[Service]
Type=oneshot
RemainAfterExit=yes
TimeoutStartSec=300
ExecStartPre=-/usr/bin/nvidia-ctk system create-device-nodes --control-devices --load-kernel-modules
ExecStart=/usr/bin/nvidia-ctk cdi generate --output={FILE}
ExecStop=/bin/rm -f {FILE}

[Install]
WantedBy=multi-user.target
"""


class CdiWork(NamedTuple):
    files: List[FileText]
    service: str


def _service(draft: Draft) -> str:
    """Choose the toolkit's own where it has one, unless the host has cudafit's from an earlier toolkit."""
    toolkit = draft.changes.get(containers.PACKAGE) or draft.host.packages.get(containers.PACKAGE)
    has_its_own = toolkit and versions.within(versions.upstream(toolkit.version), NVIDIAS_SERVICE_FROM)
    return NVIDIAS_SERVICE if has_its_own and _UNIT_FILE not in draft.before.files else OUR_SERVICE


class Cdi(Component):
    name = "cdi"
    disturbs_jobs = False

    def is_asked_for(self, request: Request) -> bool:
        return request.containers

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        """Keep the file up to date for as long as the host has cudafit's record of it, asked for or not."""
        host, is_new = draft.host, self.name not in draft.before.components
        if (is_new and not self.is_asked_for(draft.request)) or not (host.gpus and host.systemd) or host.container:
            return
        if not draft.has_package(containers.PACKAGE, ""):
            return
        service = _service(draft)
        texts = draft.claim_file(_UNIT_FILE, _UNIT) if service == OUR_SERVICE else []
        if service == OUR_SERVICE:
            draft.record(self.name, ComponentRecord("", {}, [_UNIT_FILE], [service]))
        else:
            draft.record(self.name, ComponentRecord("", {}, services=extras.own_services(draft, self.name, [service])))
        if is_new or texts or interrupted or not host.services.get(service):
            reason = "containerd and Podman find the GPUs by it"
        elif draft.has_step("driver"):
            reason = "it names the driver's files"
        else:
            return
        draft.add_step(self.name, "", [FILE], reason, Cost(), CdiWork(texts, service))
