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
from typing import Any, Dict, List, NamedTuple, Sequence

from ...model import codec
from ...model.findings import Fault, Unreachable
from ...model.mirror import RpmOrigin, Wanting
from ...model.offers import Change, Keyring, Listed, Origin, Pins, Transaction
from ...model.plan import Download
from ...model.request import Request
from ...model.words import Cause
from ...planning.index import PackageIndex
from ...system import download, files, openpgp, paths, process
from ...system.download import same_url
from .. import mirror_layout
from ..apt import keyring
from ..kinds import KEY_PACKAGE
from ..session import Session
from . import database as dnf_database
from . import helper as dnf_helper
from . import pins as dnf_pins


def _ask(question: str, scratch: str, texts: Dict[str, str], **given: Any) -> Any:
    """`texts` are the repository files in force, by name."""
    program = shutil.which("dnf", path=process.SYSTEM_PATH) or ""
    python = re.match(r"#!\s*(\S+)", files.read(program))
    if not python:
        raise Fault(
            Cause.UNSUPPORTED_OS, "This host has no dnf, or one that is not version 4.", "Install the dnf package."
        )
    with tempfile.TemporaryDirectory(dir=scratch) as repositories:
        for name, text in texts.items():
            files.write(f"{repositories}/{os.path.basename(name)}", text, 0o600)
        asked = json.dumps({"question": question, "scratch": scratch, "repositories": [repositories], **given})
        result = process.run([python.group(1), "-Bsc", inspect.getsource(dnf_helper), asked], timeout=900)
    answer = json.loads(result.out.partition(dnf_helper.MARK)[2] or "null") or {"error": result.last_words()}
    if answer.get("unreachable"):
        raise Unreachable(f"dnf cannot read a repository: {answer['error']}", "Mend or disable it, or fill the mirror.")
    if "error" in answer:
        what = " ".join([question, *given.get("specs", [])])
        fix = "Resolve that conflict, or choose another source."
        raise Fault(Cause.APT_DEPENDENCY_CONFLICT, f"dnf cannot {what}: {answer['error'][:600]}", fix)
    return answer["answer"]


class Rpm(NamedTuple):
    """A package as the helper describes it. One that is installed has only the first three fields."""

    name: str
    version: str
    architecture: str
    download: int = 0
    disk: int = 0
    url: str = ""
    sha256: str = ""


def _key(package: Rpm) -> str:
    return dnf_database.key_of(package.name, package.version, package.architecture)


def simulate_removal(names: Sequence[str]) -> List[str]:
    """List what dnf would remove along with these packages."""
    with tempfile.TemporaryDirectory(prefix="cudafit-") as scratch:
        return list(map(_key, codec.load_list(Rpm, _ask("remove", scratch, {}, specs=list(names))["remove"])))


