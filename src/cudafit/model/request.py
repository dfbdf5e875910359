"""What the user asked for: one field for each `cudafit_*` variable, with its default."""

from typing import Any, List, NamedTuple, Sequence

NVIDIA_REPOS = "https://developer.download.nvidia.com/compute/cuda/repos"
TORCH_INDEX = "https://download.pytorch.org/whl"
USER_PREFIX = "~/.local/share/cudafit"
DEFAULT_FRAMEWORK = "tensorflow==2.16.1"
NO_FRAMEWORK = "none"

PARTS = ("driver", "stacks", "verify")
CHOICES = {
    "source": ("auto", "nvidia", "distro", "wheels", "conda"),
    "scheduler": ("auto", "slurm", "none"),
    "scope": ("system", "user"),
    "driver_source": ("auto", "nvidia", "distro"),
    "driver_module": ("auto", "open", "proprietary"),
    "toolkit": ("full", "runtime"),
    "profile": ("system", "user", "none"),
    "verify": ("auto", "always", "never"),
    "persistence": ("auto", "on", "off"),
    "env_owner": ("root", "user"),
}


class Request(NamedTuple):
    frameworks: Sequence[Any] = ()
    packages: Sequence[str] = ()
    prune: bool = False
    adopt: bool = False
    source: str = "auto"
    toolkit: str = "full"
    cudnn_local_repo: str = ""
    driver: str = "auto"
    driver_source: str = "auto"
    reboot: bool = False
    require_gpu: bool = False
    ignore_gpus: Sequence[str] = ()
    repo_url: str = NVIDIA_REPOS
    keyring_checksum: str = ""
    keyring_fingerprint: str = ""
    index_url: str = "https://pypi.org/simple"
    conda_url: str = "https://conda.anaconda.org/conda-forge"
    user: str = ""
    env_owner: str = "root"
    profile: str = "system"
    memory_growth: bool = True
    verify: str = "auto"
    probe_timeout: int = 600
    lock_timeout: int = 300
    prefix: str = "/opt/cudafit"
    matrix: str = ""
    report_dir: str = "reports"
    scope: str = "system"
    jupyter: bool = True
    containers: bool = False
    proxy: str = ""  # with its password left out. Modules get the whole as an option of its own, which is not logged
    no_proxy: str = ""
    ca_file: str = ""
    mirror_url: str = ""
    mirror_dir: str = "mirror"
    gpu_count: int = 0
    health: bool = False
    metrics_dir: str = "/var/lib/prometheus/node-exporter"
    batch_size: str = "10%"
    failure_budget: str = "0"
    scheduler: str = "auto"
    drain_timeout: int = 14400
    drain_command: str = ""
    resume_command: str = ""
    idle_command: str = ""
    drained_command: str = ""
    network_timeout: int = 60
    module_parameters: Sequence[str] = ()
    persistence: str = "auto"
    parts: Sequence[str] = PARTS
    end_sessions: bool = False
    compile: str = "auto"
    torch_index_url: str = ""
    driver_module: str = "auto"
    dcgm: bool = False
    uninstall_stacks: Sequence[str] = ()

    @property
    def is_for_driver_alone(self) -> bool:
        """Whether cudafit_frameworks is `none`."""
        return list(self.frameworks) == [NO_FRAMEWORK]

    @property
    def torch_index(self) -> str:
        """The address at which a host finds PyTorch's own index."""
        return f"{self.mirror_url}/torch" if self.mirror_url else self.torch_index_url or TORCH_INDEX

    def torch_link_options(self, links: Sequence[str]) -> List[str]:
        """Write uv's options for some pages of that index, such as cu118/torch."""
        return [f"--find-links={self.torch_index}/{link}/" for link in links]

    @property
    def branch(self) -> int:
        """That of the driver which is named, as a branch or a version. Else 0."""
        return int(self.driver[:3]) if self.driver[:3].isdigit() else 0

    def names(self, version: str) -> bool:
        """Say whether a driver is among those asked for."""
        return not self.branch or f"{version}.".startswith(self.driver + ".")

    @property
    def profile_uses_loader_cache(self) -> bool:
        """The loader's cache is the whole host's, and ld.so.conf has no way to quote # or =."""
        return self.profile == "system" and not set(self.prefix) & set("#=")
