"""apt, as a PackageManager."""

import os
from typing import Any, Dict, List, Optional, Sequence, Tuple

from ...model import versions
from ...model.host import Host, Package, Source
from ...model.ledger import Ledger
from ...model.matrix import System
from ...model.offers import LocalRepoFile, Origin, Pins
from ...model.plan import FileText
from ...model.request import Request
from ...planning.draft import Draft
from ...planning.index import PackageIndex
from ...system import files, os_release, paths, process
from .. import kernels, mirror_layout
from ..base import PackageManager
from ..kinds import DRIVER_PACKAGE, PREBUILT_MODULES, matching
from ..session import Session
from . import database, dpkg, pins, repository_step, sandbox
from .index import AptIndex

_MAIN_SETTINGS = "/etc/apt/apt.conf"
# Ansible's apt module installs it by itself, so the ledger must know of it.
_BINDINGS = "python3-apt"
_HOLD_DRIVER = f"""// Written by cudafit. Replacing a loaded driver breaks every new GPU job until a reboot.
Unattended-Upgrade::Package-Blacklist {{ "{DRIVER_PACKAGE.pattern}"; }};
"""
_HOLD_NOTHING = "// Written by cudafit. Prebuilt modules are upgraded with their kernel, so nothing is held back.\n"


class Apt(PackageManager):
    name = "apt"
    cache_directory = "/var/cache/apt"
    removal_command = "sudo apt-get purge"
    takes_local_repo = True
    removes_while_installing = True

    def is_native(self) -> bool:
        return not os_release.uses_rpm()

    def known_packages(self) -> Dict[str, Package]:
        return database.known()

    def sources(self) -> List[Source]:
        return database.sources()

    def owner(self, path: str) -> str:
        spellings = [path, path.replace("/usr/lib/", "/lib/", 1)]
        return process.run(["dpkg-query", "--search", "--", *spellings]).out.partition(":")[0]

    def version_key(self, version: str) -> Tuple[Any, ...]:
        return versions.dpkg_key(version)

    def index(self, session: Session, request: Request, origin: Origin, local: Optional[LocalRepoFile]) -> PackageIndex:
        return AptIndex(session, request, origin, local)

    def source_file(self, system: System, architecture: str) -> str:
        return paths.nvidia_list(system.repo, architecture)

    def simulate_removal(self, names: Sequence[str]) -> List[str]:
        return sandbox.simulate_purge(names)

    def pins(self, draft: Draft, ledger: Ledger) -> Pins:
        return Pins(pins.preferences(ledger, draft.host, draft.origin))

    def helpers(self, draft: Draft, pins: Pins) -> List[str]:
        return [_BINDINGS]

    def is_helper(self, package: str) -> bool:
        return package == _BINDINGS

    def add_repository_step(self, draft: Draft) -> None:
        repository_step.add(draft)

    def headers(self, host: Host) -> Dict[str, str]:
        wanted = {self.headers_prefix + release: "" for release in kernels.to_build_for(host)}
        # For later kernels. Only at the version of the image's metapackage: a later one could bring a new kernel.
        for flavour in kernels.flavours(host):
            wanted[self.headers_prefix + flavour] = host.packages[kernels.IMAGE + flavour].version
        if host.kernel_compiler and not host.container:
            wanted[host.kernel_compiler] = ""
        return wanted

    def replacing_command(self, draft: Draft, specs: Sequence[str]) -> List[str]:
        settings = [f"-oDPkg::Lock::Timeout={draft.request.lock_timeout}", "-oDpkg::Options::=--force-confold"]
        return ["apt-get", "install", "--yes", "--no-install-recommends", "--allow-downgrades", *settings, *specs]

    def guard_driver(self, draft: Draft) -> List[FileText]:
        after = {*draft.host.packages, *draft.changes} - set(draft.removals)
        if not matching(PREBUILT_MODULES, after):
            return draft.claim_file(paths.UNATTENDED, _HOLD_DRIVER)
        # Holding them back would let the next kernel arrive without its module. An earlier list is emptied.
        return draft.claim_file(paths.UNATTENDED, _HOLD_NOTHING) if paths.UNATTENDED in draft.ledger.files else []

    def unfinished_packages(self, ledger: Ledger, host: Host) -> Optional[List[str]]:
        halfway = sorted(name for name, package in host.packages.items() if package.state != "installed")
        if halfway or host.dpkg_interrupted or dpkg.unmarked(ledger, host.packages):
            return halfway
        return None

    def prepare_access(self, request: Request, proxy: str) -> None:
        settings = f'#include "{_MAIN_SETTINGS}";\n' if os.path.exists(_MAIN_SETTINGS) else ""
        if request.mirror_url:
            mirrored = sandbox.Sandbox(paths.DOWNLOADS + "/apt", "", request)
            mirrored.update(mirrored.host_lists, mirror_layout.FIX)
            settings += mirrored.sources_settings
        settings += sandbox.network_settings(proxy, paths.AUTHORITIES if request.ca_file else "")
        files.write(paths.APT_LAST_SETTINGS, settings, 0o600)
        # apt reads APT_CONFIG, then apt.conf.d, and then its main file, and the last value wins. So our settings take
        # the place of the main file, and begin by including the host's.
        files.write(paths.APT_SETTINGS, f'Dir::Etc::main "{paths.APT_LAST_SETTINGS}";\n', 0o600)
