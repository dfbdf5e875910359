"""One look at a host, which changes nothing and needs no driver."""

import glob
import os
import re
import shutil
from typing import Dict, List, Optional, Tuple

from ..model.codec import Json
from ..model.host import Disk, Driver, Environment, Host, StackUse, pci_address
from ..model.request import Request
from ..packages import installed
from ..packages.apt import database as apt_database
from ..stack import home
from ..state import ledger_store
from ..system import files, os_release, paths, process, trust
from . import accounts, drift, driver, environments, gpu_users, gpus, loader_cache, stack_users


def virtualisation(root: str = "") -> Tuple[bool, bool]:
    """Whether this is WSL, and whether it is a container. A custom WSL kernel need not say Microsoft."""
    wsl = "microsoft" in files.read(root + "/proc/sys/kernel/osrelease").lower() or any(
        os.path.exists(root + sign) for sign in (paths.WSL_LIBRARIES, "/dev/dxg")
    )
    manager = files.read(root + "/run/systemd/container").strip()
    marked = any(os.path.exists(root + sign) for sign in ("/.dockerenv", "/run/.containerenv"))
    # An image build leaves no mark. But outside WSL, every system that gets a driver boots with systemd.
    unbooted = not wsl and not os.path.isdir(root + "/run/systemd/system")
    return wsl, marked or unbooted or manager not in ("", "wsl")


def secure_boot(root: str = "") -> bool:
    # An EFI variable is four bytes of attributes, then its value.
    return any(files.read(path)[4:] == "\x01" for path in glob.glob(root + "/sys/firmware/efi/efivars/SecureBoot-*"))


def cuda_link(root: str = "") -> Optional[Json]:
    """Where /usr/local/cuda leads, and whether update-alternatives chooses that (auto, manual) or not (plain)."""
    link = root + paths.CUDA_LINK
    if not os.path.islink(link):
        return None
    if os.readlink(link) != "/etc/alternatives/cuda" or not os.path.islink(root + "/etc/alternatives/cuda"):
        return {"mode": "plain", "target": os.readlink(link)}
    record = files.read(root + "/var/lib/dpkg/alternatives/cuda") or files.read(root + "/var/lib/alternatives/cuda")
    mode = record.partition("\n")[0]
    return {"mode": mode, "target": os.readlink(root + "/etc/alternatives/cuda")}


def _disk(path: str) -> Disk:
    path = os.path.realpath(path)
    while not os.path.exists(path):
        path = os.path.dirname(path)
    space = os.statvfs(path)
    while not os.path.ismount(path):
        path = os.path.dirname(path)
    return Disk(path, space.f_bavail * space.f_frsize)


def docker_runs() -> bool:
    return process.run(["systemctl", "is-active", "docker.service"]).status == 0


def _shell_profiles() -> List[str]:
    """Debian's csh reads login.d, and RHEL's reads profile.d."""
    csh = {"/etc/csh/login.d": "/etc/csh/login.d/cudafit.csh", "/etc/csh.login": "/etc/profile.d/cudafit.csh"}
    fish = ["/etc/fish/conf.d/cudafit.fish"] if os.path.isdir("/etc/fish") else []
    return fish + [path for sign, path in csh.items() if os.path.exists(sign)][:1]


def machine(request: Request) -> Host:
    """The system, its GPUs, its driver and its packages: all that a proof depends on."""
    known = installed.known()
    present = apt_database.present(known)
    wsl, container = virtualisation()
    version: Optional[str] = ""
    if wsl:
        found, version = gpus.on_wsl()
        state = Driver(version, version, origin="windows") if version else Driver()
    else:
        found, state = gpus.on_jetson() if os_release.vendor() == "Jetson" else gpus.on_pci(), driver.survey(present)
    users = gpu_users.survey()
    ignored = [pci_address(address) for address in request.ignore_gpus]
    kernel = files.read("/proc/sys/kernel/osrelease").strip()
    compiler = re.search(r"\bgcc-\d+", files.read("/proc/version"))
    return Host(
        os_release.name(),
        bases=os_release.bases(),
        vendor=os_release.vendor(),
        architecture=os.uname().machine,
        glibc=os_release.glibc(),
        kernel=kernel,
        kernel_compiler=compiler.group() if compiler else "",
        has_headers=os.path.isdir(f"/lib/modules/{kernel}/build"),
        boot=files.read("/proc/sys/kernel/random/boot_id").strip(),
        wsl=wsl,
        smi_hangs=version is None,
        wsl_1=kernel.endswith("-Microsoft"),  # as 4.4.0-19041-Microsoft. WSL2 has microsoft-standard
        wsl_gpu=os.path.exists("/dev/dxg"),
        switches=gpus.switches(),
        kernels=[path[len("/boot/vmlinuz-") :] for path in sorted(glob.glob("/boot/vmlinuz-[1-9]*"))],
        has_runfile=driver.has_runfile(),
        container=container,
        systemd=os.path.isdir("/run/systemd/system"),
        secure_boot=secure_boot(),
        has_initramfs=bool(
            shutil.which("dracut" if os_release.uses_rpm() else "update-initramfs", path=process.SYSTEM_PATH)
        ),
        gpus=[gpu for gpu in found if gpu.address not in ignored],
        driver=state,
        gpu_users=users.jobs,
        at_desktop=users.people,
        desktop_runs=users.desktop_runs,
        packages=present,
        removed_packages=sorted(set(known) - set(present)),
        dpkg_interrupted=bool(glob.glob("/var/lib/dpkg/updates/[0-9]*")),
        account=accounts.survey(request.user),
    )


