"""NVIDIA's container toolkit, and its runtime in Docker's settings."""

from typing import List

from ..model.findings import Fault, warning
from ..planning.draft import Cost, Draft, Lacking
from ..state import resume
from ..system import paths, shared_files

PACKAGE = "nvidia-container-toolkit"


def add(draft: Draft) -> None:
    if not draft.request.containers:
        return
    host, old = draft.host, draft.before["containers"]
    record = old or {"source": "" if PACKAGE in host.packages else "nvidia", "packages": {PACKAGE: ""}}
    settings = host.files.get(paths.DOCKER, "")
    edit_due = shared_files.with_runtime(settings) != settings
    specs: List[str] = []
    cost = Cost()
    draft.ledger["containers"] = record
    if PACKAGE not in host.packages:
        record["source"] = "nvidia"
        try:
            if all(deb.name != PACKAGE for deb in draft.index.debs("nvidia")):
                raise Lacking(f"NVIDIA's repository for {host.system} does not have it")
            specs, added = draft.simulate(record["packages"], "nvidia", draft.ledger)
            draft.guard_library("nvidia", added)
        except Lacking as lack:
            fix = "Install it from NVIDIA's libnvidia-container repository, and run again."
            raise Fault("no-source", f"{PACKAGE} cannot be installed: {lack}.", fix) from None
        cost = draft.accept("nvidia", specs, added)
    if edit_due:
        draft.ledger["edits"].setdefault(paths.DOCKER, None)
    edit_due = edit_due or resume.was_interrupted(draft.before, "containers")
    if specs or edit_due:
        names = specs + [f"the nvidia runtime in {paths.DOCKER}"] * edit_due
        work = {"packages": draft.native(specs), "reload": host.docker_runs}
        draft.step("containers", "nvidia" * bool(specs), names, "cudafit_containers is true", cost, **work)
    if specs and host.docker_runs:
        evidence = "Docker takes --runtime=nvidia at once, and --gpus only once it has been restarted."
        fix = "A restart stops its containers, so cudafit leaves that to you."
        draft.warn(warning("container-runtime-missing", evidence, fix, "sudo systemctl restart docker"))
