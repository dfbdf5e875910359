"""A web server on loopback that misbehaves on demand."""

import contextlib
import functools
import http.server
import re
import threading
from pathlib import Path


class Handler(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        kind = self.server.fault_for(self.path)
        with contextlib.suppress(ConnectionError):  # the client was killed, or gave up
            if kind is None:
                super().do_GET()
            elif isinstance(kind, int):
                self.send_error(kind)
            else:
                self._spoil(kind, Path(self.translate_path(self.path)))

    def _spoil(self, kind, file):
        body = (file / "index.html" if file.is_dir() else file).read_bytes()
        body = kind(body) if callable(kind) else body
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2])
        if kind == "stall":
            self.server.reached.set()
            self.server.mended.wait()
        if kind != "truncate":
            self.wfile.write(body[len(body) // 2 :])

    def log_message(self, *_):
        pass


class FaultyServer(http.server.ThreadingHTTPServer):
    def __init__(self, directory):
        super().__init__(("127.0.0.1", 0), functools.partial(Handler, directory=directory))
        self.url, self.faults, self.met = f"http://127.0.0.1:{self.server_port}", [], 0
        self.reached, self.mended = threading.Event(), threading.Event()
        self.asked = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def fault(self, pattern, kind, times=10**6):
        """`kind` is an HTTP status, `stall` or `truncate` after half of a file, or a function that alters the file."""
        self.reached, self.mended, self.met = threading.Event(), threading.Event(), 0
        self.faults.append({"pattern": pattern, "kind": kind, "times": times})

    def fault_for(self, path):
        self.asked.append(path)
        for fault in self.faults:
            if fault["times"] and re.search(fault["pattern"], path):
                fault["times"] -= 1
                self.met += 1
                return fault["kind"]
        return None

    def mend(self):
        self.faults = []
        self.mended.set()

    def __exit__(self, *_):
        self.mend()
        self.shutdown()
        self.server_close()
