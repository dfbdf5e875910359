"""The proxy, the private certificate authority and the time limit, which every download of a run goes by."""

import contextlib
import os
import re
import socket
import tempfile
from typing import Iterator

from ..model.findings import Fault
from ..model.request import Request
from ..model.words import Cause
from . import files

_BUNDLES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem")
PEM = "-----BEGIN CERTIFICATE-----"


def bundle() -> str:
    """Name the file of the authorities in force, or '' on a system that keeps them in no known place."""
    return os.environ.get("SSL_CERT_FILE") or next((path for path in _BUNDLES if os.path.exists(path)), "")


def timeout() -> int:
    """Return the seconds that a server may stay silent."""
    return int(socket.getdefaulttimeout() or Request().network_timeout)


def certificates(ca_file: str) -> str:
    """Read the certificates of `ca_file`, which is a path, or the content of a file on the controller."""
    text = ca_file if ca_file.startswith(PEM) else files.read(os.path.expanduser(ca_file))
    blocks = re.findall(PEM + r"[\s\w+/=]+-----END CERTIFICATE-----", text)
    if not blocks:
        fix = "Set cudafit_ca_file to a certificate in PEM form, on the controller or the host."
        raise Fault(Cause.BAD_REQUEST, f"{ca_file} is missing, or holds no certificate.", fix)
    return "".join(one.replace("\r", "") + "\n" for one in blocks)


@contextlib.contextmanager
def applied(request: Request, proxy: str) -> Iterator[None]:
    """Set the variables that urllib, uv and micromamba read, for this process and its children alone."""
    before = dict(os.environ)
    settings = {**dict.fromkeys(("http_proxy", "https_proxy"), proxy), "no_proxy": request.no_proxy}
    socket.setdefaulttimeout(request.network_timeout)
    os.environ.update({key: value for name, value in settings.items() for key in (name, name.upper()) if value})
    try:
        with contextlib.ExitStack() as stack:
            if request.ca_file:
                file = stack.enter_context(tempfile.NamedTemporaryFile(prefix="cudafit-", suffix=".pem"))
                file.write(files.read_bytes(bundle()) + b"\n" + certificates(request.ca_file).encode())
                file.flush()
                os.chmod(file.name, 0o644)  # apt and uv read it as other accounts
                os.environ["SSL_CERT_FILE"] = file.name
            yield
    finally:
        socket.setdefaulttimeout(None)
        os.environ.clear()
        os.environ.update(before)
