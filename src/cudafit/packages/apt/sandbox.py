"""The real apt, with the host's settings but with lists, sources and pins in a temporary directory."""

import glob
import os
import re
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Dict, Iterator, List, Sequence, Tuple

from ...model import architectures
from ...model.findings import Fault, Unreachable
from ...model.offers import Change, Transaction
from ...model.plan import DebFile
from ...model.request import Request
from ...model.words import Cause
from ...system import download, failures, files, network, paths, process
from .. import mirror_layout
from . import database as apt_database

_OF_INTEREST = re.compile(
    r"^Package: (?:[^\n]*(?:cuda|nvidia)|libcu|libnv|gcc-\d+\n|python3-apt\n"
    r"|datacenter-gpu-manager|nvlsm\n|infiniband-diags\n"
    r"|linux-(?:headers|image-[a-z]|modules|main-modules)).*?(?=\n\n|\Z)",
    re.M | re.S,
)
_SIGNATURE = re.compile(r"NO_PUBKEY|BADSIG|EXPKEYSIG|GPG error|not signed|signature", re.I)
_PASSING = re.compile(
    failures.MIRROR_IN_FLUX + r"| (429|5\d\d) |timed out|Connection failed|Error reading|Undetermined"
)
_TO_DOWNLOAD = re.compile(
    r"^'(?P<url>(?:http|mirror)\S+)' (?P<file>(?P<package>[^_\s/]+)_[^_\s/]+_(?P<architecture>\w+)\.deb)"
    r" \d+ SHA256:(?P<sha256>\w+)",
    re.M,
)
_SOURCES = """
Dir::State::lists "{0}/lists";
Dir::Cache::pkgcache "{0}/cache/pkgcache.bin";
Dir::Cache::srcpkgcache "{0}/cache/srcpkgcache.bin";
Dir::Etc::sourcelist "{0}/none.list";
Dir::Etc::sourceparts "{0}/sources";
Acquire::Languages "none";
APT::Install-Recommends "false";
"""
_CONFIGURATION = """
Dir::Cache "{0}/cache";
Dir::Log "{0}/cache";
Dir::Etc::preferencesparts "{0}/preferences";
APT::Get::List-Cleanup "false";
Acquire::http::Timeout "{1}";
Acquire::https::Timeout "{1}";
Acquire::Retries "0";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
"""
# A mirror is a snapshot, whose signatures still count when the dates in them have passed.
_SNAPSHOT = 'Acquire::Check-Valid-Until "false";\nAcquire::By-Hash "no";\nAcquire::PDiffs "false";\n'


def network_settings(proxy: str, authorities: str) -> str:
    """Write a proxy and a file of authorities as apt's settings."""
    settings = {"http::Proxy": proxy, "https::Proxy": proxy, "https::CaInfo": authorities}
    return "".join(f'Acquire::{name} "{value}";\n' for name, value in settings.items() if value)


def _packages_alone() -> str:
    """Settings that turn off the other lists, such as icons and contents, that the host's apt would fetch."""
    targets = set(
        re.findall(r"^(Acquire::IndexTargets::[\w-]+::[\w-]+) ", process.run(["apt-config", "dump"]).out, re.M)
    )
    return "".join(f'{target}::DefaultEnabled "false";\n' for target in targets if not target.endswith("deb::Packages"))


def _errors(result: process.Finished) -> str:
    lines = (result.out + result.err).splitlines()
    complaints = [
        line for line in lines if re.match(r"E: |W: (Failed|GPG|OpenPGP)| .*(Depends|Conflicts|Breaks):", line)
    ]
    return " ".join(" ".join(sorted(set(complaints), key=complaints.index)[:4]).split())


