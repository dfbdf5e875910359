"""Signed stand-ins of NVIDIA's rhel9 and rhel10 repositories, of EPEL and of a base system, built once.

Names, epochs, streams and dependencies follow NVIDIA's guides and its nvidia-driver.spec.
rhel9's CUDA 11.8 and cuDNN hold NVIDIA's real libraries, out of its wheels. Every other package is empty, or has
settings alone.
"""

import hashlib
import json
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import yaml

from . import nvidia_packages
from .hosts import STATE, locked
from .mirror import Signer, unpack_wheel
from .nvidia_packages import Package

_RECIPE = hashlib.sha1(Path(nvidia_packages.__file__).read_bytes() + Path(__file__).read_bytes()).hexdigest()[:10]
ROOT = STATE / f"rpms-{_RECIPE}"
DRIVERS = ("570.195.03", "580.65.06", "580.95.05", "595.71.05")
KERNELS = ("5.14.0-427.el9", "5.14.0-503.el9")
_SPEC = """%global __os_install_post %{{nil}}
%global _build_id_links none
%global _binary_payload w.ufdio
Name: {name}
Version: {version}
Release: {release}
Summary: stand-in
License: none
AutoReqProv: no
{fields}
%description
stand-in
%install
cp -al {tree}/. %{{buildroot}}
{scripts}
%files
{files}
"""

_SCRIPTS = {"postinst": "post", "prerm": "preun"}  # rpm's names for dpkg's


