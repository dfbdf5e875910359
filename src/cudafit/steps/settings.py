"""The module's parameters and the persistence mode, for a driver from anywhere."""

from typing import Dict, List, NamedTuple

from ..fit.outline import Outline
from ..model.findings import Fault, warning
from ..model.ledger import Ledger
from ..model.plan import FileText
from ..model.request import Request
from ..model.words import Cause
from ..planning.draft import Cost, Draft
from ..system import paths
from .base import Claims, Component


def _texts(request: Request) -> Dict[str, str]:
    texts = {}
    if request.module_parameters:
        texts[paths.MODULE_PARAMETERS] = f"options nvidia {' '.join(request.module_parameters)}\n"
    if request.persistence != "auto":
        # The daemon's own options and account differ between the sources, so its command stays.
        texts[paths.PERSISTENCE] = (
            f"[Service]\nExecStartPost=-/usr/bin/nvidia-smi -pm {int(request.persistence == 'on')}\n"
        )
    return {path: "# Written by cudafit.\n" + text for path, text in texts.items()}


class SettingsWork(NamedTuple):
    files: List[FileText]
    initramfs: bool
    units: bool
    restart: bool  # the persistence daemon


class Settings(Component):
    name = "settings"

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        """Write the settings that are asked for. One that no longer is goes with the removal step."""
        request, host = draft.request, draft.host
        wanted = _texts(request)
        if wanted and (request.scope == "user" or host.wsl or not host.systemd):
            evidence = "cudafit_module_parameters and cudafit_persistence need root, systemd and a Linux driver."
            raise Fault(Cause.BAD_REQUEST, evidence, "Leave them out for this host.")
        draft.ledger = draft.ledger._replace(settings=sorted(wanted))
        texts = [text for path, content in wanted.items() for text in draft.claim_file(path, content)]
        due = sorted(wanted) if interrupted else [text.path for text in texts]
        if not due:
            return
        has_daemon = any(name.startswith(("nvidia-persistenced", "nvidia-compute-utils")) for name in host.packages)
        work = SettingsWork(
            texts,
            initramfs=paths.MODULE_PARAMETERS in due and host.has_initramfs,
            units=paths.PERSISTENCE in due,
            restart=paths.PERSISTENCE in due and has_daemon and host.driver.loaded == host.driver.installed != "",
        )
        draft.add_step(self.name, "", due, "the driver's settings were asked for", Cost(), work)
        if paths.MODULE_PARAMETERS in due and host.driver.loaded:
            evidence = "The driver is loaded, and takes cudafit_module_parameters at the next boot."
            draft.warn(warning(Cause.DRIVER_CHANGE_DEFERRED, evidence, "Reboot when it suits you."))

    def claims(self, kept: Ledger) -> Claims:
        return Claims(files=kept.settings)