class Sandbox:
    def __init__(self, directory: str, replaced: str, request: Request) -> None:
        """`replaced` is a source list of the host's that cudafit would rewrite, and so leaves out."""
        self.directory = directory
        self.host_lists = {
            "host-" + os.path.basename(path): files.read(path)
            for path in apt_database.source_files()
            if path != replaced
        }
        self.lists: Dict[str, str] = {}  # those in force
        self.mirror = request.mirror_url
        self.origins: Dict[str, str] = {}  # of the mirror's directories
        for name, text in self.host_lists.items() if self.mirror else ():
            self.host_lists[name], origins = mirror_layout.apt_sources(text, self.mirror)
            self.origins.update(origins)
        for name in ("lists/partial", "cache/archives/partial", "sources", "preferences"):
            os.makedirs(f"{directory}/{name}", exist_ok=True)
        self.sources_settings = _SOURCES.format(directory) + (_SNAPSHOT if self.mirror else "") + _packages_alone()
        proxy = os.environ.get("https_proxy", "") if request.proxy else ""
        settings = self.sources_settings + _CONFIGURATION.format(directory, request.network_timeout)
        settings += network_settings(proxy, network.bundle() if request.ca_file else "")
        files.write(directory + "/apt.conf", settings, 0o600)
        for path in glob.glob("/etc/apt/preferences.d/*"):
            if path != paths.PINS:
                files.write(f"{directory}/preferences/{os.path.basename(path)}", files.read(path))

    def _write_sources(self, lists: Dict[str, str]) -> None:
        """Make these lists the sandbox's only sources."""
        if lists != self.lists:  # apt rebuilds its cache whenever one of them is new
            for path in glob.glob(self.directory + "/sources/*"):
                os.unlink(path)
            for name, text in lists.items():
                files.write(f"{self.directory}/sources/{name}", text)
            self.lists = dict(lists)

    def _run(self, lists: Dict[str, str], program: str, *arguments: str) -> process.Finished:
        self._write_sources(lists)
        return process.run([program, "-c", self.directory + "/apt.conf", *arguments], timeout=900)

    def reuse_host_lists(self) -> None:
        """Start from the lists that the host has, so that apt fetches only what changed."""
        for path in glob.glob("/var/lib/apt/lists/*"):
            if re.search(r"_dists_.*(Release|Release\.gpg|_Packages(\.\w+)?)$", path) and os.access(path, os.R_OK):
                shutil.copy2(path, self.directory + "/lists")

    def index_urls(self, lists: Dict[str, str]) -> List[str]:
        """List what an update would ask for, less the endings of compressed files."""
        listed = re.findall(r"^'(http\S+)'", self._run(lists, "apt-get", "update", "--print-uris").out, re.M)
        return sorted({re.sub(r"\.(xz|bz2|lzma|gz|lz4|zst)$", "", url) for url in listed})

    def _downloads(self, lists: Dict[str, str], specs: Sequence[str]) -> Dict[str, DebFile]:
        """Return the file of each package that would be downloaded."""
        options = ["--print-uris", "--yes", "--allow-downgrades", "-oDebug::NoLocking=1", "-oAcquire::ForceHash=sha256"]
        return files_to_download(self._run(lists, "apt-get", "install", *options, *specs).out)

    def update(self, lists: Dict[str, str], fix: str) -> None:
        for attempt in range(1, download.ATTEMPTS + 1):
            result = self._run(lists, "apt-get", "update", "-q", "-opkgCacheFile::Generate=false")
            errors = _errors(result)
            if not _PASSING.search(errors):
                break
            time.sleep(attempt % download.ATTEMPTS)
        if "Conflicting values" in errors:
            raise Fault(
                Cause.APT_SOURCE_CONFLICT, f"apt's sources disagree: {errors}", "Remove the older of the two entries."
            )
        if errors and shutil.disk_usage("/tmp").free < 1 << 20:  # which apt reports as a bad signature
            raise Fault(
                Cause.DISK_FULL, "/tmp is full, and apt needs it to check signatures.", "Free some space there."
            )
        if _SIGNATURE.search(errors):
            raise Fault(Cause.APT_KEY_INVALID, f"apt does not trust a source: {errors}", fix)
        known = failures.of_surroundings(f"apt cannot read a source: {errors}", result.out + result.err)
        if known and known.cause != Cause.SOURCE_UNREACHABLE:
            raise known
        if errors or result.status != 0:
            raise Unreachable(f"apt cannot read a source: {errors or result.last_words()}", fix)

    def entries(self, lists: Dict[str, str]) -> Iterator[Tuple[str, Dict[str, str]]]:
        """Yield the address of the source, and the fields, of each GPU or kernel package."""
        targets = self._run(
            lists, "apt-get", "indextargets", "--format", "$(REPO_URI) $(FILENAME)", "Identifier: Packages"
        )
        for url, _, path in (line.partition(" ") for line in targets.out.splitlines()):
            text = process.run(["/usr/lib/apt/apt-helper", "cat-file", path]).out
            for match in _OF_INTEREST.finditer(text):
                fields = next(apt_database.paragraphs(match.group()), {})
                if fields.get("Architecture") in (architectures.debian(), "all"):
                    yield url, fields

    def simulate(self, lists: Dict[str, str], specs: Sequence[str], pins: str) -> Transaction:
        files.write(f"{self.directory}/preferences/{os.path.basename(paths.PINS)}", pins)
        self._write_sources(lists)  # now, or one thread could delete them while the other's apt reads them
        with ThreadPoolExecutor(1) as beside:  # the addresses and the simulation each take apt a second or more
            listing = beside.submit(self._downloads, lists, specs)
            result = self._run(lists, "apt-get", "--simulate", "install", *specs)
        if result.status != 0:
            raise Fault(
                Cause.APT_DEPENDENCY_CONFLICT,
                f"apt cannot install {' '.join(specs)}: {_errors(result) or result.last_words()}",
                "Resolve that conflict, or choose another source.",
            )
        chosen = dict(re.findall(r"^Inst (\S+) (?:\[\S*\] )?\((\S+)", result.out, re.M))
        shown = self._run(lists, "apt-cache", "show", *(f"{name}={version}" for name, version in chosen.items())).out
        sizes = {fields["Package"]: fields for fields in apt_database.paragraphs(shown) if "Size" in fields}
        downloads = listing.result()

        def change(name: str) -> Change:
            fields = sizes.get(name.partition(":")[0], {})
            cost = int(fields.get("Size", 0)), int(fields.get("Installed-Size", 0)) * 1024
            deb = downloads.get(name, DebFile("", "", ""))
            return Change(chosen[name], *cost, url=deb.url, sha256=deb.sha256, file=deb.name)

        return Transaction({name: change(name) for name in chosen}, removals(result.out))


