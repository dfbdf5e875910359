"""The runs that are interrupted. Each prepares a host, and gives the playbook, its variables and its long steps."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cudafit.model.request import Request
from tests.support import disguises, light, padded, projects, torch_index
from tests.support.hosts import STATE

from .points import InBuild, InDownload, InScript

SITE = "/opt/cudafit/envs/tensorflow-2.18.{}/lib/python3.11/site-packages/tensorflow"
PROJECT = "/opt/cudafit/envs/interrupted-project"
CONDA_PROJECT = STATE / "interrupted-conda"
CONDA_FORGE = Request().conda_url
HOME_PREFIX = "/home/alice/.local/share/cudafit"
WHOLE = {
    "cudafit_driver": 570,
    "cudafit_health": True,
    "cudafit_containers": True,
    "cudafit_module_parameters": "NVreg_EnableGpuFirmware=0",
    "cudafit_profile": "user",
    "cudafit_user": "alice",
}


@dataclass
class Scenario:
    playbook: str
    variables: dict
    inside: list
    installed: dict | None = None  # the variables of an install that comes first
    commands: list = field(default_factory=list)  # what else is done to the host, before that install
    in_service: bool = False
    served: Callable = light.build  # gives the directory that its server has
    addresses: Callable = light.variables  # gives the variables that lead to that server
    boundaries: str = ""  # a pattern for the tasks after which it is interrupted, where the others are as in "install"
    user: str = "admin"
    disguise: Callable | None = None  # put on after each boot


def _hand_made(host, url):
    """What a repair is to mend: an impostor in the loader's cache, a source with no key, and a bare TensorFlow."""
    host.write("/usr/local/lib/libcudnn.so.9", (light.ROOT / "parts/libcudart.so.12").read_bytes())
    source = f"deb [signed-by=/usr/share/keyrings/lost.gpg] {url}/repos/ubuntu2204/x86_64/ /\n"
    host.write("/etc/apt/sources.list.d/mine.list", "# Mine.\n" + source)
    host.write("/home/alice/.bash_profile", "export LD_LIBRARY_PATH=/usr/local/lib\n", user="alice")
    light.add_environment(host, "/home/alice/env")
    host.run("ldconfig -X")


def _older_toolkit(host, url):
    host.run("mkdir -p /usr/local/cuda-10.2/bin")
    host.run("update-alternatives --install /usr/local/cuda cuda /usr/local/cuda-10.2 102")


def _project(host, url):
    projects.with_local_package(STATE / "interrupted-project")


def _conda_project(host, url):
    projects.write(CONDA_PROJECT, {"environment.yml": "dependencies: [python=3.11, numpy=1.26, jq, pip: [trainer]]"})


def _old_driver(host):
    disguises.bare_metal(host, disguises.A100)
    disguises.loaded_driver(host, "535.183.01")
    host.write("/run/driver/nvidia/gpus/0000:3b:00.0/information", "Model: \t NVIDIA A100-SXM4-80GB\n")


