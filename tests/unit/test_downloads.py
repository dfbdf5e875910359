"""Resuming, the conda index and the mirror's directory, against a real server on loopback."""

import gzip
import hashlib
import http.server
import json
import random
import threading

import pytest

from cudafit.controller import variables
from cudafit.controller.mirror.store import Store
from cudafit.model.findings import Fault
from cudafit.packages import mirror_layout
from cudafit.sources import conda_channel
from cudafit.system import download, network

BODY = random.Random(0).randbytes(50_000)
SHA256 = hashlib.sha256(BODY).hexdigest()


class Handler(http.server.BaseHTTPRequestHandler):
    """Sends the server's `body`, of which at most `limit` bytes at a time."""

    def do_GET(self):
        server = self.server
        start = int(self.headers.get("Range", "=0-").partition("=")[2][:-1]) if server.ranges else 0
        server.starts.append(start)
        self.send_response(206 if start else 200)
        for name, value in {"Content-Length": len(server.body) - start, **server.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(server.body[start:][: server.limit])

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(download.time, "sleep", lambda _: None)
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(body=BODY, limit=None, ranges=True, starts=[], headers={})
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_cut_transfer_goes_on_where_it_stopped_also_in_a_later_run(server, tmp_path):
    server.limit, path = 10_000, tmp_path / "file"
    with pytest.raises(Fault, match="transfer ended"):
        download.ensure(server.url, "", str(path), SHA256)
    assert not path.exists()
    assert download.ensure(server.url, "", str(path), SHA256)
    assert not download.ensure(server.url, "", str(path), SHA256)
    assert (path.read_bytes(), server.starts) == (BODY, [0, 9999, 19998, 29997, 39996, 49995])


@pytest.mark.parametrize(("ranges", "held"), [(False, BODY[:100]), (True, BODY), (True, b"x")])
def test_a_whole_partial_file_and_a_server_without_ranges(server, tmp_path, ranges, held):
    server.ranges = ranges
    (tmp_path / "file.part").write_bytes(held)
    download.ensure(server.url, "", str(tmp_path / "file"), SHA256)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [BODY]


def test_a_wrong_file_is_not_kept(server, tmp_path):
    with pytest.raises(Fault, match="not the expected"):
        download.ensure(server.url, "", str(tmp_path / "file"), "0" * 64)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("compressed", [False, True])
def test_the_cuda_packages_are_picked_from_a_large_channel(server, compressed):
    names = [f"{'cudnn' if number % 3 else 'cudnn-frontend'}-{number}.0-h0_1.conda" for number in range(30_000)]
    record = {"name": "cudnn", "version": "8", "build": "h0_1", "build_number": 1, "size": 1, "sha256": SHA256}
    listed = {name: {**record, "depends": ["x" * 200]} for name in names}
    text = json.dumps({"packages.conda": listed, "removed": names[:9]})
    server.body, server.headers = (
        (gzip.compress(text.encode(), 1), {"Content-Encoding": "gzip"}) if compressed else (text.encode(), {})
    )
    found = conda_channel.records(server.url, "aarch64")
    assert [record.file for record in found] == ["linux-aarch64/" + name for name in names if "front" not in name]


@pytest.mark.parametrize("name", ["../x", "/etc/x", "apt/../../x", "apt/%2e%2e/%2e%2e/x", ".cudafit/runs", "a%0ab"])
def test_a_host_cannot_name_a_place_outside_the_mirror(tmp_path, name):
    with pytest.raises(Fault, match="no place in a mirror"):
        Store(str(tmp_path), {}).place(name)


def test_a_directory_with_other_things_does_not_become_a_mirror(tmp_path):
    (tmp_path / "thesis.tex").touch()
    with pytest.raises(Fault, match="holds other things"):
        Store(str(tmp_path), {})


def test_sources_in_either_format_move_to_the_mirror_without_their_passwords(tmp_path):
    (tmp_path / "servers").write_text("# first\nhttps://deb.test/debian\n")
    text = "deb [arch=amd64] http://me:secret@a.test:81/u/ jammy main # http://note\n"
    text += f"URIs: mirror+file://{tmp_path}/servers\ndeb file:/var/r /\n"
    moved, origins = mirror_layout.apt_sources(text, "http://m")
    assert moved.splitlines() == [
        "deb [arch=amd64] http://m/apt/a.test_81/u/ jammy main ",
        "URIs: http://m/apt/deb.test/debian/",
        "deb file:/var/r /",
    ]
    assert origins == {"apt/a.test_81/u": "http://a.test:81/u", "apt/deb.test/debian": "https://deb.test/debian"}


@pytest.mark.parametrize(
    "proxy",
    ["http://me:hunter2@proxy:3128", "me:hunter2@proxy", "http://me:hunter2/@#@proxy", 'http://me:hunter2"@proxy'],
)
def test_a_proxys_password_is_in_no_request_and_no_refusal(proxy):
    try:
        told = repr(variables.parse({"cudafit_proxy": proxy}))
    except Fault as fault:
        told = str(fault)
    assert ("hunter2" in told, "proxy" in told) == (False, True)


def test_an_authority_saved_on_windows_reads_the_same_and_its_key_stays_behind(tmp_path):
    pem = f"{network.PEM}\nTUlJQg==\n-----END CERTIFICATE-----\n"
    (tmp_path / "ca").write_bytes(
        b"\xef\xbb\xbf" + (pem + pem.replace("CERTIFICATE", "PRIVATE KEY")).replace("\n", "\r\n").encode()
    )
    assert variables.parse({"cudafit_ca_file": str(tmp_path / "ca")}).ca_file == pem
