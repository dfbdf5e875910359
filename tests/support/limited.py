"""A web server on loopback whose connections share one limited line."""

import contextlib
import functools
import http.server
import io
import os
import re
import threading
import time

_BLOCK = 1 << 17


class Handler(http.server.SimpleHTTPRequestHandler):
    """It serves parts of a file too, as PyPI does, by which uv reads a wheel's metadata."""

    def send_head(self):
        wanted, path = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")), self.translate_path(self.path)
        if not (wanted and os.path.isfile(path)):
            return super().send_head()
        with open(path, "rb") as file:
            file.seek(int(wanted[1]))
            part = file.read(int(wanted[2]) + 1 - int(wanted[1]) if wanted[2] else -1)
        self.send_response(206)
        self.send_header("Content-Range", f"bytes {wanted[1]}-{int(wanted[1]) + len(part) - 1}/{os.path.getsize(path)}")
        self.send_header("Content-Length", len(part))
        self.end_headers()
        return io.BytesIO(part)

    def end_headers(self):
        self.send_header("Accept-Ranges", "bytes")
        super().end_headers()

    def copyfile(self, source, outputfile):
        with contextlib.suppress(ConnectionError):
            while block := source.read(_BLOCK):
                self.server.wait_for_line(len(block))
                outputfile.write(block)

    def log_message(self, *_):
        pass


class LimitedServer(http.server.ThreadingHTTPServer):
    def __init__(self, directory, bits_a_second):
        super().__init__(("127.0.0.1", 0), functools.partial(Handler, directory=directory))
        self.url, self.sent = f"http://127.0.0.1:{self.server_port}", 0
        self._rate, self._free_at, self._turn = bits_a_second / 8, 0.0, threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def wait_for_line(self, size):
        with self._turn:
            # A thread that wakes late may catch up by a moment, or busy processors would narrow the line.
            self._free_at = max(self._free_at, time.monotonic() - 0.05) + size / self._rate
            self.sent += size
            pause = self._free_at - time.monotonic()
        time.sleep(max(pause, 0))

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
