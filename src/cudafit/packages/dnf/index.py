"""The package sources of a RHEL, Rocky or Alma host, read by the real dnf into a temporary directory."""

import hashlib
import inspect
import io
import json
import os
import re
import shutil
import subprocess
import tarfile
import tempfile
from typing import Any, Dict, List, Sequence

from ...model.codec import Json
from ...model.findings import Fault, Unreachable
from ...model.offers import Change, Listed, Transaction
from ...model.request import Request
from ...planning.index import Packages
from ...system import download, files, openpgp, paths, process
from ...system.download import same_url
from .. import mirror_layout
from ..apt import keyring
from ..repository import Origin
from ..session import Session
from . import database as dnf_database
from . import helper as dnf_helper
from . import pins as dnf_pins


def _ask(question: str, scratch: str, texts: Dict[str, str], **given: Any) -> Any:
    """`texts` are the repository files in force, by name."""
    program = shutil.which("dnf", path=process.SYSTEM_PATH) or ""
    python = re.match(r"#!\s*(\S+)", files.read(program))
    if not python:
        raise Fault("unsupported-os", "This host has no dnf, or one that is not version 4.", "Install the dnf package.")
    with tempfile.TemporaryDirectory(dir=scratch) as repositories:
        for name, text in texts.items():
            files.write(f"{repositories}/{os.path.basename(name)}", text, 0o600)
        asked = json.dumps({"question": question, "scratch": scratch, "repositories": [repositories], **given})
        result = process.run([python.group(1), "-Bsc", inspect.getsource(dnf_helper), asked], timeout=900)
    told = json.loads(result.out.partition(dnf_helper.MARK)[2] or "null") or {"error": result.last_words()}
    if told.get("unreachable"):
        raise Unreachable(f"dnf cannot read a repository: {told['error']}", "Mend or disable it, or fill the mirror.")
    if "error" in told:
        what = " ".join([question, *given.get("specs", [])])
        fix = "Resolve that conflict, or choose another source."
        raise Fault("apt-dependency-conflict", f"dnf cannot {what}: {told['error'][:600]}", fix)
    return told["answer"]


def _key(package: Json) -> str:
    return dnf_database.key_of(package["name"], package["version"], package["architecture"])


def simulate_removal(names: Sequence[str]) -> List[str]:
    with tempfile.TemporaryDirectory(prefix="cudafit-") as scratch:
        return list(map(_key, _ask("remove", scratch, {}, specs=list(names))["remove"]))


class DnfIndex(Packages):
    def __init__(self, session: Session, request: Request, origin: Origin) -> None:
        self.session, self.request, self.origin = session, request, origin

    def _ask(self, question: str, texts: Dict[str, str], **given: Any) -> Any:
        return _ask(question, self.session.directory(), texts, **given)

    def _mirrored(self, source: str, texts: Dict[str, str]) -> Dict[str, str]:
        mirror = self.request.mirror_url
        self.session.before_reading(
            source, lambda: {"rpm": mirror_layout.rpm_origins(self._ask("repositories", texts), mirror)}
        )
        return {name: mirror_layout.rpm_repositories(text, mirror) for name, text in texts.items()} if mirror else texts

    def _epel(self) -> Dict[str, str]:
        """The repository files that epel-release would bring."""
        release = next(one for one in self._listed("distro") if one["name"] == dnf_pins.EPEL)
        self.session.before_reading("epel-release", lambda: {"files": [release]})
        with tempfile.TemporaryFile() as file:
            if release["url"].startswith("file://"):
                file.write(files.read_bytes(release["url"][len("file://") :]))
                file.seek(0)
            else:
                download.save(release["url"], "dnf's repositories", file, release["sha256"])
            unpacked = subprocess.run(
                ["rpm2archive", "-"], stdin=file, stdout=subprocess.PIPE, env=process.environment(), check=False
            )
        if unpacked.returncode:
            raise Fault("no-source", f"{release['url']} cannot be unpacked.", "Install epel-release, and run again.")
        with tarfile.open(fileobj=io.BytesIO(unpacked.stdout)) as archive:
            members = {one.name: archive.extractfile(one) for one in archive if one.name.endswith(".repo")}
            return {name: member.read().decode() for name, member in members.items() if member}

    def _texts(self, source: str) -> Dict[str, str]:
        def read() -> Dict[str, str]:
            if source == "nvidia":
                own = {paths.RPM_REPOSITORY: dnf_pins.repository_text(self.origin.url, True)}
                where = {"rpm": {self.origin.url: {}}, "urls": [self._key_url()]}
                self.session.before_reading(source, lambda: where)
                return own if self.origin.managed else self._texts("distro")
            theirs = {
                path: text for path, text in dnf_database.repository_files().items() if path != paths.RPM_REPOSITORY
            }
            return self._mirrored(source, self._epel() if source == "epel" else theirs)

        return self.session.once("files of " + source, read)

    def _listed(self, source: str) -> List[Json]:
        def read() -> List[Json]:
            listed = self._ask("packages", self._texts(source))
            here = [one for one in listed if one["architecture"] in ("noarch", os.uname().machine)]
            ours = [same_url(one["url"].rpartition("/")[0], self.origin.url) for one in here]
            return [one for one, is_nvidias in zip(here, ours) if is_nvidias == (source == "nvidia")]

        return self.session.once(source, read)

    def debs(self, source: str) -> List[Listed]:
        return [Listed(_key(one), one["version"]) for one in self._listed(source)]

    def _key_url(self) -> str:
        return f"{self.origin.url}/{self.origin.key_file}"

    def keyring(self) -> Json:
        self._texts("nvidia")
        url, origin = self._key_url(), self.origin
        body = download.required(url, "cudafit_repo_url", download.fetch(url, "cudafit_repo_url"))
        # NVIDIA's images check the file less its Version line, and so does the matrix.
        sums = [hashlib.sha256(data).hexdigest() for data in (body, re.sub(rb"(?m)^Version.*\n", b"", body))]
        if origin.sha256 not in ("", *sums):
            evidence = f"{url} has the SHA-256 {sums[0]}, not the expected {origin.sha256}."
            raise Fault("checksum-mismatch", evidence, keyring.FIX)
        # rpm would trust every key of the file.
        keys = list(openpgp.keys(body))
        if len(keys) != 1 or origin.fingerprint not in ("", *keys):
            raise Fault("apt-key-invalid", f"{url} is not the key {origin.fingerprint} alone.", keyring.FIX)
        return {"url": url, "text": body.decode("ascii", "replace"), "package": "gpg-pubkey-" + keys[0][-8:].lower()}

    def simulate(self, specs: Sequence[str], pins: Any, sources: Sequence[str]) -> Transaction:
        texts = {name: text for source in ("distro", *sources) for name, text in self._texts(source).items()}
        if paths.RPM_REPOSITORY in texts:
            texts[paths.RPM_REPOSITORY] = pins["repository"]
        locks = dnf_database.their_locks(files.read(paths.LOCKS)) + pins["locks"]
        native = [spec.replace("=", "-") for spec in specs]
        told = self._ask("install", texts, specs=native, locks=locks, stream=pins["stream"])
        coming = {
            _key(one): Change(one["version"], one["download"], one["disk"], one["url"], one["sha256"])
            for one in told["install"]
        }
        return Transaction(coming, [name for name in map(_key, told["remove"]) if name not in coming])