def their_environments(request: Request, ledger: Json) -> Dict[str, Environment]:
    theirs = [
        entry["python"] for entry in ledger_store.requested_frameworks(request, ledger) if isinstance(entry, dict)
    ]
    account = accounts.survey(request.user)
    if not request.frameworks and not account.closed:
        # One that has gone with its account does not hold up the others.
        present = [path for path in theirs if os.path.exists(path)]
        theirs = present if len(ledger["stacks"]) > len(theirs) - len(present) else theirs
    return {path: environments.survey(path, account) for path in theirs}


def guarded_places(request: Request) -> List[str]:
    """List the places that root writes and later runs, which nobody else may be able to change."""
    if request.scope == "user":
        return []
    places = [paths.STATE, *(f"{request.prefix}/{shelf}" for shelf in (*paths.SHELVES, "saved"))]
    if request.jupyter:
        places.append(paths.kernels(request, ""))
    if request.health:
        places.append(paths.HEALTH)
    return places


def survey(request: Request, ledger: Json) -> Host:
    """The machine, and what a plan needs to know of its files."""
    host = machine(request)
    ours = [*ledger["files"], paths.PINS, paths.NOUVEAU, paths.SYSTEM_PROFILE, *glob.glob(paths.nvidia_list("*", "*"))]
    ours += [paths.STREAM, paths.LOCKS, paths.DOCKER, paths.UNATTENDED, paths.LOADER_SETTINGS]
    kernels = glob.escape(paths.kernels(request, host.account.home))
    prefix = glob.escape(request.prefix)
    stacks, state = ledger["stacks"], paths.state(request)
    faults = {stack["environment"]["path"]: drift.environment_faults(stack, state) for stack in stacks}
    theirs = their_environments(request, ledger)
    return host._replace(
        apt_sources=installed.sources(),
        cuda_link=cuda_link(),
        toolkit_directories=[path for path in glob.glob(paths.toolkit("*.*")) if glob.glob(path + "/*")],
        pythons=environments.system_pythons(),
        login_file=drift.login_file(host.account) if request.profile == "user" else None,
        environments=theirs,
        prefix_entries=[path for below in ("*", "*/*", "modulefiles/*/*") for path in glob.glob(f"{prefix}/{below}")]
        + glob.glob(kernels + "/*"),
        disks={
            "prefix": _disk(request.prefix),
            "system": _disk("/usr/local"),
            "apt": _disk("/var/cache/dnf" if os_release.uses_rpm() else "/var/cache/apt"),
        },
        files={path: files.read(path) for path in ours if os.path.exists(path)},
        exposure=next(filter(None, map(trust.exposure, guarded_places(request))), ""),
        noexec=bool(os.statvfs(_disk(request.prefix).mount).f_flag & os.ST_NOEXEC),
        intact=drift.intact(ledger, faults),
        environment_faults=faults,
        gone_accounts=drift.gone_accounts(ledger),
        in_the_way={stack["name"]: home.in_the_way(ledger["prefix"], stack) for stack in stacks},
        loader_cache={name: copies for name, copies in loader_cache.read().items() if name.startswith("libcu")},
        stack_use=stack_users.survey(ledger, list(theirs.values())) if request.prune else StackUse(),
        finished=drift.finished(ledger),
        shell_profiles=_shell_profiles(),
        docker_runs=(request.containers or bool(ledger["containers"])) and docker_runs(),
        missing_directories=files.missing_parents(paths.state(request).directory) if request.scope == "user" else (),
    )
