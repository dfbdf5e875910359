"""Checking cuda-keyring before it is installed.

A known SHA-256 vouches for the whole package. A fingerprint vouches for a key alone, not for the package's scripts,
so that key must have signed an index which lists the package's SHA-256.
"""

import os
from typing import NamedTuple

from ...model.findings import Fault
from ...model.words import Cause
from ...system import download, openpgp, paths
from . import deb

FILE = "cuda-keyring_1.1-1_all.deb"
FIX = (
    "Nothing was installed. If this is a mirror with a key of its own, "
    "name that in cudafit_keyring_fingerprint or cudafit_keyring_checksum."
)


class Fetched(NamedTuple):
    url: str
    sha256: str
    size: int
    keys: bytes


def fetch(repository: str, sha256: str, fingerprint: str, scratch: str) -> Fetched:
    """Download cuda-keyring, and take out the keys that the checksum or the fingerprint vouches for."""
    url = f"{repository}/{FILE}"
    with open(f"{scratch}/{FILE}", "w+b") as file:
        actual = download.save(url, "cudafit_repo_url", file, sha256, FIX)
    keys = dict(deb.members(file.name)).get(paths.NVIDIA_KEYRING, b"")
    keys = openpgp.keys(keys).get(fingerprint, b"") if fingerprint else keys
    if not keys:
        raise Fault(Cause.APT_KEY_INVALID, f"{url} does not hold the key {fingerprint or paths.NVIDIA_KEYRING}.", FIX)
    return Fetched(url, actual, os.path.getsize(file.name), keys)
