"""Fabric Manager, without which CUDA does not start on a host with NVSwitches. It must be of the driver's version."""

import re
from typing import Dict, Sequence

from ..model import versions
from ..model.findings import warning
from ..model.host import Host
from ..model.offers import Listed
from ..packages import kernels
from ..planning.draft import Cost, Draft, Lacking
from ..state import resume
from ..system import paths

# NVIDIA's and Ubuntu's names, with the branch up to 575, and that of the rpm until then.
PACKAGE = re.compile(r"nvidia-fabric-?manager(-\d+)?")


def matching(debs: Sequence[Listed], version: str, host: Host) -> Dict[str, str]:
    """The one package for a driver, or none."""
    fitting = [deb for deb in debs if PACKAGE.fullmatch(deb.name) and versions.upstream(deb.version) == version]
    # Where a name with the branch remains beside the plain one, it is only a transition.
    return dict(sorted(fitting, key=lambda deb: (-len(deb.name), versions.package_key(deb.version, host.manager)))[-1:])


def add(draft: Draft) -> None:
    """For a driver that stays. One that cudafit installs brings it along."""
    host = draft.host
    have = [Listed(name, package.version) for name, package in host.packages.items()]
    if not host.switches or host.driver.origin != "package":
        return
    start = host.driver.loaded == host.driver.installed
    if matching(have, host.driver.installed, host):
        if resume.was_interrupted(draft.before, "fabric"):
            draft.step("fabric", "", ["its service"], resume.REASON, Cost(), packages=[], start=start)
        return

    def attempt(source: str, passed: str) -> None:
        packages = matching(draft.index.debs(source), host.driver.installed, host)
        if not packages:
            raise Lacking(f"{source} has none for driver {host.driver.installed}")
        record = {"source": source, "packages": packages}
        specs, added = draft.simulate(packages, source, {**draft.ledger, "fabric": record})
        if any(not PACKAGE.fullmatch(name) for name in [*added.remove, *set(added.install) & set(host.packages)]):
            raise Lacking(f"that of {source} would change other packages")
        if kernels.arriving(host, added):
            raise Lacking(f"that of {source} would bring a kernel")
        draft.ledger["fabric"] = record
        draft.ledger["files"].setdefault(paths.FABRIC_ENABLED, None)
        reason = f"{passed}the host has NVSwitches and driver {host.driver.installed}"
        work = {"packages": draft.native(specs), "start": start}
        draft.step("fabric", source, specs, reason, draft.accept(source, specs, added), **work)

    try:
        draft.first_of(["distro", "nvidia"], "", attempt)
    except Lacking as lack:
        fix = "Name a branch that has it in cudafit_driver, and run playbooks/upgrade.yml."
        draft.warn(warning("fabric-manager-missing", f"Fabric Manager cannot be installed: {lack}.", fix))
