"""Faults of apt and dpkg that keep NVIDIA's packages from being installed or upgraded, read from their files."""

import glob
import os
import re
from typing import Dict, Iterator, List, NamedTuple, Optional, Sequence

from ..fit import systems
from ..model.causes import known_finding
from ..model.findings import Finding, TrustedKey
from ..model.host import Host, Source
from ..model.matrix import Matrix, System
from ..model.words import Cause
from ..packages.kinds import DRIVER_PACKAGE
from ..system import files, openpgp
from ..system.download import same_url

_NETWORK = re.compile(r"/repos/(?P<system>(?:ubuntu|debian)\d+|wsl-ubuntu)/(?:x86_64|sbsa)/?$")
_LOCAL = re.compile(r"file:/*(?P<directory>/var/(?:cuda|cudnn|nvidia|nv-tensorrt|nccl)[^/]*)")


class Keys(NamedTuple):
    trusted: Dict[str, Sequence[str]]  # the fingerprints in each keyring that apt trusts for every source
    named: Dict[str, Sequence[str]]  # and in each that a source names; empty where the file is missing


def _fingerprints(path: str) -> List[str]:
    return list(openpgp.keys(files.read_bytes(path)))


def keys(sources: Sequence[Source]) -> Keys:
    """Read the fingerprints of the keys that apt trusts."""
    trusted = [path for pattern in ("", ".d/*.gpg", ".d/*.asc") for path in glob.glob("/etc/apt/trusted.gpg" + pattern)]
    named = [source.keyring for source in sources if _NETWORK.search(source.url) and source.keyring.startswith("/")]
    return Keys({path: _fingerprints(path) for path in trusted}, {path: _fingerprints(path) for path in named})


def _stale(source: Source, repo: str) -> Optional[str]:
    local, network = _LOCAL.match(source.url), _NETWORK.search(source.url)
    if local and not os.path.isdir(local.group("directory")):
        return "whose directory is gone"
    if "/compute/machine-learning/repos" in source.url:
        return "which NVIDIA has closed"
    if network and repo and network.group("system") not in (repo, "wsl-ubuntu"):
        return f"which is for another release than this {repo}"
    return None


def _lacks_key(source: Source, known: Keys, matrix: Matrix) -> Optional[str]:
    if source.keyring and source.keyring not in known.named:
        return None  # the key is written into the entry
    rings = [known.named[source.keyring]] if source.keyring else list(known.trusted.values())
    there = {fingerprint[-16:] for ring in rings for fingerprint in ring}
    if there & set(matrix.keys.current):
        return None
    if there & set(matrix.keys.retired):
        return "for which apt has only the retired key"
    if source.keyring and not there:
        return f"whose keyring {source.keyring} is missing or empty"
    # A mirror may have a key of its own.
    return "for which apt has no key" if ".nvidia." in source.url else None


def _disable(cause: Cause, source: Source, why: str, severity: str = "error") -> Finding:
    item = known_finding(cause, f"{source.file} lists {source.url}, {why}.", severity=severity)
    return item._replace(source=source)


def _sources(host: Host, sources: Sequence[Source], known: Keys, matrix: Matrix) -> Iterator[Finding]:
    repo = matrix.systems.get(systems.base(host, matrix) or "", System()).repo
    kept: List[Source] = []
    # Of several entries, the best comes first and stays: one with a valid key, and then one that names it.
    for source in sorted(sources, key=lambda one: (bool(_lacks_key(one, known, matrix)), not one.keyring)):
        stale, is_network = _stale(source, repo), _NETWORK.search(source.url)
        twin = next((other for other in kept if is_network and same_url(other.url, source.url)), None)
        if twin:
            # apt lets a later entry add a key, but not change or drop one.
            earlier = min(twin, source, key=list(sources).index)
            differs = twin.keyring != source.keyring and bool(earlier.keyring)
            why = f"as {twin.file} does" + (", with another signed-by. That stops all of apt" if differs else "")
            yield _disable(Cause.APT_SOURCE_CONFLICT, source, why, "error" if differs else "warning")
        elif is_network and _lacks_key(source, known, matrix):
            yield _disable(Cause.APT_KEY_INVALID, source, str(_lacks_key(source, known, matrix)))
        elif stale:
            yield _disable(Cause.APT_SOURCE_CONFLICT, source, stale, "warning" if is_network else "error")
        kept.append(source)
    for path, fingerprints in sorted(known.trusted.items()):
        for fingerprint in (one for one in fingerprints if one[-16:] in matrix.keys.retired):
            item = known_finding(
                Cause.APT_KEY_INVALID,
                f"{path} trusts NVIDIA's retired key {fingerprint[-8:].lower()}.",
                severity="warning",
            )
            yield item._replace(key=TrustedKey(path, fingerprint))


def _packages(host: Host) -> Iterator[Finding]:
    halfway = sorted(name for name, package in host.packages.items() if package.state != "installed")
    if halfway or host.dpkg_interrupted:
        yield known_finding(
            Cause.DPKG_INTERRUPTED, f"dpkg has not finished with {', '.join(halfway) or 'its last run'}."
        )
    provided = {name for own, package in host.packages.items() for name in [own.partition(":")[0], *package.provides]}
    for name, package in sorted(host.packages.items()):
        lost = [" or ".join(group) for group in package.depends if provided.isdisjoint(group)]
        if lost and (DRIVER_PACKAGE.match(name) or re.match("cuda|libcu(dnn|blas)", name)):
            yield known_finding(
                Cause.APT_DEPENDENCY_CONFLICT, f"{name} needs {', '.join(lost)}, which is not installed."
            )


def findings(host: Host, sources: Sequence[Source], known: Keys, matrix: Matrix) -> Iterator[Finding]:
    """Yield the faults of apt's sources and keys, and of dpkg's packages."""
    yield from _sources(host, sources, known, matrix)
    yield from _packages(host)