class DnfIndex(PackageIndex):
    def __init__(self, session: Session, request: Request, origin: Origin) -> None:
        self.session, self.request, self.origin = session, request, origin

    def _ask(self, question: str, texts: Dict[str, str], **given: Any) -> Any:
        return _ask(question, self.session.directory(), texts, **given)

    def _mirrored(self, source: str, texts: Dict[str, str]) -> Dict[str, str]:
        mirror = self.request.mirror_url

        def wanting() -> Wanting:
            origins = {name: codec.load(RpmOrigin, one) for name, one in self._ask("repositories", texts).items()}
            return Wanting(rpm=mirror_layout.rpm_origins(origins, mirror))

        self.session.before_reading(source, wanting)
        return {name: mirror_layout.rpm_repositories(text, mirror) for name, text in texts.items()} if mirror else texts

    def _epel(self) -> Dict[str, str]:
        """The repository files that epel-release would bring."""
        release = next(one for one in self._listed("distro") if one.name == dnf_pins.EPEL)
        self.session.before_reading("epel-release", lambda: Wanting(files=[Download(release.url, release.sha256)]))
        with tempfile.TemporaryFile() as file:
            if release.url.startswith("file://"):
                file.write(files.read_bytes(release.url[len("file://") :]))
                file.seek(0)
            else:
                download.save(release.url, "dnf's repositories", file, release.sha256)
            unpacked = subprocess.run(
                ["rpm2archive", "-"], stdin=file, stdout=subprocess.PIPE, env=process.environment(), check=False
            )
        if unpacked.returncode:
            raise Fault(Cause.NO_SOURCE, f"{release.url} cannot be unpacked.", "Install epel-release, and run again.")
        with tarfile.open(fileobj=io.BytesIO(unpacked.stdout)) as archive:
            members = {one.name: archive.extractfile(one) for one in archive if one.name.endswith(".repo")}
            return {name: member.read().decode() for name, member in members.items() if member}

    def _texts(self, source: str) -> Dict[str, str]:
        def read() -> Dict[str, str]:
            if source == "nvidia":
                own = {paths.RPM_REPOSITORY: dnf_pins.repository_text(self.origin.url, True)}
                where = Wanting(rpm={self.origin.url: RpmOrigin()}, urls=[self._key_url()])
                self.session.before_reading(source, lambda: where)
                return own if self.origin.managed else self._texts("distro")
            theirs = {
                path: text for path, text in dnf_database.repository_files().items() if path != paths.RPM_REPOSITORY
            }
            return self._mirrored(source, self._epel() if source == "epel" else theirs)

        return self.session.once("files of " + source, read)

    def _listed(self, source: str) -> List[Rpm]:
        def read() -> List[Rpm]:
            listed = codec.load_list(Rpm, self._ask("packages", self._texts(source)))
            here = [one for one in listed if one.architecture in ("noarch", os.uname().machine)]
            ours = [same_url(one.url.rpartition("/")[0], self.origin.url) for one in here]
            return [one for one, is_nvidias in zip(here, ours) if is_nvidias == (source == "nvidia")]

        return self.session.once(source, read)

    def listed(self, source: str) -> List[Listed]:
        return [Listed(_key(one), one.version) for one in self._listed(source)]

    def _key_url(self) -> str:
        return f"{self.origin.url}/{self.origin.key_file}"

    def keyring(self) -> Keyring:
        self._texts("nvidia")
        url, origin = self._key_url(), self.origin
        body = download.required(url, "cudafit_repo_url", download.fetch(url, "cudafit_repo_url"))
        # NVIDIA's images check the file less its Version line, and so does the matrix.
        sums = [hashlib.sha256(data).hexdigest() for data in (body, re.sub(rb"(?m)^Version.*\n", b"", body))]
        if origin.sha256 not in ("", *sums):
            evidence = f"{url} has the SHA-256 {sums[0]}, not the expected {origin.sha256}."
            raise Fault(Cause.CHECKSUM_MISMATCH, evidence, keyring.FIX)
        # rpm would trust every key of the file.
        keys = list(openpgp.keys(body))
        if len(keys) != 1 or origin.fingerprint not in ("", *keys):
            raise Fault(Cause.APT_KEY_INVALID, f"{url} is not the key {origin.fingerprint} alone.", keyring.FIX)
        return Keyring(url, text=body.decode("ascii", "replace"), package=KEY_PACKAGE + keys[0][-8:].lower())

    def simulate(self, specs: Sequence[str], pins: Pins, sources: Sequence[str]) -> Transaction:
        texts = {name: text for source in ("distro", *sources) for name, text in self._texts(source).items()}
        if paths.RPM_REPOSITORY in texts:
            texts[paths.RPM_REPOSITORY] = pins.text
        locks = dnf_database.their_locks(files.read(paths.LOCKS)) + pins.locks
        native = [spec.replace("=", "-") for spec in specs]
        answer = self._ask("install", texts, specs=native, locks=locks, stream=pins.stream)
        coming = {
            _key(one): Change(one.version, one.download, one.disk, one.url, one.sha256)
            for one in codec.load_list(Rpm, answer["install"])
        }
        return Transaction(
            coming, [name for name in map(_key, codec.load_list(Rpm, answer["remove"])) if name not in coming]
        )
