"""Making a test host into a machine of the gallery."""

import re
from pathlib import Path

from cudafit.model import versions
from tests.support import disguises

EFFECTS = "/usr/local/sbin/package-effects"
# Stand-ins for the driver and cuDNN that compute on the CPU. Only the doctor is given them.
COMPUTING = "/opt/computing"
_SMI = """#!/bin/sh
case "$1" in
    -L) cat /run/smi-list ;;
    --query-gpu=pci.bus_id) ls /sys/bus/pci/devices | grep -v :00:02 | tr a-f A-F | sed s/^/0000/ ;;
esac
"""
_WSL_SMI = """#!/bin/sh
case "$1" in
    --query-gpu=pci.bus_id) echo 00000000:3B:00.0 ;;
    --query-gpu=name,*) echo 'NVIDIA GeForce RTX 4090, 00000000:3B:00.0, 591.86, 8.9' ;;
esac
"""


def prepare(host):
    """What all machines share."""
    host.add_cudafit()
    for name in ("cuda.so.1", "cudnn.so.9", "cudnn_graph.so.9", "cudnn_ops.so.9", "cudnn_cnn.so.9"):
        host.write(f"{COMPUTING}/lib{name}", disguises.library("computing_driver.c", "lib" + name))
    host.write(EFFECTS, "#!/usr/bin/python3\n" + Path(__file__).with_name("package_effects.py").read_text(), "755")
    host.write("/etc/apt/apt.conf.d/99-effects", f'DPkg::Post-Invoke {{"{EFFECTS}";}};\n')


def _specs(host, machine):
    """Its packages, with the kernel's metapackages at their oldest version for an older kernel."""
    names = [f"linux-{part}{machine.kernel}" for part in ("", "image-", "headers-")] + machine.wanted_packages()
    listed = re.findall(r"(\S+) \| +(\S+) \|", host.run("apt-cache madison " + " ".join(names)))
    oldest = dict(sorted(listed, key=lambda pair: versions.dpkg_key(pair[1]), reverse=True))
    return " ".join(f"{name}={oldest[name]}" if machine.older_kernel and "linux-" in name else name for name in names)


def simulated(host, arguments):
    """Return what the host's apt would install, by version, and what it would remove."""
    said = host.run(f"apt-get --simulate --no-install-recommends {arguments}")
    return dict(re.findall(r"^Inst (\S+) (?:\[\S*\] )?\((\S+)", said, re.M)), re.findall(r"^Remv (\S+)", said, re.M)


def _record_as_installed(host, specs):
    """For an archive whose files cannot be had: write into dpkg's database what apt would have installed."""
    coming, _ = simulated(host, "install " + specs)
    shown = host.run("apt-cache show " + " ".join(f"{name}={version}" for name, version in coming.items()))
    added = re.sub(r"(?m)^(Filename|Size|SHA\d+|MD5sum):.*\n?", "", shown).split("\n\n")
    added = [f"Status: install ok installed\nMaintainer: none\n{stanza.strip()}" for stanza in added]
    had = host.run("cat /var/lib/dpkg/status").split("\n\n")
    staying = [stanza for stanza in had if stanza.split()[1] not in coming]
    host.write("/var/lib/dpkg/status", "\n\n".join(staying + added) + "\n")
    host.run(EFFECTS + " 2>/dev/null")


def install_packages(host, machine, archive, has_files):
    host.write("/etc/apt/sources.list", f"deb [trusted=yes] {archive} ./\n")
    host.run("apt-get -qq update")
    if machine.expected == "skip":
        return
    if has_files:
        host.run("apt-get -qq -y --no-install-recommends install " + _specs(host, machine))
    else:
        _record_as_installed(host, _specs(host, machine))


def driver_version(packages):
    """Return that of the newest compute library, which an ended branch's empty package does not outrun."""
    found = [at for name, at in packages.items() if re.match("libnvidia-compute|nvidia-driver-cuda-libs", name)]
    return max((versions.upstream(at) for at in found if at[0].isdigit()), key=versions.key, default="")


def _load_driver(host, machine, version):
    disguises.loaded_driver(host, version)
    if machine.mig:
        host.write(COMPUTING + "/libcuda.so.1", disguises.library("computing_driver.c", "libcuda.so.1", "-DMIG"))
    host.write("/usr/local/bin/nvidia-smi", _SMI, "755")
    slices = "".join(f"GPU {n}: H100 (UUID: GPU-{n})\n  MIG 3g.40gb Device 0: (UUID: MIG-{n})\n" for n in (0, 1))
    host.write("/run/smi-list", slices if machine.mig else "")
    for name in machine.running:
        disguises.gpu_holder(host, name)


def boot(host, machine):
    """Put the host into the state after a boot: its newest kernel runs, with the driver if that has a module."""
    if machine.expected == "skip":
        disguises.wsl(host)
        host.write(disguises.WSL_LIBRARIES + "/nvidia-smi", _WSL_SMI, "755")
        return
    disguises.bare_metal(host, *machine.gpus)
    if machine.integrated_gpu:
        host.run("d=/run/pci/0000:00:02.0; mkdir $d; echo 0x8086 > $d/vendor; echo 0x030000 > $d/class")
    if machine.secure_boot:
        disguises.secure_boot(host)
    kernel = max(host.run(f"{EFFECTS} 2>/dev/null; ls /usr/lib/modules").split(), key=versions.digits)
    disguises.running_kernel(host, kernel)
    if host.run(f"cat /usr/lib/modules/{kernel}/modules.dep"):
        _load_driver(host, machine, driver_version(packages(host)))


def packages(host):
    """Return the installed packages of dpkg and rpm, by version. An rpm's name ends in its version."""
    return {name: at for name, at in {**host.packages(), **host.rpms()}.items() if at[0].isdigit()}
