"""The addresses that the real apt prints for a plan's packages, and its helper's downloads from them."""

import hashlib
import os
import shutil
import subprocess

import pytest

from cudafit.model import architectures
from cudafit.packages.apt import ahead, sandbox
from tests.support.faulty import FaultyServer

pytestmark = pytest.mark.skipif(not shutil.which("apt-get"), reason="there is no apt")
OWN = architectures.debian()
# The name, version and architecture of each package. Its content is its file's name.
PACKAGES = [("libx++1", "2:1.0~a+b", OWN), ("libx++1", "2:1.0~a+b", "i386"), ("x-data", "1.0", "all")]


@pytest.fixture
def server(tmp_path):
    (tmp_path / "served").mkdir()
    stanzas = []
    for name, version, architecture in PACKAGES:
        file = f"{name}_{version.rpartition(':')[2]}_{architecture}.deb"
        (tmp_path / "served" / file).write_text(file)
        stanzas.append(
            f"Package: {name}\nVersion: {version}\nArchitecture: {architecture}\nFilename: {file}\nSize: {len(file)}\n"
            f"SHA256: {hashlib.sha256(file.encode()).hexdigest()}\n" + ("Multi-Arch: same\n" * (architecture != "all"))
        )
    (tmp_path / "served/Packages").write_text("\n".join(stanzas))
    with FaultyServer(tmp_path / "served") as server:
        yield server


def listed(tmp_path, source):
    """Ask an apt that has this source alone, and no setting or package of this machine's."""
    root = tmp_path / "root"
    for directory in ("etc/apt", "var/lib/apt/lists/partial", "var/cache/apt/archives/partial"):
        (root / directory).mkdir(parents=True)
    (root / "etc/apt/sources.list").write_text(f"deb [trusted=yes] {source} ./\n")
    (root / "apt.conf").write_text(
        f'Dir "{root}";\nDir::State::status "/dev/null";\nAPT::Architectures {{ "{OWN}"; "i386"; }};\n'
    )
    install = ["install", "--print-uris", "-oAcquire::ForceHash=sha256", "libx++1", "libx++1:i386", "x-data"]
    for arguments in (["update"], install):
        environment = {"APT_CONFIG": str(root / "apt.conf"), "PATH": os.environ["PATH"]}
        printed = subprocess.check_output(["apt-get", "-qq", *arguments], env=environment, text=True)
    assert printed.count(" SHA256:") == len(PACKAGES)
    return sandbox.files_to_download(printed)


def test_each_architecture_has_its_own_file_under_the_name_that_apt_looks_for(tmp_path, server):
    assert {name: deb.name for name, deb in listed(tmp_path, server.url).items()} == {
        "libx++1": f"libx++1_2%3a1.0~a+b_{OWN}.deb",
        "libx++1:i386": "libx++1_2%3a1.0~a+b_i386.deb",
        "x-data": "x-data_1.0_all.deb",
    }


def test_a_list_of_mirrors_counts_as_an_address(tmp_path, server):
    (tmp_path / "mirrors").write_text(server.url + "\n")
    assert len(listed(tmp_path, f"mirror+file:{tmp_path}/mirrors")) == len(PACKAGES)


def test_an_address_with_a_login_stays_out_of_the_plan(tmp_path, server):
    assert listed(tmp_path, server.url.replace("://", "://alice:secret@")) == {}


def test_a_file_on_the_host_is_no_download(tmp_path, server):
    assert listed(tmp_path, f"file:{tmp_path}/served") == {}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a directory to apt's account")
def test_the_helper_brings_every_file_and_fails_for_an_altered_one(tmp_path, server):
    debs = list(listed(tmp_path, server.url).values())
    assert ahead.download(debs, str(tmp_path / "whole"), "")
    came = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in (tmp_path / "whole").iterdir()}
    assert came == {deb.name: deb.sha256 for deb in debs}
    server.fault("x-data", bytes.upper)
    assert not ahead.download(debs, str(tmp_path / "altered"), "")
