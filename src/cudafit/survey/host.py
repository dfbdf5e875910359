"""One look at the machine: its system, GPUs, driver and packages."""

import os
import re
import shutil
from typing import Dict, Optional, Set, Tuple

from ..model.host import CudaLink, Driver, Host, pci_address
from ..model.request import Request
from ..packages import managers
from ..system import files, os_release, paths, process
from ..system.reader import disk
from . import accounts, driver, gpu_users, gpus


def virtualisation(root: str = "") -> Tuple[bool, bool]:
    """Say whether this is WSL, and whether it is a container. A custom WSL kernel need not say Microsoft."""
    wsl = "microsoft" in files.read(root + "/proc/sys/kernel/osrelease").lower() or any(
        disk.exists(root + sign) for sign in (paths.WSL_LIBRARIES, "/dev/dxg")
    )
    manager = files.read(root + "/run/systemd/container").strip()
    marked = any(disk.exists(root + sign) for sign in ("/.dockerenv", "/run/.containerenv"))
    # An image build leaves no mark. But outside WSL, every system that gets a driver boots with systemd.
    unbooted = not wsl and not disk.isdir(root + "/run/systemd/system")
    return wsl, marked or unbooted or manager not in ("", "wsl")


def secure_boot(root: str = "") -> bool:
    """Say whether Secure Boot is on."""
    # An EFI variable is four bytes of attributes, then its value.
    return any(files.read(path)[4:] == "\x01" for path in disk.glob(root + "/sys/firmware/efi/efivars/SecureBoot-*"))


def cuda_link(root: str = "") -> Optional[CudaLink]:
    """Read where /usr/local/cuda leads, and whether update-alternatives chooses that."""
    link = root + paths.CUDA_LINK
    if not disk.islink(link):
        return None
    if disk.readlink(link) != "/etc/alternatives/cuda" or not disk.islink(root + "/etc/alternatives/cuda"):
        return CudaLink("plain", disk.readlink(link))
    record = files.read(root + "/var/lib/dpkg/alternatives/cuda") or files.read(root + "/var/lib/alternatives/cuda")
    return CudaLink(record.partition("\n")[0], disk.readlink(root + "/etc/alternatives/cuda"))


def services(root: str = "") -> Dict[str, bool]:
    """List NVIDIA's and cudafit's services, each with whether it starts at boot."""

    def named_in(*directories: str) -> Set[str]:
        patterns = [f"{root}{place}/{maker}-*.service" for place in directories for maker in ("nvidia", "cudafit")]
        return {os.path.basename(path) for pattern in patterns for path in disk.glob(pattern)}

    enabled = named_in("/etc/systemd/system/multi-user.target.wants")
    known = named_in("/etc/systemd/system", "/lib/systemd/system", "/usr/lib/systemd/system")
    return {name: name in enabled for name in sorted(known)}


def machine(request: Request) -> Host:
    """Read the system, its GPUs, its driver and its packages: all that a proof depends on."""
    manager = managers.native()
    known = manager.known_packages()
    present = managers.present(known)
    wsl, container = virtualisation()
    version: Optional[str] = ""
    if wsl:
        on_bus, version = gpus.on_wsl()
        state = Driver(version, version, origin="windows") if version else Driver()
    else:
        on_bus, state = gpus.on_jetson() if os_release.vendor() == "Jetson" else gpus.on_pci(), driver.survey(present)
    users = gpu_users.survey()
    ignored = [pci_address(address) for address in request.ignore_gpus]
    kernel = files.read("/proc/sys/kernel/osrelease").strip()
    compiler = re.search(r"\bgcc-\d+", files.read("/proc/version"))
    return Host(
        os_release.name(),
        bases=os_release.bases(),
        manager=manager.name,
        vendor=os_release.vendor(),
        architecture=os.uname().machine,
        glibc=os_release.glibc(),
        kernel=kernel,
        kernel_compiler=compiler.group() if compiler else "",
        has_headers=disk.isdir(f"/lib/modules/{kernel}/build"),
        boot=files.read("/proc/sys/kernel/random/boot_id").strip(),
        wsl=wsl,
        smi_hangs=version is None,
        wsl_1=kernel.endswith("-Microsoft"),  # as 4.4.0-19041-Microsoft. WSL2 has microsoft-standard
        wsl_gpu=disk.exists("/dev/dxg"),
        switches=gpus.switches(),
        kernels=[path[len("/boot/vmlinuz-") :] for path in sorted(disk.glob("/boot/vmlinuz-[1-9]*"))],
        has_runfile=driver.has_runfile(),
        container=container,
        systemd=disk.isdir("/run/systemd/system"),
        secure_boot=secure_boot(),
        has_initramfs=bool(shutil.which(manager.initramfs_command[0], path=process.SYSTEM_PATH)),
        gpus=[gpu for gpu in on_bus if gpu.address not in ignored],
        driver=state,
        gpu_users=users.jobs,
        at_desktop=users.people,
        desktop_runs=users.desktop_runs,
        packages=present,
        removed_packages=sorted(set(known) - set(present)),
        dpkg_interrupted=bool(disk.glob("/var/lib/dpkg/updates/[0-9]*")),
        account=accounts.survey(request.user),
        name=os.uname().nodename,
        hidden_switches=bool(on_bus) and gpus.has_hidden_switches(),
        services=services(),
    )
