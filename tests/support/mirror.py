"""A signed stand-in of NVIDIA's apt repository, built once and served on loopback."""

import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import nvidia_packages
from .hosts import STATE, free_port, locked, process_start, stop
from .nvidia_packages import Package

_RECIPE = hashlib.sha1(Path(nvidia_packages.__file__).read_bytes() + Path(__file__).read_bytes()).hexdigest()[:10]
ROOT = STATE / f"mirror-{_RECIPE}"
REPOSITORY = "repos/ubuntu2204/x86_64"
KEYRING = "cuda-keyring_1.1-1_all.deb"


def unpack_wheel(requirement, target):
    uv = [sys.executable, "-m", "uv", "--quiet", "--no-config", "--system-certs", "--no-cache", "pip", "install"]
    subprocess.run([*uv, "--no-deps", "--python", sys.executable, "--target", target, requirement], check=True)


def build_deb(package, directory):
    path = Path(directory, f"{package.name}_{package.version.rpartition(':')[2]}_{package.architecture}.deb")
    with tempfile.TemporaryDirectory(dir=STATE) as scratch:
        tree = Path(scratch, "tree")

        def place(name):
            (tree / name.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
            return tree / name.lstrip("/")

        if package.wheel:
            unpack_wheel(package.wheel, f"{scratch}/wheel")
        for pattern, destination in package.copies.items():
            for file in Path(scratch, "wheel").glob("nvidia/*/" + pattern):
                file.rename(place(f"{destination}/{file.name}"))
        for name, content in package.texts.items():
            if isinstance(content, Path):
                os.link(content, place(name))
            else:
                place(name).write_bytes(content.encode() if isinstance(content, str) else content)
        for name, target in package.links.items():
            place(name).symlink_to(target)
        control = {
            "Package": package.name,
            "Version": package.version,
            "Architecture": package.architecture,
            "Maintainer": "cudafit tests",
            "Installed-Size": sum(file.lstat().st_size for file in tree.rglob("*")) // 1024 + 1,
            "Depends": ", ".join(package.depends),
            **package.fields,
            "Description": "stand-in",
        }
        place("DEBIAN/control").write_text("".join(f"{name}: {value}\n" for name, value in control.items() if value))
        place("DEBIAN/conffiles").write_text("".join(f"{name}\n" for name in package.texts if name.startswith("/etc/")))
        place("DEBIAN/triggers").write_text("activate-noawait ldconfig\n")
        for name, script in package.scripts.items():
            place(f"DEBIAN/{name}").write_text(f"#!/bin/sh\nset -e\n{script}\n")
            place(f"DEBIAN/{name}").chmod(0o755)
        subprocess.run(["dpkg-deb", "--root-owner-group", "-Znone", "-b", tree, path], check=True, capture_output=True)
    return path


class Signer:
    """A new OpenPGP key, for the length of a `with` block."""

    def __enter__(self):
        self.home = tempfile.mkdtemp()
        self._gpg("--passphrase", "", "--quick-generate-key", "cudafit tests", "rsa2048", "sign", "never")
        listing = self._gpg("--with-colons", "--list-keys").decode().splitlines()
        self.fingerprint = next(line.split(":")[9] for line in listing if line.startswith("fpr"))
        self.keys, self.armoured = self._gpg("--export"), self._gpg("--armor", "--export")
        return self

    def __exit__(self, *error):
        subprocess.run(["gpgconf", "--homedir", self.home, "--kill", "gpg-agent"], check=True)
        shutil.rmtree(self.home, ignore_errors=True)

    def _gpg(self, *arguments):
        return subprocess.run(
            ["gpg", "--homedir", self.home, "--batch", *arguments], check=True, capture_output=True
        ).stdout

    def publish(self, directory):
        """Index and sign a flat repository."""
        options = ["-o", "APT::FTPArchive::Release::Label=NVIDIA CUDA", "-o", "APT::FTPArchive::Release::Origin=NVIDIA"]
        options += ["--no-md5", "--no-sha1", "--no-sha512"]
        for kind, name in (("packages", "Packages"), ("release", "Release")):
            index = subprocess.run(
                ["apt-ftparchive", *options, kind, "."], cwd=directory, check=True, capture_output=True
            )
            Path(directory, name).write_bytes(index.stdout)
        self._gpg("--yes", "--output", f"{directory}/InRelease", "--clearsign", f"{directory}/Release")


def _build_local_repo(signer, package, destination):
    """A cudnn-local-repo file around a package that is built already."""
    name = "cudnn-local-repo-ubuntu2204-8.9.7.29"
    with tempfile.TemporaryDirectory(dir=STATE) as inner:
        os.link(package, Path(inner, package.name))
        signer.publish(inner)
        keyring = f"cudnn-local-{signer.fingerprint[-8:]}-keyring.gpg"
        texts = {f"/var/{name}/{file.name}": file for file in Path(inner).iterdir()}
        texts[f"/var/{name}/{keyring}"] = signer.keys
        texts[f"/etc/apt/sources.list.d/{name}.list"] = (
            f"deb [signed-by=/usr/share/keyrings/{keyring}] file:///var/{name} /\n"
        )
        build_deb(Package(name, "1.0-1", texts=texts), destination)


def build():
    with locked("mirror"):
        if (ROOT / "trust.json").exists():
            return
        for stale in STATE.glob("mirror-*"):
            shutil.rmtree(stale)
        directory = ROOT / REPOSITORY
        directory.mkdir(parents=True)
        with Signer() as signer, ThreadPoolExecutor(3) as pool:
            packages = [nvidia_packages.keyring(signer.keys), *nvidia_packages.everything()]
            list(pool.map(lambda package: build_deb(package, directory), packages))
            signer.publish(directory)
            # Ubuntu 18.04's has the drivers and the container toolkit alone, which take no room.
            old = ROOT / "repos/ubuntu1804/x86_64"
            old.mkdir(parents=True)
            for package in [nvidia_packages.keyring(signer.keys, "ubuntu1804"), *nvidia_packages.without_libraries()]:
                build_deb(package, old)
            signer.publish(old)
            _build_local_repo(signer, directory / "libcudnn8_8.9.7.29-1+cuda11.8_amd64.deb", ROOT)
        checksum = hashlib.sha256((directory / KEYRING).read_bytes()).hexdigest()
        (ROOT / "trust.json").write_text(json.dumps({"fingerprint": signer.fingerprint, "checksum": checksum}))


def local_repo_for_cuda_11():
    build()
    return ROOT / "cudnn-local-repo-ubuntu2204-8.9.7.29_1.0-1_amd64.deb"


class Server:
    """Serves a directory from a process of its own, which outlives the one that started it."""

    def __init__(self, name):
        self.file = STATE / f"server-{name}.json"
        self.log = self.file.with_suffix(".log")

    def start(self, directory=None, address="127.0.0.1"):
        self.stop()
        if directory is None:
            build()
        port = free_port()
        command = [sys.executable, "-m", "http.server", "-b", address, "-d", directory or ROOT, str(port)]
        with open(self.log, "w") as log:
            child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
        self.file.write_text(
            json.dumps({"pid": child.pid, "started": process_start(child.pid), "port": port, "address": address})
        )
        for _ in range(100):
            with socket.socket() as probe:
                if probe.connect_ex((address, port)) == 0:
                    return self
            time.sleep(0.1)
        raise RuntimeError(self.log.read_text())

    def stop(self):
        if self.file.exists():
            stop(json.loads(self.file.read_text()))
            self.file.unlink()
            self.log.unlink(missing_ok=True)

    @property
    def root(self):
        return "http://{address}:{port}".format(**json.loads(self.file.read_text()))

    @property
    def url(self):
        return self.root + "/repos"

    def variables(self, trust="fingerprint"):
        known = json.loads((ROOT / "trust.json").read_text())
        return {"cudafit_repo_url": self.url, f"cudafit_keyring_{trust}": known[trust]}

    def requests(self):
        return [line.split('"')[1] for line in self.log.read_text().splitlines() if '"GET ' in line]