def files_to_download(printed: str) -> Dict[str, DebFile]:
    """Read the output of `apt-get --print-uris`, and return each package's file by the package's name.

    The names are those of `apt-get --simulate`: `libx`, or `libx:i386` for a foreign architecture. Files that are on
    the host are left out. So are addresses with a login, because a plan ends up in logs.
    """
    debs = {}
    for line in _TO_DOWNLOAD.finditer(printed):
        is_native = line["architecture"] in (architectures.debian(), "all")
        name = line["package"] if is_native else f"{line['package']}:{line['architecture']}"
        if not re.search("://[^/]*@", line["url"]):
            debs[name] = DebFile(line["url"], line["sha256"], line["file"])
    return debs


def removals(simulation: str) -> List[str]:
    """List the packages that a simulation of apt's would remove."""
    return re.findall(r"^(?:Remv|Purg) (\S+)", simulation, re.M)


def simulate_purge(names: Sequence[str]) -> List[str]:
    """List what the host's own apt would remove along with these packages."""
    # Even a simulation writes these. They are left empty, not set to /dev/null, whose mode apt would change.
    unwritten = [f"-oDir::{name}=" for name in ("Cache::pkgcache", "Cache::srcpkgcache", "Log::Planner")]
    result = process.run(["apt-get", "--simulate", *unwritten, "purge", *names], timeout=300)
    if result.status != 0:
        raise Fault(
            Cause.APT_DEPENDENCY_CONFLICT,
            f"apt cannot remove cudafit's packages: {_errors(result) or result.last_words()}",
            "Mend apt's state, then run again.",
            "sudo apt-get --fix-broken install",
        )
    return removals(result.out)
