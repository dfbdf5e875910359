"""dnf, as a PackageManager."""

import io
import os
from typing import Any, Dict, List, Optional, Sequence, Tuple

from ...model import versions
from ...model.codec import omitting
from ...model.findings import Fault
from ...model.host import Host, Package, Present, Source
from ...model.ledger import Ledger
from ...model.matrix import System
from ...model.offers import LocalRepoFile, Origin, Pins
from ...model.plan import FileText
from ...model.request import Request
from ...model.words import Cause
from ...planning.draft import Cost, Draft
from ...planning.index import PackageIndex
from ...system import files, os_release, paths, process
from .. import kernels, mirror_layout, repository
from ..base import PackageManager, RepositoryWork
from ..kinds import KEY_PACKAGE
from ..session import Session
from . import database, index, pins
from .pins import EPEL, LOCK_PLUGIN


def _claim_repository(draft: Draft, text: str) -> List[FileText]:
    """Record NVIDIA's repository, and return the key and the repository file where those are due."""
    old, record = draft.ledger.repository, repository.record_of(draft.origin)
    texts = []
    if draft.origin.managed:
        key = old.key if old and old.key and old._replace(key=None) == record else draft.index.keyring()
        record = record._replace(key=key)
        if draft.specs:
            draft.claim_package(key.package, root=True)  # dnf imports it with the first package
        texts = draft.claim_file(paths.RPM_KEY, key.text) + draft.claim_file(draft.origin.list_path, text)
    draft.ledger = draft.ledger._replace(repository=record)
    return texts


class Dnf(PackageManager):
    name = "dnf"
    cache_directory = "/var/cache/dnf"
    initramfs_command = ("dracut", "--force")
    removal_command = "sudo dnf remove"
    headers_prefix = "kernel-devel-"

    def is_native(self) -> bool:
        return os_release.uses_rpm()

    def known_packages(self) -> Dict[str, Package]:
        return database.known()

    def sources(self) -> List[Source]:
        return database.sources()

    def owner(self, path: str) -> str:
        answer = process.run(["rpm", "--query", "--queryformat", r"%{NAME}\n", "--file", "--", path])
        return answer.out.partition("\n")[0] if answer.status == 0 else ""

    def version_key(self, version: str) -> Tuple[Any, ...]:
        return versions.rpm_key(version)

    def index(self, session: Session, request: Request, origin: Origin, local: Optional[LocalRepoFile]) -> PackageIndex:
        return index.DnfIndex(session, request, origin)

    def source_file(self, system: System, architecture: str) -> str:
        return paths.RPM_REPOSITORY

    def simulate_removal(self, names: Sequence[str]) -> List[str]:
        return index.simulate_removal(names)

    def pins(self, draft: Draft, ledger: Ledger) -> Pins:
        return pins.pins(ledger, draft.host, draft.origin, draft.matrix, guard=draft.request.driver != "skip")

    def helpers(self, draft: Draft, pins: Pins) -> List[str]:
        needed = [LOCK_PLUGIN] if pins.locks else []
        if "epel" in draft.package_sources:
            needed.append(EPEL)
        return needed

    def is_helper(self, package: str) -> bool:
        return package == LOCK_PLUGIN or package.startswith(KEY_PACKAGE)

    def claimed_packages(self, kept: Ledger) -> List[str]:
        needed = [EPEL] if kept.driver else []
        if kept.prefix and paths.LOCKS in kept.edits:
            needed.append(LOCK_PLUGIN)
        return needed

    def why_needed(self, package: str, present: Present) -> str:
        if package == LOCK_PLUGIN and database.their_locks(present.files.get(paths.LOCKS, "")):
            return "you have locks of your own"
        return ""

    def native(self, specs: Sequence[str]) -> List[str]:
        return [spec.replace("=", "-") for spec in specs]

    def add_repository_step(self, draft: Draft) -> None:
        kept = draft.kept()
        wanted = self.pins(draft, kept)
        texts = _claim_repository(draft, wanted.text) if kept.uses_nvidias_repository() or kept.repository else []
        if wanted.stream:
            texts += draft.claim_file(paths.STREAM, pins.stream_text(wanted.stream))
        listed = draft.present.files.get(paths.LOCKS, "")
        locks_due = files.with_block(listed, wanted.locks) != listed
        cost = Cost()
        if wanted.locks:
            draft.ledger.edits.setdefault(paths.LOCKS, None)
            cost = draft.accept("distro", *self.simulate(draft, {LOCK_PLUGIN: ""}, "distro", kept))
        if not (texts or locks_due or draft.specs):
            return
        helpers = [name for name in (EPEL, LOCK_PLUGIN) if name in draft.changes]
        names = helpers + [text.path for text in texts]
        if locks_due:
            names.append(paths.LOCKS)
        reason = "the stream, locks and exclusions keep dnf upgrade from moving the driver or cuDNN"
        work = RepositoryWork(
            texts, helpers=helpers, locks=wanted.locks, locks_due=locks_due, rest=omitting("first_files")
        )
        draft.add_step(
            "repository", "", names or ["dnf's settings"], reason if names else "packages are due", cost, work
        )

    def headers(self, host: Host) -> Dict[str, str]:
        wanted = {self.headers_prefix + release: "" for release in kernels.to_build_for(host)}
        newest = host.packages.get("kernel-core-" + "".join(kernels.releases(host)[-1:]))
        if newest:
            # dkms requires it, and the latest one would bring the latest kernel.
            wanted["kernel-devel-matched"] = newest.version
        return wanted

    def find_dkms(self, draft: Draft) -> None:
        """Add EPEL, which has DKMS for RHEL and its relatives, and which Rocky and Alma offer as a package."""
        offered = {package.name for package in draft.index.listed("distro")}
        if "dkms" in {*offered, *draft.host.packages}:
            return
        if EPEL in offered and EPEL not in draft.host.packages:
            draft.package_sources.append("epel")
        elif all(package.name != "dkms" for package in draft.index.listed("nvidia")):
            major = draft.host.system.partition(":")[2]
            command = f"sudo dnf install https://dl.fedoraproject.org/pub/epel/epel-release-latest-{major}.noarch.rpm"
            evidence = "The driver needs DKMS, and no enabled repository has it."
            raise Fault(Cause.DRIVER_MISSING, evidence, "Add or enable EPEL, and run again.", command)

    def prepare_access(self, request: Request, proxy: str) -> None:
        parser, text = database.sections(files.read("/etc/dnf/dnf.conf")), io.StringIO()
        settings = {"proxy": proxy, "sslcacert": paths.AUTHORITIES if request.ca_file else ""}
        if request.mirror_url:
            settings.update(reposdir=paths.DOWNLOADS + "/repos", cachedir=paths.DOWNLOADS + "/dnf")
            os.makedirs(settings["reposdir"], exist_ok=True)
            for path, content in database.repository_files().items():
                rewritten = mirror_layout.rpm_repositories(content, request.mirror_url)
                files.write(f"{settings['reposdir']}/{os.path.basename(path)}", rewritten, 0o600)
        parser.read_dict({"main": {name: value for name, value in settings.items() if value}})
        parser.write(text)
        files.write(paths.DNF_SETTINGS, text.getvalue(), 0o600)
