"""The proxy and the private certificate authority, which every download of a run goes by."""

import contextlib
import os
import re
import tempfile
from typing import Iterator

from . import files
from .findings import Fault

_BUNDLES = ("/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem")
PEM = "-----BEGIN CERTIFICATE-----"


def bundle() -> str:
    """The file of the authorities in force, or '' on a system that keeps them in no place that cudafit knows."""
    return os.environ.get("SSL_CERT_FILE") or next((path for path in _BUNDLES if os.path.exists(path)), "")


def certificates(ca_file: str) -> str:
    """`ca_file` is a path, or the content of a file that lies on the controller."""
    text = ca_file if ca_file.startswith(PEM) else files.read(os.path.expanduser(ca_file))
    found = re.findall(PEM + r"[\s\w+/=]+-----END CERTIFICATE-----", text)
    if not found:
        fix = "Set cudafit_ca_file to a certificate in PEM form, on the controller or the host."
        raise Fault("bad-request", f"{ca_file} is missing, or holds no certificate.", fix)
    return "".join(one.replace("\r", "") + "\n" for one in found)


@contextlib.contextmanager
def applied(proxy: str, no_proxy: str, ca_file: str) -> Iterator[None]:
    """Set the variables that urllib, uv and micromamba read, for this process and its children alone."""
    before = dict(os.environ)
    settings = {**dict.fromkeys(("http_proxy", "https_proxy"), proxy), "no_proxy": no_proxy}
    os.environ.update({key: value for name, value in settings.items() for key in (name, name.upper()) if value})
    try:
        with contextlib.ExitStack() as stack:
            if ca_file:
                file = stack.enter_context(tempfile.NamedTemporaryFile(prefix="cudafit-", suffix=".pem"))
                file.write(files.read_bytes(bundle()) + b"\n" + certificates(ca_file).encode())
                file.flush()
                os.chmod(file.name, 0o644)  # apt and uv read it as other accounts
                os.environ["SSL_CERT_FILE"] = file.name
            yield
    finally:
        os.environ.clear()
        os.environ.update(before)
