"""uv and micromamba, each at one version with a known checksum. scripts/provision uses them too."""

import io
import json
import os
import tarfile
import zipfile
from typing import IO, Callable, List, Optional, Sequence, cast

from ..model import architectures
from ..model.findings import Fault
from ..model.words import Cause
from . import download, files, network, process, pypi

# A mirror that an earlier release filled has this uv alone, so its hosts could not fetch a later one.
UV_VERSION = "0.13.15"
UV_SHA256 = {
    "x86_64": "58264a947daa2a6da71cd7d63542c0cb3369e70aec905fa13d936d7c67c93b28",
    "aarch64": "90cdd39dec3db716a6cfcc3b90747c380c47ec5b5996f3c68df472f58ec34e77",
}
# In a conda environment that was finished.
COMPLETE = "/.cudafit-complete"
MICROMAMBA_VERSION = "2.9.0"
MICROMAMBA_SHA256 = {
    "x86_64": "8761c382127e6363bd9e0a2451aa3ef90d071a79133f736e2f759a3bf13040dd",
    "aarch64": "e705ffeed90ce0659eb546e4b1e1028c9eaf0bc9cc854867b19ac5ce0ba5852f",
}


def micromamba_file(architecture: str) -> str:
    """Name micromamba's file in the channel."""
    return f"{architectures.ALL[architecture].conda}/micromamba-{MICROMAMBA_VERSION}-0.tar.bz2"


def uv(directory: str, index_url: str, at_hand: bytes = b"") -> str:
    """Return the path of uv, fetched if need be. `at_hand` is its wheel, where that has been fetched and checked."""
    path = f"{directory}/uv-{UV_VERSION}"
    if not os.path.exists(path):
        body = io.BytesIO(at_hand)
        if not at_hand:
            pypi.save(index_url, "uv", UV_VERSION, UV_SHA256[architectures.own()], body)
        with zipfile.ZipFile(body) as archive:
            os.makedirs(directory, exist_ok=True)
            files.write(path, archive.read(f"uv-{UV_VERSION}.data/scripts/uv"), 0o755)
    return path


def micromamba(directory: str, conda_url: str, at_hand: bytes = b"") -> str:
    """Return the path of micromamba, fetched if need be."""
    path = f"{directory}/micromamba-{MICROMAMBA_VERSION}"
    if not os.path.exists(path):
        body, own = io.BytesIO(at_hand), architectures.own()
        if not at_hand:
            download.save(f"{conda_url}/{micromamba_file(own)}", "cudafit_conda_url", body, MICROMAMBA_SHA256[own])
        with tarfile.open(fileobj=body) as archive:
            program = cast(IO[bytes], archive.extractfile("bin/micromamba"))  # the checksum fixes the content
            os.makedirs(directory, exist_ok=True)
            files.write(path, program.read(), 0o755)
    return path


def succeed(what: str, result: process.Finished) -> str:
    """Return what a program printed, or raise with the cause of its failure."""
    if result.status != 0:
        raise Fault(Cause.STEP_FAILED, f"{what} failed: {result.last_words(12)}", "Remove that cause, and run again.")
    return result.out


def try_uv(
    program: str, arguments: Sequence[str], index_url: str, cache: str, user: Optional[str], **variables: str
) -> process.Finished:
    """Run uv with no settings but ours and the system's certificates. A dry run is the only one that is to talk."""
    settings = process.environment(
        HOME=cache,
        UV_CACHE_DIR=cache,
        UV_DEFAULT_INDEX=index_url,
        UV_NO_CONFIG="1",
        UV_SYSTEM_CERTS="1",
        UV_PYTHON_DOWNLOADS="never",
        UV_HTTP_TIMEOUT=str(3 * network.timeout()),
    )
    return process.run(
        [program, *([] if "--dry-run" in arguments else ["--quiet"]), *arguments], None, {**settings, **variables}, user
    )


def run_uv(program: str, arguments: Sequence[str], index_url: str, cache: str, user: Optional[str] = None) -> None:
    """Run uv in that way, and raise if it fails."""
    succeed("uv " + " ".join(arguments[:2]), try_uv(program, arguments, index_url, cache, user))


def prefer_wheels(attempt: Callable[[List[str]], process.Finished]) -> process.Finished:
    """Run uv with wheels alone if that resolves. Else it would compile a numpy that has none for an old glibc.

    `attempt` runs uv with the options that it is given.
    """
    result = attempt(["--only-binary", ":all:"])
    if result.status and ("No solution found" in result.err or "wheel" in result.err):
        return attempt([])
    return result


def try_micromamba(
    program: str, arguments: Sequence[str], conda_url: str, cache: str, user: Optional[str] = None, **variables: str
) -> process.Finished:
    """Run micromamba on the one channel, with no settings but ours and the system's certificates.

    It is not given --quiet, with which it fails without a word.
    """
    command = [program, *arguments, "--yes", "--no-rc", "--override-channels", "--channel", conda_url]
    command += ["--ssl-verify", network.bundle()] if network.bundle() else []
    result = process.run(command, None, process.environment(HOME=cache, MAMBA_ROOT_PREFIX=cache, **variables), user)
    if not result.status:
        return result
    errors = result.err
    if "--json" in arguments and result.out.strip():
        log = json.loads(result.out).get("log_history", [])
        errors = "\n".join(entry["message"] for entry in log if entry["level"] == "critical")
    return result._replace(err=errors.partition("If you run into this error")[0])  # its advice is for its own users


def run_micromamba(arguments: Sequence[str], conda_url: str, directory: str, cache: str, **variables: str) -> str:
    """Run micromamba in that way, and return what it printed. Raises if it fails."""
    os.makedirs(cache, exist_ok=True)
    result = try_micromamba(micromamba(directory, conda_url), arguments, conda_url, cache, None, **variables)
    return succeed(f"Getting {arguments[-1]} from {conda_url}", result)


def conda_environment(path: str, specs: Sequence[str], conda_url: str, directory: str, cache: str) -> None:
    """Make a conda environment afresh. The packages keep the modes of their build, which let the group write."""
    files.remove(path)
    run_micromamba(["create", "--prefix", path, *specs], conda_url, directory, cache)
    succeed("chmod", process.run(["chmod", "-R", "go-w", path], None))
    files.write(path + COMPLETE, "")


def conda_python(path: str, version: str, conda_url: str, directory: str, cache: str) -> str:
    """Return the interpreter of a Python from conda-forge, installed at `path` if need be."""
    if not (os.path.exists(path + COMPLETE) and os.path.exists(path + "/bin/python")):
        conda_environment(path, [f"python={version}"], conda_url, directory, cache)
    return path + "/bin/python"
