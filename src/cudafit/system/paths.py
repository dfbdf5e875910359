"""Where cudafit keeps things on a host."""

import socket
from typing import List, NamedTuple

from ..model import architectures
from ..model.request import Request
from ..model.stack import CondaFile, Stack, WheelFile

STATE = "/var/lib/cudafit"
LEDGER = STATE + "/ledger.json"
DOWNLOADS = STATE + "/downloads"
APT_SETTINGS = DOWNLOADS + "/apt.conf"
APT_LAST_SETTINGS = DOWNLOADS + "/apt-last.conf"  # which APT_SETTINGS has apt read last, after the host's own
DNF_SETTINGS = DOWNLOADS + "/dnf.conf"
AUTHORITIES = DOWNLOADS + "/authorities.pem"
FETCHER = DOWNLOADS + "/fetcher.pid"
SETTLED = STATE + "/settled.json"
LEASE = "/run/cudafit.lease"

# apt takes the first pin that matches, so this name must sort before NVIDIA's cuda-repository-pin-600.
PINS = "/etc/apt/preferences.d/00-cudafit"
NOUVEAU = "/etc/modprobe.d/cudafit-nouveau.conf"
MODULE_PARAMETERS = "/etc/modprobe.d/cudafit-parameters.conf"
PERSISTENCE = "/etc/systemd/system/nvidia-persistenced.service.d/cudafit.conf"
# The links that enabling these makes. A package that was torn does not take its own away.
PERSISTENCE_ENABLED = "/etc/systemd/system/multi-user.target.wants/nvidia-persistenced.service"
FABRIC_ENABLED = "/etc/systemd/system/multi-user.target.wants/nvidia-fabricmanager.service"
SYSTEM_PROFILE = "/etc/profile.d/cudafit.sh"
# The loader takes the first copy that its cache lists, so this name must sort after those of the host's own libraries.
LOADER_SETTINGS = "/etc/ld.so.conf.d/zz-cudafit.conf"

NVIDIA_KEYRING = "/usr/share/keyrings/cuda-archive-keyring.gpg"
RPM_REPOSITORY = "/etc/yum.repos.d/cudafit-nvidia.repo"
RPM_KEY = "/etc/pki/rpm-gpg/RPM-GPG-KEY-cudafit-nvidia"
STREAM = "/etc/dnf/modules.d/nvidia-driver.module"
LOCKS = "/etc/dnf/plugins/versionlock.list"
DOCKER = "/etc/docker/daemon.json"
UNATTENDED = "/etc/apt/apt.conf.d/52cudafit-unattended-upgrades"
HEALTH = "/usr/local/sbin/cudafit-health"
HEALTH_SLURM = HEALTH + "-slurm"
HEALTH_SERVICE = "/etc/systemd/system/cudafit-health.service"
HEALTH_TIMER = "/etc/systemd/system/cudafit-health.timer"
HEALTH_ENABLED = "/etc/systemd/system/timers.target.wants/cudafit-health.timer"
HEALTH_FILES = (HEALTH, HEALTH_SLURM, HEALTH_SERVICE, HEALTH_TIMER, HEALTH_ENABLED)
CUDA_LINK = "/usr/local/cuda"
SYSTEM_LIBRARIES = (f"/usr/lib/{architectures.own()}-linux-gnu", "/usr/lib64")
WSL_LIBRARIES = "/usr/lib/wsl/lib"
# In a stack's home.
SNIPPET = "/env.sh"
RUN = "/run"
LOGIN_LIBRARIES = "/login"
CUDNN_ALONE = "/cudnn"
CUDA_HOME = "/cuda"  # of a stack that has a compiler
# In an environment that has packages from source: what was built, the copies of local ones, and the last build's log.
BUILT = "/cudafit-built.json"
SOURCES = "/cudafit-sources"
BUILD_LOG = "/cudafit-build.log"
# In an environment's site-packages.
HOOK = "/cudafit-preload.pth"
# Under the prefix.
SHELVES = ("stacks", "envs", "wheels", "conda", "pythons", "compilers", "modulefiles/cudafit", "tools", "cache")


