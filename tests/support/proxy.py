"""A real proxy that wants a password, and a server whose certificate comes from a private authority."""

import contextlib
import functools
import http.server
import socket
import ssl
import subprocess
import threading
import time

from .hosts import free_port


@contextlib.contextmanager
def tinyproxy(directory, address, user, password):
    """Yields its port. Its log is proxy.log."""
    port = free_port()
    (directory / "proxy.conf").write_text(
        f"Port {port}\nListen {address}\nBasicAuth {user} {password}\nLogLevel Connect\n"
    )
    with open(directory / "proxy.log", "w") as log:
        child = subprocess.Popen(["tinyproxy", "-d", "-c", directory / "proxy.conf"], stdout=log, stderr=log)
    try:
        for _ in range(100):
            with socket.socket() as probe:
                if probe.connect_ex((address, port)) == 0:
                    break
            time.sleep(0.1)
        yield port
    finally:
        child.terminate()
        child.wait()


class _Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        self.server.agents.add(self.headers.get("User-Agent", "").partition("/")[0])


@contextlib.contextmanager
def private_server(directory, served):
    """Serves HTTPS on loopback, under the authority in authority.pem. The server notes the `agents` that ask."""
    new = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"]
    authority = [
        "-subj",
        "/CN=cudafit tests",
        "-addext",
        "keyUsage=keyCertSign",
        "-keyout",
        "authority.key",
        "-out",
        "authority.pem",
    ]
    own = [
        "-subj",
        "/CN=127.0.0.1",
        "-CA",
        "authority.pem",
        "-CAkey",
        "authority.key",
        "-keyout",
        "own.key",
        "-out",
        "own.pem",
    ]
    own += ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    for arguments in (authority, own):
        subprocess.run(new + arguments, cwd=directory, check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(directory / "own.pem", directory / "own.key")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Quiet, directory=served)) as server:
        server.socket, server.agents = context.wrap_socket(server.socket, server_side=True), set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