def build_rpm(package, directory):
    with tempfile.TemporaryDirectory(dir=STATE) as scratch:
        tree = Path(scratch, "tree")
        tree.mkdir()

        def place(name):
            (tree / name.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
            return tree / name.lstrip("/")

        if package.wheel:
            unpack_wheel(package.wheel, f"{scratch}/wheel")
        for pattern, destination in package.copies.items():
            for file in Path(scratch, "wheel").glob("nvidia/*/" + pattern):
                file.rename(place(f"{destination}/{file.name}"))
        for name, content in package.texts.items():
            place(name).write_text(content)
        for name, target in package.links.items():
            place(name).symlink_to(target)
        paths = {"/" + str(path.relative_to(tree)): path.is_dir() and not path.is_symlink() for path in tree.rglob("*")}
        owned = [
            ("%dir " if is_directory else "") + ("%config(noreplace) " if path.startswith("/etc/") else "") + path
            for path, is_directory in paths.items()
            if not is_directory or path.startswith("/usr/local/")
        ]
        epoch, _, version = package.version.rpartition(":")
        fields = {"Epoch": epoch, "Requires": ", ".join(package.depends), **package.fields}
        spec = _SPEC.format(
            name=package.name,
            version=version.partition("-")[0],
            release=version.partition("-")[2],
            fields="\n".join(f"{name}: {value}" for name, value in fields.items() if value),
            tree=tree,
            scripts="\n".join(f"%{_SCRIPTS.get(name, name)}\n{script}" for name, script in package.scripts.items()),
            files="\n".join(owned),
        )
        Path(scratch, "spec").write_text(spec)
        macros = {
            "_topdir": scratch,
            "_rpmdir": directory,
            "_build_name_fmt": "%%{NAME}-%%{VERSION}-%%{RELEASE}.%%{ARCH}.rpm",
        }
        options = [f"--define={name} {value}" for name, value in macros.items()]
        subprocess.run(["rpmbuild", "--quiet", "-bb", *options, f"{scratch}/spec"], check=True, capture_output=True)


def _driver(upstream):
    version = f"3:{upstream}-1.el9"

    def package(name, *depends, more=(), **fields):
        return Package(name, version, [f"{other} = {version}" for other in depends] + list(more), fields=fields)

    yield from map(package, ("nvidia-driver-cuda-libs", "nvidia-persistenced", "nvidia-kmod-common"))
    yield package("nvidia-driver-cuda", "nvidia-driver-cuda-libs", "nvidia-persistenced", "nvidia-kmod-common")
    yield package("nvidia-driver-libs")
    yield package("nvidia-driver", "nvidia-driver-libs", "nvidia-kmod-common")
    weak = {"Supplements": "(nvidia-driver and xorg-x11-server-Xorg)"}
    yield package("xorg-x11-nvidia", "nvidia-driver", more=["xorg-x11-server-Xorg"], **weak)
    for flavour, other in (("open", "latest"), ("latest", "open")):
        yield package(
            f"kmod-nvidia-{flavour}-dkms", "nvidia-kmod-common", more=["dkms"], Conflicts=f"kmod-nvidia-{other}-dkms"
        )


def _dcgm():
    for package in nvidia_packages.dcgm():
        package.depends = [need.replace("(", "").replace(")", "") for need in package.depends]
        yield package


def _streams():
    """One for each branch and flavour, and the default, which follows the newest proprietary driver."""
    branches = sorted({upstream.partition(".")[0] for upstream in DRIVERS})
    streams = {f"{branch}-{kind}": (branch, kind) for branch in branches for kind in ("open", "dkms")}
    for stream, (branch, kind) in {**streams, "latest-dkms": (branches[-1], "dkms")}.items():
        packages = [one for upstream in DRIVERS if upstream.startswith(branch) for one in _driver(upstream)]
        left_out = "kmod-nvidia-latest-dkms" if kind == "open" else "kmod-nvidia-open-dkms"
        rpms = [f"{one.name}-{one.version}.x86_64" for one in packages if one.name != left_out]
        facts = {"name": "nvidia-driver", "stream": stream, "version": 1, "context": "0123456789", "arch": "x86_64"}
        words = {"summary": "stand-in", "description": "stand-in", "license": {"module": ["MIT"]}}
        yield {"document": "modulemd", "version": 2, "data": {**facts, **words, "artifacts": {"rpms": rpms}}}
    yield {"document": "modulemd-defaults", "version": 1, "data": {"module": "nvidia-driver", "stream": "latest-dkms"}}


def _libraries():
    (release, driver), numbers = next(iter(nvidia_packages.TOOLKITS.items()))
    for package in nvidia_packages.toolkit(release, driver, numbers):
        package.depends = [name for name in package.depends if "build-essential" not in name]
        if not package.name.startswith(("cuda-11", "cuda-runtime")):
            yield package
    wheel = nvidia_packages.CUDNN_8_FOR_11.wheel
    yield Package("libcudnn8", "8.9.7.29-1.cuda11.8", wheel=wheel, copies={"lib/*.so.*": "/usr/lib64"})
    yield Package("libcudnn8", "8.9.7.29-1.cuda12.2")  # no plan for CUDA 11 may choose it, and no upgrade may bring it


def _base():
    """The test host's own server is named by the dnf variable `mirror`."""
    provides = "/bin/sh, system-release(releasever) = 9"
    yield Package("system-release", "9-1", fields={"Provides": provides})
    for kernel in KERNELS:
        one_of_several = {"Provides": "installonlypkg(kernel)"}
        yield from (Package(name, kernel, fields=one_of_several) for name in ("kernel-core", "kernel-devel"))
        yield Package("kernel-devel-matched", kernel, [f"kernel-core = {kernel}", f"kernel-devel = {kernel}"])
    yield from (Package("gdm", "1:40.1-1"), Package("xorg-x11-server-Xorg", "1.20.11-1"))
    settings = "[main]\nenabled = 1\nlocklist = /etc/dnf/plugins/versionlock.list\n"
    texts = {"/etc/dnf/plugins/versionlock.conf": settings, "/etc/dnf/plugins/versionlock.list": ""}
    links = {"/usr/lib/python3/dist-packages/dnf-plugins/versionlock.py": "/usr/local/versionlock.py"}
    yield Package("python3-dnf-plugin-versionlock", "4.3.0-1", texts=texts, links=links)


def _epel_release(key):
    text = (
        "[epel]\nname=EPEL\nmirrorlist=$mirror/epel/list\ngpgcheck=1\ngpgkey=file:///etc/pki/rpm-gpg/RPM-GPG-KEY-EPEL\n"
    )
    return Package(
        "epel-release", "9-1", texts={"/etc/yum.repos.d/epel.repo": text, "/etc/pki/rpm-gpg/RPM-GPG-KEY-EPEL": key}
    )


def publish(signer, directory, packages, streams=()):
    directory.mkdir(parents=True)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda package: build_rpm(package, directory), packages))
    macros = {"_gpg_path": signer.home, "_gpg_name": signer.fingerprint, "__gpg": "/usr/bin/gpg"}
    options = [f"--define={name} {value}" for name, value in macros.items()]
    subprocess.run(["rpmsign", "--addsign", *options, *directory.glob("*.rpm")], check=True, capture_output=True)
    if streams:
        (directory / "modules.yaml").write_text(yaml.safe_dump_all(streams, explicit_start=True, explicit_end=True))
    subprocess.run(["createrepo_c", "--quiet", directory], check=True)
    for name in ("key", signer.fingerprint[-8:] + ".pub"):
        (directory / name).write_bytes(signer.armoured)


def build():
    """Returns the fingerprint of the key that stands in for NVIDIA's."""
    with locked("rpms"):
        if not (ROOT / "trust.json").exists():
            for stale in STATE.glob("rpms-*"):
                shutil.rmtree(stale)
            small = [*(one for upstream in DRIVERS for one in _driver(upstream)), *nvidia_packages.container_toolkit()]
            small += _dcgm()
            with Signer() as nvidia, Signer() as base, Signer() as epel:
                publish(nvidia, ROOT / "repos/rhel9/x86_64", [*_libraries(), *small], list(_streams()))
                publish(nvidia, ROOT / "repos/rhel10/x86_64", small)
                publish(base, ROOT / "base", [*_base(), _epel_release(epel.armoured.decode())])
                publish(epel, ROOT / "epel", [Package("dkms", "3.2.1-1.el9", ["kernel-devel-matched"])])
            (ROOT / "trust.json").write_text(json.dumps(nvidia.fingerprint))
    return json.loads((ROOT / "trust.json").read_text())
