"""NVIDIA's repository: where a host finds it, and which versions must stay put once it is added."""

from typing import Dict, Optional, Sequence, Tuple

from ..model import architectures
from ..model.host import Host, Source
from ..model.ledger import Ledger, RepositoryRecord
from ..model.matrix import Matrix, System
from ..model.offers import Origin
from ..model.request import NVIDIA_REPOS, Request
from ..system.download import same_url
from .kinds import CUDNN_PACKAGE

KEYRING_PACKAGE = "cuda-keyring"


def _known_trust(system: System, architecture: str) -> Tuple[str, str]:
    """Return a checksum or else a fingerprint. A checksum is the stronger, but cuda-keyring's is for x86_64 alone."""
    if system.sha256 and (architecture == "x86_64" or system.key):
        return system.sha256, ""
    return "", system.fingerprint


def place(host: Host, matrix: Matrix) -> Optional[str]:
    """Return this host's directory among NVIDIA's repositories, such as rhel9/sbsa."""
    if not host.manager:
        return None
    return f"{matrix.systems[host.system].repo}/{architectures.ALL[host.architecture].nvidia}"


def origin(
    request: Request, host: Host, sources: Sequence[Source], ledger: Ledger, matrix: Matrix, list_path: str
) -> Origin:
    """Choose the repository's address and what vouches for it. `list_path` is the file in which cudafit names it."""
    system, recorded = matrix.systems[host.system], ledger.repository
    url = f"{request.repo_url}/{place(host, matrix)}"
    trust = (request.keyring_checksum, request.keyring_fingerprint)
    if recorded and request.repo_url == NVIDIA_REPOS:
        # A host stays with its mirror until the request names another.
        url, trust = recorded.url, trust if any(trust) else (recorded.sha256, recorded.fingerprint)
    ours = list_path if list_path in ledger.files else None
    is_the_admins = any(same_url(source.url, url) and source.file != ours for source in sources)
    sha256, fingerprint = trust if any(trust) else _known_trust(system, host.architecture)
    key_file = f"{fingerprint[-8:]}.pub" if fingerprint else system.key
    return Origin(url, list_path, not is_the_admins, KEYRING_PACKAGE in host.packages, sha256, fingerprint, key_file)


def record_of(source: Origin) -> RepositoryRecord:
    """Make the ledger's record of it."""
    return RepositoryRecord(source.url, source.managed, source.sha256, source.fingerprint)


def is_added_by_us(ledger: Ledger, source: Origin) -> bool:
    """Say whether the host has NVIDIA's repository through cudafit."""
    return source.managed and (ledger.repository is not None or ledger.uses_nvidias_repository())


def held_cudnn(ledger: Ledger, host: Host, source: Origin) -> Dict[str, str]:
    """List the cuDNN packages to hold: the stacks', and the admin's where our entry could now upgrade those."""
    held = {}
    if is_added_by_us(ledger, source):
        held = {name: package.version for name, package in host.packages.items() if CUDNN_PACKAGE.fullmatch(name)}
    for stack in ledger.stacks:
        held.update(stack.cudnn.packages)
    return held
