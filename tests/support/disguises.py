"""Making a test host look like a machine that it is not: bare metal with GPUs, WSL2, or one with a driver."""

import contextlib
import subprocess
import tempfile
from pathlib import Path

WSL_LIBRARIES = "/usr/lib/wsl/lib"
T4, NVSWITCH = "1eb8", "1af1"
GTX_1080_TI, RTX_5090, A100, K80, B200 = "1b06", "2b85", "20b0", "102d", "2901"


def _cover(host, path, source):
    host.run(f"mountpoint -q {path} || mount --bind {source} {path}")


def bare_metal(host, *devices, switches=0):
    """No container, and these NVIDIA devices on the PCI bus."""
    host.run("rm -f /run/systemd/container; mkdir -p /run/pci; rm -rf /run/pci/*")
    for slot, device in enumerate([*devices, *[NVSWITCH] * switches]):
        kind = "0x068000" if device == NVSWITCH else "0x030000"
        for name, value in {"vendor": "0x10de", "class": kind, "device": "0x" + device}.items():
            host.write(f"/run/pci/0000:{0x3B + slot:02x}:00.0/{name}", value + "\n")
    _cover(host, "/sys/bus/pci/devices", "/run/pci")


def loaded_driver(host, version):
    banner = f"NVRM version: NVIDIA UNIX x86_64 Kernel Module  {version}  Tue Sep 23 10:11:16 UTC 2025\n"
    host.write("/run/driver/nvidia/version", banner)
    _cover(host, "/proc/driver", "/run/driver")


def running_kernel(host, release):
    host.write("/run/osrelease", release + "\n")
    _cover(host, "/proc/sys/kernel/osrelease", "/run/osrelease")


def take_off(host):
    host.run("umount -q /sys/bus/pci/devices /proc/driver /proc/sys/kernel/osrelease; rmdir -p /usr/lib/wsl/lib; true")
    host.run("echo systemd-nspawn > /run/systemd/container")


def wsl(host):
    running_kernel(host, "5.15.167.4-microsoft-standard-WSL2")
    host.run(f"mkdir -p {WSL_LIBRARIES}; echo wsl > /run/systemd/container")


def enterprise_linux(host, system, repositories):
    """Debian's real dnf and rpm, with the os-release and repositories of Rocky or Alma. `system` is as rocky:9.4."""
    name, release = system.split(":")
    major = release.partition(".")[0]
    host.install("dnf", "rpm", "rpm2cpio", "dnf-plugins-core")
    # The plugin's code is Debian's, and the stand-in of its package links it back into place.
    host.run("mv /usr/lib/python3/dist-packages/dnf-plugins/versionlock.py /usr/local/")
    host.run("rm /etc/dnf/plugins/versionlock.*; mkdir -p /etc/dnf/modules.d /etc/pki/rpm-gpg")
    host.write("/etc/dnf/plugins/local.conf", "[main]\nenabled=0\n")
    host.write("/etc/rpm/macros", "%_dbpath /var/lib/rpm\n")
    host.write(
        "/usr/lib/os-release",
        f'ID="{name}"\nID_LIKE="rhel centos fedora"\nVERSION_ID="{release}"\nPLATFORM_ID="platform:el{major}"\n',
    )
    host.write("/etc/dnf/dnf.conf", "[main]\ngpgcheck=1\nbest=True\nclean_requirements_on_remove=True\n")
    host.write(
        "/etc/yum.repos.d/base.repo",
        f"[baseos]\nname=Base\nbaseurl={repositories}/base\ngpgkey={repositories}/base/key\n",
    )
    host.write("/etc/dnf/vars/mirror", repositories + "\n")
    host.run(f"dnf -y -q --releasever {major} install system-release kernel-core-5.14.0-427.el9")


def library(source, soname, *flags):
    with tempfile.TemporaryDirectory() as scratch:
        command = ["gcc", "-shared", "-fPIC", f"-Wl,-soname,{soname}", *flags, Path(__file__).with_name(source)]
        subprocess.run([*command, "-o", f"{scratch}/library"], check=True)
        return Path(scratch, "library").read_bytes()


@contextlib.contextmanager
def stand_in_driver(host):
    """Libraries that offer one GPU. On WSL they are where Windows puts them, and unknown to the loader's cache."""
    is_wsl = host.exists(WSL_LIBRARIES)
    directory = WSL_LIBRARIES if is_wsl else "/usr/local/lib"  # which comes before a real driver in the cache
    added = {f"{directory}/{name}": library("libcuda.c", name) for name in ("libcuda.so.1", "libnvidia-ml.so.1")}
    if is_wsl:
        added[f"{directory}/nvidia-smi"] = "#!/bin/sh\necho 'NVIDIA A100, 00000000:3B:00.0, 572.16, 8.0'\n"
    for path, content in added.items():
        host.write(path, content, "755")
    host.run("ldconfig")
    try:
        yield
    finally:
        host.run(f"rm {' '.join(added)} && ldconfig")


def secure_boot(host):
    host.write("/run/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c", "\x06\0\0\0\x01")
    _cover(host, "/sys/firmware", "/run/firmware")


def gpu_holder(host, name, user="root", device="/dev/nvidia0"):
    """A process of this name that has the GPU open. `systemctl stop holder-NAME` ends it."""
    host.run(
        f"touch {device} && mkdir -p /var/tmp/holders && cp -n /usr/bin/sleep /var/tmp/holders/{name} && "
        f"systemd-run -q --unit holder-{name} --uid {user} -p StandardInput=file:{device} /var/tmp/holders/{name} 3000"
    )
