"""A cudnn-local-repo file. Its name does not say which CUDA it is for, so its own index is read."""

import gzip
import os

from ...model.codec import Json
from ...model.findings import Fault
from . import deb
from .database import paragraphs

_FIX = "Set cudafit_cudnn_local_repo to a cudnn-local-repo-*.deb file from NVIDIA, on the controller or the host."


def read(path: str) -> Json:
    if not os.path.isfile(path):
        raise Fault("bad-request", f"There is no file {path}.", _FIX)
    fields = next(paragraphs(deb.control(path)))
    found = {}
    for name, content in deb.members(path) if fields["Package"].startswith("cudnn-local-repo") else ():
        if name.endswith(("/Packages", "/Packages.gz")):
            found["index"] = (gzip.decompress(content) if name.endswith(".gz") else content).decode("utf-8", "replace")
        elif name.startswith("/var/") and name.endswith("-keyring.gpg"):
            found["keyring"] = name
        if len(found) == 2:
            sizes = {"size": os.path.getsize(path), "disk": int(fields.get("Installed-Size") or 0) * 1024}
            return {"path": path, "package": fields["Package"], "version": fields["Version"], **sizes, **found}
    raise Fault("bad-request", f"{path} holds no cuDNN repository with a keyring.", _FIX)
