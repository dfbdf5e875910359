"""A cudnn-local-repo file. Its name does not say which CUDA it is for, so its own index is read."""

import gzip
import os

from ...model.findings import Fault
from ...model.offers import LocalRepoFile
from ...model.words import Cause
from . import deb
from .database import paragraphs

_FIX = "Set cudafit_cudnn_local_repo to a cudnn-local-repo-*.deb file from NVIDIA, on the controller or the host."


def read(path: str) -> LocalRepoFile:
    """Describe the file, or raise if it is no cuDNN repository."""
    if not os.path.isfile(path):
        raise Fault(Cause.BAD_REQUEST, f"There is no file {path}.", _FIX)
    fields = next(paragraphs(deb.control(path)))
    parts = {}
    for name, content in deb.members(path) if fields["Package"].startswith("cudnn-local-repo") else ():
        if name.endswith(("/Packages", "/Packages.gz")):
            parts["index"] = (gzip.decompress(content) if name.endswith(".gz") else content).decode("utf-8", "replace")
        elif name.startswith("/var/") and name.endswith("-keyring.gpg"):
            parts["keyring"] = name
        if len(parts) == 2:
            size, disk = os.path.getsize(path), int(fields.get("Installed-Size") or 0) * 1024
            return LocalRepoFile(
                path, fields["Package"], size, disk, parts["index"], parts["keyring"], fields["Version"]
            )
    raise Fault(Cause.BAD_REQUEST, f"{path} holds no cuDNN repository with a keyring.", _FIX)