class State(NamedTuple):
    """The place of a ledger. A user's is under the prefix, which several nodes may share."""

    directory: str = STATE
    shared: bool = False

    @property
    def ledger(self) -> str:
        return self.directory + "/ledger.json"

    @property
    def proof(self) -> str:
        return self.directory + (f"/proof-{socket.gethostname()}.json" if self.shared else "/proof.json")

    @property
    def last_proofs(self) -> str:
        return self.proof[: -len(".json")] + ".stacks.json"

    @property
    def saved(self) -> str:
        return self.directory + "/saved"

    @property
    def lock(self) -> str:
        return self.directory + "/lock"


def state(request: Request) -> State:
    """Say where a request's ledger lies."""
    return State(request.prefix + "/state", True) if request.scope == "user" else State()


def nvidia_list(repo: str, architecture: str) -> str:
    """Name the source list of cuda-keyring."""
    return f"/etc/apt/sources.list.d/cuda-{repo}-{architecture}.list"


def toolkit(version: str) -> str:
    """Name the directory of one of NVIDIA's packaged toolkits."""
    return f"{CUDA_LINK}-{version}"


def wheel(prefix: str, record: WheelFile) -> str:
    """Name the directory that a wheel is unpacked into."""
    return f"{prefix}/wheels/{record.name}-{record.version}"


def conda(prefix: str, record: CondaFile) -> str:
    """Name the directory that a conda package is unpacked into."""
    return f"{prefix}/conda/{record.name}-{record.version}-{record.build}"


def own_libraries(site: str, package: str) -> str:
    """Name the directory in which `cudafit fix` links and keeps the libraries of an environment's framework."""
    return f"{site}/cudafit-libraries/{package}"


def own_hook(site: str, package: str) -> str:
    """Name the file that loads those. It sorts after a stack's hook, and so takes effect before that."""
    return f"{site}/cudafit-user-{package}.pth"


def kernels(request: Request, home: str) -> str:
    """Name the directory in which every Jupyter looks for kernels."""
    return (home + "/.local" if request.scope == "user" else "/usr/local") + "/share/jupyter/kernels"


def conda_python(prefix: str, version: str) -> str:
    """Name the directory of a Python from conda-forge."""
    return f"{prefix}/pythons/{version}"


def compiler(prefix: str, name: str) -> str:
    """Name the directory of a compiler from conda-forge."""
    return f"{prefix}/compilers/{name}"


def tools(prefix: str) -> str:
    """Name the directory of uv and micromamba."""
    return f"{prefix}/tools"


def cache(prefix: str) -> str:
    """Name the directory for scratch space and uv's files, to which the environments' are hard links."""
    return f"{prefix}/cache"


def fetched(prefix: str) -> str:
    """Name the directory in which wheels and conda packages lie between their download and their unpacking."""
    return f"{cache(prefix)}/.fetched"


def fetched_packages(component: str) -> str:
    """Name the directory in which apt's packages wait for a component's step."""
    return f"{DOWNLOADS}/{component}"


def rescued(prefix: str, stack: Stack) -> str:
    """Name the place to which a user's files in a stack are moved. It is in the prefix, so nothing is copied."""
    return f"{prefix}/saved/{stack.name}"


def stack_trees(prefix: str, stack: Stack) -> List[str]:
    """List every directory tree of ours that a stack needs."""
    trees = [stack.home, tools(prefix), cache(prefix)]
    trees += [wheel(prefix, record) for part in stack.parts for record in part.wheels]
    trees += [conda(prefix, record) for part in stack.parts for record in part.conda]
    trees += [path for path in (stack.module, stack.kernel) if path]
    if stack.compiler and stack.compiler.conda_root:
        trees.append(stack.compiler.conda_root)
    environment = stack.environment
    if environment.ours:
        trees.append(environment.path)
        if environment.python.source == "conda":
            trees.append(conda_python(prefix, environment.python.version))
    return trees