SCENARIOS = {
    "install": Scenario(
        "site.yml",
        WHOLE,
        [
            InDownload("the download of a package", r"libcublas.*\.deb"),
            InDownload("the download of uv", r"uv-.*\.whl"),
            InDownload("the download of TensorFlow", r"tensorflow-.*\.whl"),
            InScript("dpkg, unpacking cuda-keyring", "cuda-keyring-preinst"),
            InScript("dpkg, configuring the driver", "nvidia-dkms-570-open-postinst"),
            InScript("dpkg, unpacking the toolkit", "libcufft-12-5-preinst"),
            InScript("dpkg, configuring the toolkit", "cuda-nvcc-12-5-postinst"),
            InBuild("uv, linking files", SITE.format(0) + "/include/*/header.h"),
            InBuild("uv, compiling", SITE.format(0) + "/python/__pycache__/*.pyc"),
        ],
        commands=[_older_toolkit],
    ),
    "project": Scenario(
        "site.yml",
        {
            "cudafit_frameworks": {"project": str(STATE / "interrupted-project")},
            "cudafit_user": "alice",
            "cudafit_source": "wheels",
        },
        [
            InBuild("uv, linking files", PROJECT + "/lib/python3.11/site-packages/tensorflow/include/*/header.h"),
            InBuild("uv, building a package of the project's", PROJECT + "/cudafit-sources/*/tools/tools.egg-info"),
        ],
        commands=[_project],
        served=projects.index,
    ),
    "conda-project": Scenario(
        "site.yml",
        {
            "cudafit_frameworks": {"project": str(CONDA_PROJECT)},
            "cudafit_user": "alice",
            "cudafit_source": "wheels",
            "cudafit_toolkit": "runtime",
            "cudafit_conda_url": CONDA_FORGE,
        },
        [
            InBuild("micromamba, unpacking", "/opt/cudafit/cache/alice/conda/pkgs/https/*/*/*/*/info", "micromamba"),
            InBuild("micromamba, linking", "/opt/cudafit/envs/*/lib/python3.11/json", "micromamba"),
        ],
        commands=[_conda_project],
        served=projects.index,
        boundaries="Build each environment",
    ),
    "torch-index": Scenario(
        "site.yml",
        {"cudafit_frameworks": "torch==2.7.1+cu126", "cudafit_user": "alice", "cudafit_jupyter": False},
        [InDownload("the download of PyTorch", r"torch-2.*\.whl$")],
        served=torch_index.build,
        addresses=lambda url: {"cudafit_torch_index_url": url},
        boundaries="Build each environment",
    ),
    "cuda-alone": Scenario(
        "site.yml",
        {"cudafit_frameworks": {"cuda": "12.5", "cudnn": "9.3"}, "cudafit_driver": "skip"},
        [InScript("dpkg, unpacking the toolkit", "libcufft-12-5-preinst")],
        boundaries="own libraries|snippet",
    ),
    "compiler": Scenario(
        "site.yml",
        {
            "cudafit_scope": "user",
            "cudafit_frameworks": "ctranslate2==4.5.0",
            "cudafit_compile": True,
            "cudafit_jupyter": False,
        },
        [InBuild("micromamba, linking the compiler", HOME_PREFIX + "/compilers/*/bin/*gcc*", "micromamba")],
        addresses=lambda url: {},
        boundaries="Install the compilers",
        user="alice",
    ),
    "compat": Scenario(
        "site.yml",
        {
            "cudafit_scope": "user",
            "cudafit_frameworks": "cupy-cuda13x",
            "cudafit_toolkit": "runtime",
            "cudafit_jupyter": False,
        },
        [InBuild("micromamba, unpacking cuda-compat", HOME_PREFIX + "/cache/.*/tree/cuda-compat", "micromamba")],
        addresses=lambda url: {},
        boundaries="own libraries",
        user="alice",
        disguise=_old_driver,
    ),
    "fetching": Scenario(
        "site.yml",
        {},
        [
            InDownload("the download of the driver", r"libnvidia-compute-570_"),
            InDownload("the download of cuDNN, ahead of its step", r"libcudnn9-cuda-12_"),
            InBuild("uv, linking files ahead of its step", SITE.format(0) + "/include/*/header.h"),
        ],
        served=padded.build,
        addresses=padded.variables,
        boundaries="Wait for the step's downloads",
    ),
    "tools": Scenario(
        "site.yml",
        {"cudafit_frameworks": "none", "cudafit_driver": 570, "cudafit_dcgm": True},
        [InScript("dpkg, unpacking DCGM", "datacenter-gpu-manager-4-core-preinst")],
        boundaries="them start at boot|installed driver is the one",
    ),
    "upgrade": Scenario(
        "playbooks/upgrade.yml",
        {
            "cudafit_frameworks": "tensorflow==2.18.1",
            "cudafit_driver": 595,
            "cudafit_prune": True,
            "cudafit_drain_command": "rm -f /var/tmp/in-service",
            "cudafit_resume_command": "touch /var/tmp/in-service",
        },
        [
            InDownload("the download of the driver", r"libnvidia-compute_.*\.deb"),
            InScript("dpkg, removing the old driver", "nvidia-dkms-570-open-postrm"),
            InScript("dpkg, unpacking over an old package", "nvidia-persistenced-preinst"),
            InScript("dpkg, configuring the new driver", "nvidia-dkms-open-postinst"),
            InBuild("uv, linking files", SITE.format(1) + "/include/*/header.h"),
        ],
        installed={"cudafit_driver": 570},
        in_service=True,
    ),
    "repair": Scenario(
        "playbooks/repair.yml",
        {"cudafit_frameworks": {"python": "/home/alice/env"}, "cudafit_adopt": True, "cudafit_user": "alice"},
        [
            InDownload("the download of cuDNN", r"nvidia_cudnn.*\.whl"),
            InScript("dpkg, configuring cuda-keyring", "cuda-keyring-postinst"),
        ],
        commands=[_hand_made],
    ),
    "uninstall": Scenario(
        "playbooks/uninstall.yml",
        {},
        [
            InScript("dpkg, before it removes a package", "libcufft-12-5-prerm"),
            InScript("dpkg, after it removed a package's files", "nvidia-dkms-570-open-postrm"),
        ],
        installed=WHOLE,
        commands=[_older_toolkit],
    ),
}
