"""HTTP downloads, with errors that name the address and the setting behind it."""

import functools
import hashlib
import http.client
import os
import shutil
import socket
import ssl
import time
import urllib.error
import urllib.request
from typing import IO, Any, Callable, Dict, Optional, TypeVar

from ..model.findings import Fault, Unreachable
from ..model.words import Cause
from . import files, network

ATTEMPTS = 3
MIRROR_FIX = "The file was not used. Check the mirror or proxy that served it."
T = TypeVar("T")


@functools.lru_cache(maxsize=None)
def _trust(bundle: str) -> ssl.SSLContext:
    """With the bundle that apt and uv trust, which Debian 11's Python does not read by itself."""
    context = ssl.create_default_context()
    if os.path.exists(bundle):
        context.load_verify_locations(bundle)
    return context


def _length(answer: Any) -> int:
    return int(answer.headers.get("Content-Length") or 0)


def _copy(answer: Any, into: IO[bytes]) -> bool:
    """Add the rest of a file to what `into` has, or the whole of it where the server sends that."""
    start = into.seek(0, os.SEEK_END) if answer.status == 206 else into.seek(0)
    into.truncate()
    shutil.copyfileobj(answer, into, 1 << 20)
    if into.tell() < start + _length(answer):
        raise http.client.HTTPException(f"the transfer ended after {into.tell()} of {start + _length(answer)} bytes")
    return True


def receive(
    url: str,
    setting: str,
    read: Callable[[Any], T],
    headers: Callable[[], Dict[str, str]] = dict,
    method: str = "GET",
) -> Optional[T]:
    """Return what `read` makes of the answer, or None for a 404. A broken transfer is tried again."""
    for attempt in range(1, ATTEMPTS + 1):
        request = urllib.request.Request(url, headers={"User-Agent": "cudafit", **headers()}, method=method)
        try:
            with urllib.request.urlopen(request, timeout=network.timeout(), context=_trust(network.bundle())) as answer:
                return read(answer)
        except urllib.error.HTTPError as error:
            if error.code == 404:
                return None
            problem, passing = f"HTTP status {error.code}", error.code >= 500 or error.code == 429
        except urllib.error.URLError as error:
            # A server that is being restarted refuses. One that is silent from the start is not waited for again.
            problem, passing = str(error.reason), isinstance(error.reason, ConnectionError)
        except (ConnectionError, EOFError, socket.timeout, ssl.SSLError, http.client.HTTPException) as error:
            problem, passing = str(error) or type(error).__name__, True
        except files.MALFORMED as error:
            problem, passing = f"its answer is malformed ({type(error).__name__})", True
        if not passing or attempt == ATTEMPTS:
            break
        time.sleep(attempt)
    fix = f"Check the network and the proxy, or set {setting}."
    if "CERTIFICATE_VERIFY_FAILED" in problem:
        fix = "If a proxy or the server has a private certificate authority, name that in cudafit_ca_file."
    raise Unreachable(f"{url} did not answer: {problem}.", fix)


def required(url: str, setting: str, answer: Optional[T]) -> T:
    """Return an answer, or raise if the server had no such file."""
    if answer is None:
        raise Unreachable(f"{url} does not exist (HTTP status 404).", f"Check {setting}.")
    return answer


def fetch(url: str, setting: str) -> Optional[bytes]:
    """Return a file's content, or None for a 404."""
    return receive(url, setting, lambda answer: bytes(answer.read()))


def size(url: str, setting: str) -> int:
    """Ask a server for a file's size."""
    return required(url, setting, receive(url, setting, _length, method="HEAD"))


def sha256_of(file: IO[bytes]) -> str:
    """Digest a whole file, and leave it rewound."""
    file.seek(0)
    digest = hashlib.sha256()
    for block in iter(lambda: file.read(1 << 20), b""):
        digest.update(block)
    file.seek(0)
    return digest.hexdigest()


def save(url: str, setting: str, into: IO[bytes], sha256: str, fix: str = MIRROR_FIX) -> str:
    """Download into a file, going on from what that holds; rewind it, and return its SHA-256.

    That must be `sha256`, where one is given.
    """

    def rest() -> Dict[str, str]:
        # From its last byte, since a range that starts at the end of a whole file is an error.
        held = max(into.seek(0, os.SEEK_END) - 1, 0)
        into.truncate(held)
        return {"Range": f"bytes={held}-"} if held else {}

    # A mirror that is being synchronised may list a file before it has the whole of it.
    for attempt in range(1, ATTEMPTS + 1):
        arrived = receive(url, setting, lambda answer: _copy(answer, into), rest)
        actual = sha256_of(into)
        if arrived and sha256 in ("", actual):
            return actual
        into.truncate(0)
        time.sleep(attempt % ATTEMPTS)
    required(url, setting, arrived)
    raise Fault(Cause.CHECKSUM_MISMATCH, f"{url} has the SHA-256 {actual}, not the expected {sha256}.", fix)


def is_there(path: str, sha256: str) -> bool:
    """Say whether a file exists with this checksum."""
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return sha256_of(file) == sha256


def ensure(url: str, setting: str, path: str, sha256: str) -> bool:
    """Fetch a file unless it is there, and say whether it was due. A cut transfer goes on from PATH.part."""
    if is_there(path, sha256):
        return False
    os.makedirs(os.path.dirname(path), exist_ok=True)
    try:
        with open(path + ".part", "a+b") as partial:
            save(url, setting, partial, sha256)
        os.replace(path + ".part", path)
    finally:
        if os.path.exists(path + ".part") and not os.path.getsize(path + ".part"):
            files.remove(path + ".part")
    return True


def same_url(one: str, other: str) -> bool:
    """Say whether apt takes two addresses for one source: it ignores the scheme and a closing slash."""
    return one.partition("://")[2].rstrip("/") == other.partition("://")[2].rstrip("/")
