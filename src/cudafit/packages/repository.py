"""NVIDIA's repository: where it is, and apt's pins that keep `apt upgrade` from undoing the plan."""

from typing import Dict, List, NamedTuple, Optional, Tuple

from ..model import architectures
from ..model.codec import Json
from ..model.host import Host
from ..model.request import NVIDIA_REPOS, Request
from ..system import paths
from ..system.download import same_url
from .kinds import CUDNN_PACKAGE

KEYRING_PACKAGE = "cuda-keyring"
# Below 100, apt installs what only NVIDIA has, and upgrades nothing from there.
_PASSIVE = 90
# cuda-keyring's own priority. NVIDIA's driver needs NVIDIA's dkms, so that has to beat the distribution's.
_PREFERRED = 600
# Above all of those, and below the 1000 from which apt would downgrade.
_HELD = 990


class Origin(NamedTuple):
    url: str
    list_path: str
    managed: bool  # false where the admin has added this source already
    has_keyring: bool
    sha256: str
    fingerprint: str
    key_file: str = ""  # in an rpm repository


def _known_trust(system: Json, architecture: str) -> Tuple[str, str]:
    """A checksum is the stronger, but cuda-keyring's is known for x86_64 alone."""
    sha256 = system.get("sha256", "") if architecture == "x86_64" or "key" in system else ""
    return sha256, "" if sha256 else system.get("fingerprint", "")


def place(host: Host, matrix: Json) -> Optional[str]:
    """This host's directory among NVIDIA's repositories, such as rhel9/sbsa."""
    if not host.manager:
        return None
    return f"{matrix['systems'][host.system]['repo']}/{architectures.ALL[host.architecture].nvidia}"


def origin(request: Request, host: Host, ledger: Json, matrix: Json) -> Origin:
    if not host.manager:
        return Origin("", "", False, False, "", "")
    system, recorded = matrix["systems"][host.system], ledger["repository"]
    architecture = architectures.ALL[host.architecture].nvidia
    url = f"{request.repo_url}/{place(host, matrix)}"
    trust = (request.keyring_checksum, request.keyring_fingerprint)
    if recorded and request.repo_url == NVIDIA_REPOS:
        # A host stays with its mirror until the request names another.
        url, trust = recorded["url"], trust if any(trust) else (recorded["sha256"], recorded["fingerprint"])
    list_path = paths.RPM_REPOSITORY if host.manager == "dnf" else paths.nvidia_list(system["repo"], architecture)
    ours = list_path if list_path in ledger["files"] else None
    theirs = any(same_url(source.url, url) and source.file != ours for source in host.apt_sources)
    sha256, fingerprint = trust if any(trust) else _known_trust(system, host.architecture)
    key_file = f"{fingerprint[-8:]}.pub" if fingerprint else system.get("key", "")
    return Origin(url, list_path, not theirs, KEYRING_PACKAGE in host.packages, sha256, fingerprint, key_file)


def list_line(url: str, keyring: str = paths.NVIDIA_KEYRING) -> str:
    return f"deb [signed-by={keyring}] {url}/ /\n"


def parts_of(ledger: Json) -> List[Json]:
    """Every record that has a `source` and `packages`."""
    libraries = [stack[part] for stack in ledger["stacks"] for part in ("toolkit", "cudnn")]
    return [part for part in [*libraries, ledger["driver"], ledger["containers"], ledger["fabric"]] if part]


def is_used(ledger: Json) -> bool:
    return any(part["source"] == "nvidia" for part in parts_of(ledger))


def _record(packages: str, pin: str, priority: int) -> str:
    return f"Package: {packages}\nPin: {pin}\nPin-Priority: {priority}\n"


def pins(ledger: Json, host: Host, source: Origin) -> str:
    """The text of our preferences file, or '' where none is needed."""
    added = source.managed and bool(ledger["repository"] or is_used(ledger))
    cudnn = {
        name: package.version for name, package in host.packages.items() if added and CUDNN_PACKAGE.fullmatch(name)
    }
    for stack in ledger["stacks"]:
        cudnn.update(stack["cudnn"]["packages"])
    held: Dict[str, List[str]] = {}
    for name, version in sorted(cudnn.items()):
        held.setdefault(version, []).append(CUDNN_PACKAGE.sub(r"\1*\2", name))
    driver = ledger["driver"] or {"source": "", "pins": {}}
    for name, version in sorted({**driver["pins"], **(ledger["fabric"] or {}).get("packages", {})}.items()):
        held.setdefault(version, []).append(name)
    records = [_record(" ".join(names), "version " + version, _HELD) for version, names in sorted(held.items())]
    if added:
        if not source.url.startswith(NVIDIA_REPOS):
            # An upgrade of cuda-keyring would point the source list at NVIDIA again.
            records.append(_record(KEYRING_PACKAGE, "release l=NVIDIA CUDA", _PASSIVE))
        priority = _PREFERRED if driver["source"] == "nvidia" and driver["pins"] else _PASSIVE
        records.append(_record("*", "release l=NVIDIA CUDA", priority))
    return (
        "# Written by cudafit, so that apt upgrade keeps the driver and cuDNN that fit.\n" + "\n".join(records)
        if records
        else ""
    )
