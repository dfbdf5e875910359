"""What the survey finds on a host."""

import re
from typing import Dict, List, NamedTuple, Optional, Sequence

from .codec import Rest, omitting
from .matrix import Build

UNPRIVILEGED = "nobody"


class Account(NamedTuple):
    name: str = UNPRIVILEGED
    home: str = ""  # empty where the account has none
    shell: str = "/bin/sh"
    closed: bool = False  # root may not read the home, as on NFS


class Gpu(NamedTuple):
    name: str
    address: str = ""  # on the PCI bus, as 0000:3b:00.0
    device: str = ""  # PCI device id
    capability: str = ""  # where the driver told it


def pci_address(text: str) -> str:
    """Spell an address as sysfs does. nvidia-smi writes a longer domain, and lspci none."""
    parts = text.strip().lower().split(":")
    domain = parts[0] if len(parts) > 2 else ""
    return ":".join([domain.lstrip("0").zfill(4), *parts[-2:]])


class Driver(NamedTuple):
    installed: str = ""
    loaded: str = ""
    module: str = ""  # open or proprietary
    origin: str = ""  # package, runfile, windows or other
    built_for: Sequence[str] = ()  # kernel releases
    nouveau: bool = False


class Package(NamedTuple):
    version: str
    automatic: bool = False
    held: bool = False
    state: str = "installed"
    depends: Sequence[Sequence[str]] = ()  # each entry lists alternatives
    provides: Sequence[str] = ()
    disk: int = 0


class Source(NamedTuple):
    file: str
    url: str
    keyring: str = ""  # its signed-by
    place: int = 0  # the line or stanza of the file


class Disk(NamedTuple):
    mount: str
    free: int


class Environment(NamedTuple):
    """One that the user already has."""

    python: str
    site: str
    owner: str  # of `site`
    version: str  # of the framework
    build: Optional[Build]
    framework: str = "tensorflow"
    conda: str = ""  # its root, where it is a conda environment
    exposure: str = ""  # who beside root could change its interpreter or its packages

    @property
    def release(self) -> str:
        """The framework's version without its build: 2.7.1 for 2.7.1+cu126."""
        return self.version.partition("+")[0]

    @property
    def python_version(self) -> str:
        """Such as 3.11, or nothing where the path of its packages does not tell."""
        return "".join(re.findall(r"/python(3\.\d+)/", self.site)[-1:])


class Additions(NamedTuple):
    packages: Sequence[str] = ()  # as requirements
    files: Sequence[str] = ()


class StackUse(NamedTuple):
    processes: Dict[str, List[str]] = {}  # by the directory that they run from
    foundations: Dict[str, List[str]] = {}  # by the interpreter of a user's environment: the directories that it needs
    additions: Dict[str, Additions] = {}  # by stack


class CudaLink(NamedTuple):
    """Where /usr/local/cuda leads."""

    mode: str  # auto or manual where update-alternatives chooses that, else plain
    target: str
    rest: Rest = Rest()


class LoginFile(NamedTuple):
    """The file that an account's login shell reads."""

    path: str
    user: str
    created: bool = False  # it was not there before cudafit
    directories: List[str] = []  # that had to be made for it
    rest: Rest = omitting("directories")


class Host(NamedTuple):
    """The machine: its system, GPUs, driver and packages. Every survey reads all of this."""

    system: str  # such as ubuntu:22.04
    bases: Sequence[str] = ()  # what a derivative says that it is built on
    release: str = ""  # the system under its own name, once fit/systems.py has put its base's into `system`
    manager: str = "apt"  # or dnf; empty where cudafit installs no packages
    vendor: str = ""  # Jetson or DGX OS
    architecture: str = "x86_64"
    glibc: str = ""
    kernel: str = ""
    kernels: Sequence[str] = ()  # the releases that could be booted
    kernel_compiler: str = ""  # the package of the gcc that built it
    has_headers: bool = False
    boot: str = ""
    wsl: bool = False
    wsl_1: bool = False
    wsl_gpu: bool = False  # Windows shares a GPU of some make
    container: bool = False
    systemd: bool = False
    secure_boot: bool = False
    has_initramfs: bool = False
    gpus: Sequence[Gpu] = ()
    switches: int = 0  # NVSwitches
    smi_hangs: bool = False  # under WSL, where the GPUs are known from it alone
    driver: Driver = Driver()
    has_runfile: bool = False
    gpu_users: Sequence[str] = ()  # the jobs
    at_desktop: Sequence[str] = ()  # the accounts that are logged in there
    desktop_runs: bool = False  # also at the login screen
    operator: str = ""  # the account that runs cudafit, where that is on this very machine
    account: Account = Account()
    packages: Dict[str, Package] = {}
    removed_packages: Sequence[str] = ()  # whose configuration is left
    dpkg_interrupted: bool = False
    name: str = ""
    hidden_switches: bool = False  # NVSwitches that are not on the PCI bus, as on HGX B200
    services: Dict[str, bool] = {}  # NVIDIA's and cudafit's, each with whether it starts at boot

    @property
    def has_fabric(self) -> bool:
        """Whether it has NVSwitches of any generation, and so needs Fabric Manager."""
        return bool(self.switches or self.hidden_switches)


class Present(NamedTuple):
    """The present state of what cudafit changes. An install and a removal both survey it."""

    files: Dict[str, str]  # the text of those that cudafit may write, where they exist
    cuda_link: Optional[CudaLink]
    docker_runs: bool
    stack_use: StackUse  # empty unless stacks may go in this run


class BuildTools(NamedTuple):
    """What the host itself has for compiling."""

    has_cc: bool = False
    has_git: bool = False
    python_headers: Sequence[str] = ()  # the versions of Python that have them
    gcc: int = 0  # the major of its g++, or 0
    libstdcxx: int = 0  # the major of the gcc that its C++ runtime came with, or 0


class Surroundings(NamedTuple):
    """What an install must fit in with."""

    sources: Sequence[Source]  # of the package manager
    toolkit_directories: Sequence[str]
    pythons: Dict[str, str]
    environments: Dict[str, Environment]  # the user's, by interpreter
    login_file: Optional[LoginFile]
    shell_profiles: Sequence[str]  # the system's snippets for fish and csh, where those are installed
    loader_cache: Dict[str, List[str]]  # the copies of each CUDA library, in the loader's order
    prefix_entries: Sequence[str]
    missing_directories: Sequence[str]  # on the way to a user's ledger
    disks: Dict[str, Disk]
    exposure: str  # who beside root could change a place that cudafit is to write
    noexec: bool  # the prefix is mounted so
    build_tools: BuildTools = BuildTools()


class Drift(NamedTuple):
    """How the disk compares with the ledger."""

    intact: Sequence[str]  # what the ledger records and the disk still has
    finished: Dict[str, Sequence[str]]  # the requirements that each environment of ours really got
    environment_faults: Dict[str, List[str]]  # by the environment's path
    gone_accounts: Sequence[str]  # that own an environment of the ledger's
    in_the_way: Dict[str, List[str]]  # by stack: users' files where its links belong


class Survey(NamedTuple):
    """All that the plan of an install knows of a host."""

    host: Host
    present: Present
    surroundings: Surroundings
    drift: Drift
