"""The plan that undoes a ledger, less what is in use or is not cudafit's to take back."""

from typing import List

from ..fit import disturbance, requirement
from ..model.codec import Json
from ..model.findings import warning
from ..model.host import Host
from ..model.request import Request
from ..packages import repository
from ..system import paths, shared_files
from . import removal, sparing


def _is_named(stack: Json, request: Request) -> bool:
    name, _, version = stack["framework"].partition("==")
    wanted = [requirement.parse(entry) for entry in request.frameworks if isinstance(entry, str)]
    by_requirement = any(one.name == name and one.admits(version) for one in wanted)
    return {"python": stack["python"]} in request.frameworks or (stack["environment"]["ours"] and by_requirement)


def _not_narrowed(ledger: Json, request: Request) -> List[Json]:
    others = [stack["name"] for stack in ledger["stacks"] if not _is_named(stack, request)]
    if not request.frameworks or not others:
        return []
    evidence = f"cudafit_frameworks does not narrow an uninstall: every stack goes, also {', '.join(others)}."
    fix = "To remove only some, name those that stay in cudafit_frameworks, and run site.yml with cudafit_prune: true."
    return [warning("bad-request", evidence, fix)]


def _why_the_driver_is_busy(host: Host, request: Request) -> str:
    people = disturbance.people_in_the_way(host, request.end_sessions) if host.driver.loaded else []
    reasons = [f"it is in use by {', '.join(host.gpu_users)}"] if host.gpu_users else []
    if people:
        reasons.append(disturbance.at_the_desktop(people))
    return ", and ".join(reasons)


def plan(ledger: Json, host: Host, request: Request) -> Json:
    """Keep a stack or a driver that is in use, and a driver that replaced the admin's, each with its source."""
    in_use = sparing.spare(ledger, [], host)
    findings = _not_narrowed(ledger, request) + in_use.findings
    driver, busy = ledger["driver"], _why_the_driver_is_busy(host, request)
    gone = ("driver", "repository", "local_repo", "profile", "containers", "health", "fabric", "prefix")
    kept = {**ledger, **dict.fromkeys(gone), "settings": [], "stacks": in_use.stacks}
    waits = bool(in_use.stacks)
    if in_use.stacks:
        kept.update(prefix=ledger["prefix"], local_repo=ledger["local_repo"])
    if driver and driver["replaced"]:
        kept["driver"] = driver
        evidence = f"Driver {driver['version']} stays: it replaced {driver['replaced']}, and cudafit never downgrades."
        findings.append(warning("driver-kept", evidence, "Remove its packages if the host needs none."))
    elif driver and busy:
        kept["driver"], waits = driver, True
        fix = "Run the uninstall again when the GPU is idle." if host.gpu_users else disturbance.END_SESSIONS
        findings.append(warning("driver-kept", f"Driver {driver['version']} stays: {busy}.", fix))
    elif driver and host.driver.loaded and host.desktop_runs:
        findings.append(disturbance.desktop_needs_reboot("removed"))
    if ledger["fabric"] and host.gpu_users:
        kept["fabric"], waits = ledger["fabric"], True
        evidence = f"Fabric Manager stays: the GPUs are in use by {', '.join(host.gpu_users)}."
        findings.append(warning("driver-kept", evidence, "Run the uninstall again when they are idle."))
    runtime_stays = ledger["containers"] and shared_files.uses_runtime(host.files.get(paths.DOCKER, ""))
    if runtime_stays:
        evidence = f"NVIDIA's container toolkit stays: {paths.DOCKER} now makes it the default, or has settings for it."
        findings.append(warning("package-kept", evidence, "Take those out, and run the uninstall again."))
    if runtime_stays or kept["fabric"] or repository.is_used(kept):
        kept["repository"] = ledger["repository"]
    work = removal.plan(ledger, kept, host, thorough=True)
    work.update(aside=ledger["aside"], ldconfig=work["ldconfig"] or removal.moves_library(ledger["aside"]))
    findings += [*removal.left_behind(work), *sparing.saved_work(ledger, work, host)]
    return {"outcome": {"status": "deferred" if waits else "absent"}, "removal": work, "findings": findings}
