"""The package sources of a Debian or Ubuntu host."""

import os
from typing import Dict, List, Optional, Sequence

from ...model.findings import Fault
from ...model.mirror import Wanting
from ...model.offers import Keyring, Listed, LocalRepoFile, Origin, Pins, Transaction
from ...model.request import Request
from ...model.words import Cause
from ...planning.index import PackageIndex
from ...system import files, paths
from ...system.download import same_url
from .. import mirror_layout
from ..session import Session
from . import keyring, local_repo
from . import sandbox as apt_sandbox
from .pins import list_line

_HOST_FIX = "Mend or disable that source, so that `apt-get update` passes."


class AptIndex(PackageIndex):
    def __init__(self, session: Session, request: Request, origin: Origin, local: Optional[LocalRepoFile]) -> None:
        """`local` describes the cudnn-local-repo file where the controller has it."""
        self.session, self.request, self.origin, self.local = session, request, origin, local

    def _bare_sandbox(self) -> apt_sandbox.Sandbox:
        replaced = self.origin.list_path if self.origin.managed else ""
        return self.session.once(
            "sandbox", lambda: apt_sandbox.Sandbox(self.session.directory(), replaced, self.request)
        )

    def _sandbox(self) -> apt_sandbox.Sandbox:
        def update() -> apt_sandbox.Sandbox:
            sandbox = self._bare_sandbox()
            self.session.before_reading(
                "distro", lambda: Wanting(sandbox.origins, sandbox.index_urls(sandbox.host_lists))
            )
            sandbox.reuse_host_lists()
            sandbox.update(sandbox.host_lists, mirror_layout.FIX if self.request.mirror_url else _HOST_FIX)
            return sandbox

        return self.session.once("apt", update)

    def _before_nvidia(self) -> None:
        names = (keyring.FILE, "InRelease", "Packages")
        self.session.before_reading("nvidia", lambda: Wanting(urls=[f"{self.origin.url}/{name}" for name in names]))

    def _fetch_keyring(self) -> keyring.Fetched:
        origin = self.origin
        return keyring.fetch(origin.url, origin.sha256, origin.fingerprint, self.session.directory())

    def _keyring(self) -> keyring.Fetched:
        self._before_nvidia()
        return self.session.once("keyring", self._fetch_keyring)

    def _nvidia_lists(self) -> Dict[str, str]:
        def update() -> Dict[str, str]:
            self._before_nvidia()
            keys = paths.NVIDIA_KEYRING
            if not self.origin.has_keyring:
                keys = self.session.directory() + "/nvidia.gpg"
                files.write(keys, self._keyring().keys)
            lists = {"nvidia.list": list_line(self.origin.url, keys)}
            self._sandbox().update(lists, "Check cudafit_repo_url, and that the mirror is whole.")
            return lists

        return self.session.once("nvidia lists", update) if self.origin.managed else {}

    def _local_lists(self) -> Dict[str, str]:
        def update() -> Dict[str, str]:
            directory = self.session.directory() + "/local"
            os.mkdir(directory)
            files.write(directory + "/Packages", self.local_repo().index_)
            # Only for the simulation. The real install verifies the repository with its own keyring.
            lists = {"local.list": f"deb [trusted=yes] copy:{directory} /\n"}
            self._sandbox().update(lists, "Download the cudnn-local-repo file again.")
            return lists

        return self.session.once("local lists", update)

    def _entries(self, source: str) -> List[Dict[str, str]]:
        def read() -> List[Dict[str, str]]:
            if source == "nvidia" and not self.origin.managed:
                self._before_nvidia()
            lists = (self._nvidia_lists() if source == "nvidia" else {}) or self._sandbox().host_lists
            entries = self._sandbox().entries(lists)
            if source == "nvidia":
                return [fields for url, fields in entries if same_url(url, self.origin.url)]
            theirs = ("/compute/cuda/repos/", "-local", self.origin.url.partition("://")[2])
            return [fields for url, fields in entries if not any(sign in url for sign in theirs)]

        return self.session.once(source, read)

    def listed(self, source: str) -> List[Listed]:
        return [Listed(fields["Package"], fields["Version"]) for fields in self._entries(source)]

    def keyring(self) -> Keyring:
        fetched = self._keyring()
        listed = (
            [fetched.sha256] if self.origin.sha256 else [fields.get("SHA256") for fields in self._entries("nvidia")]
        )
        if fetched.sha256 not in listed:
            fetched = self._fetch_keyring()  # a mirror may have been in the middle of replacing it
        if fetched.sha256 not in listed:
            raise Fault(
                Cause.CHECKSUM_MISMATCH, f"The repository's signed index does not list {fetched.url}.", keyring.FIX
            )
        return Keyring(fetched.url, fetched.sha256, fetched.size)

    def local_repo(self) -> LocalRepoFile:
        self.local = self.local or local_repo.read(self.request.cudnn_local_repo)
        return self.local

    def simulate(self, specs: Sequence[str], pins: Pins, sources: Sequence[str]) -> Transaction:
        lists = dict(self._sandbox().host_lists)
        lists.update(self._nvidia_lists() if "nvidia" in sources else {})
        lists.update(self._local_lists() if "local" in sources else {})
        return self._sandbox().simulate(lists, specs, pins.text)
