"""One look at a host, which changes nothing and needs no driver."""

import glob
import os
import re
import shutil
from typing import Dict, List, NamedTuple, Optional, Sequence, Tuple

from .. import files, paths, process, trust
from .. import ledger as ledgers
from ..findings import Json
from ..request import Request
from ..stack import home
from . import (
    accounts,
    drift,
    driver,
    environments,
    gpu_users,
    gpus,
    installed,
    loader_cache,
    packages,
    stack_users,
    system,
)
from .accounts import Account
from .driver import Driver
from .environments import Environment
from .gpus import Gpu
from .packages import Package, Source
from .stack_users import StackUse


class Disk(NamedTuple):
    mount: str
    free: int


class Host(NamedTuple):
    system: str  # such as ubuntu:22.04
    architecture: str = "x86_64"
    glibc: str = ""
    kernel: str = ""
    kernel_compiler: str = ""  # the package of the gcc that built it
    has_headers: bool = False
    boot: str = ""
    wsl: bool = False
    container: bool = False
    systemd: bool = False
    secure_boot: bool = False
    has_initramfs: bool = False
    gpus: Sequence[Gpu] = ()
    driver: Driver = Driver()
    gpu_users: Sequence[str] = ()  # the jobs
    at_desktop: Sequence[str] = ()  # the accounts that are logged in there
    desktop_runs: bool = False  # also at the login screen
    operator: str = ""  # the account that runs cudafit, where that is on this very machine
    packages: Dict[str, Package] = {}
    removed_packages: Sequence[str] = ()  # whose configuration is left
    dpkg_interrupted: bool = False
    apt_sources: Sequence[Source] = ()
    cuda_link: Optional[Json] = None
    toolkit_directories: Sequence[str] = ()
    pythons: Dict[str, str] = {}
    account: Account = Account()
    login_file: Optional[Json] = None
    environments: Dict[str, Environment] = {}
    prefix_entries: Sequence[str] = ()
    disks: Dict[str, Disk] = {}
    files: Dict[str, str] = {}  # the text of those that cudafit may write, where they exist
    intact: Sequence[str] = ()  # what the ledger records and the disk still has
    bases: Sequence[str] = ()  # what a derivative says that it is built on
    release: str = ""  # the system under its own name, once plan/systems.py has put its base's into `system`
    manager: str = "apt"  # or dnf; empty where cudafit installs no packages. Also set there
    vendor: str = ""  # Jetson or DGX OS
    switches: int = 0  # NVSwitches
    kernels: Sequence[str] = ()  # the releases that could be booted
    wsl_1: bool = False
    wsl_gpu: bool = False  # Windows shares a GPU of some make
    has_runfile: bool = False
    docker_runs: bool = False
    shell_profiles: Sequence[str] = ()  # the system's snippets for fish and csh, where those are installed
    finished: Dict[str, Sequence[str]] = {}  # the requirements that each environment of ours really got
    missing_directories: Sequence[str] = ()  # on the way to a user's ledger
    smi_hangs: bool = False  # under WSL, where the GPUs are known from it alone
    exposure: str = ""  # who beside root could change a place that cudafit is to write
    noexec: bool = False  # the prefix is mounted so
    gone_accounts: Sequence[str] = ()  # that own an environment of the ledger's
    environment_faults: Dict[str, List[str]] = {}  # by the environment's path
    in_the_way: Dict[str, List[str]] = {}  # by stack: users' files where its links belong
    loader_cache: Dict[str, List[str]] = {}  # the copies of each CUDA library, in the loader's order
    stack_use: StackUse = StackUse()  # surveyed only for a prune or an uninstall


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
    present = packages.present(known)
    wsl, container = virtualisation()
    version: Optional[str] = ""
    if wsl:
        found, version = gpus.on_wsl()
        state = Driver(version, version, origin="windows") if version else Driver()
    else:
        found, state = gpus.on_jetson() if system.vendor() == "Jetson" else gpus.on_pci(), driver.survey(present)
    users = gpu_users.survey()
    ignored = [gpus.pci_address(address) for address in request.ignore_gpus]
    kernel = files.read("/proc/sys/kernel/osrelease").strip()
    compiler = re.search(r"\bgcc-\d+", files.read("/proc/version"))
    return Host(
        system.name(),
        bases=system.bases(),
        vendor=system.vendor(),
        architecture=os.uname().machine,
        glibc=system.glibc(),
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
            shutil.which("dracut" if system.uses_rpm() else "update-initramfs", path=process.SYSTEM_PATH)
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
    theirs = [entry["python"] for entry in ledgers.frameworks(request, ledger) if isinstance(entry, dict)]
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
            "apt": _disk("/var/cache/dnf" if system.uses_rpm() else "/var/cache/apt"),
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
