"""What the stand-in of NVIDIA's ubuntu2204 repository holds.

Names, versions, dependencies, paths and alternatives follow the real one, as NVIDIA's guides and public install logs
show them. The libraries, ptxas and libdevice are NVIDIA's own, out of its wheels. Nsight, the -dev packages and nvcc
are left out, and the driver's packages are empty.
"""

from dataclasses import dataclass, field


@dataclass
class Package:
    name: str
    version: str
    depends: list = field(default_factory=list)
    texts: dict = field(default_factory=dict)  # path: content. Those under /etc are conffiles
    links: dict = field(default_factory=dict)
    scripts: dict = field(default_factory=dict)
    wheel: str = ""
    copies: dict = field(default_factory=dict)  # a pattern inside the wheel: the directory that it goes to
    fields: dict = field(default_factory=dict)
    architecture: str = "amd64"


LIBRARIES = {
    "cuda-cudart": "cuda-runtime",
    "cuda-nvrtc": "cuda-nvrtc",
    "libcublas": "cublas",
    "libcufft": "cufft",
    "libcurand": "curand",
    "libcusolver": "cusolver",
    "libcusparse": "cusparse",
    "libnvjitlink": "nvjitlink",
    "cuda-cupti": "cuda-cupti",
}
# A toolkit's release and its driver, and the versions of the packages above and of cuda-nvcc.
TOOLKITS = {
    ("11.8.0", "520.61.05"): "11.8.89 11.8.89 11.11.3.6 10.9.0.58 10.3.0.86 11.4.1.48 11.7.5.86 - 11.8.87 11.8.89",
    (
        "12.3.2",
        "545.23.08",
    ): "12.3.101 12.3.107 12.3.4.1 11.0.12.1 10.3.4.107 11.5.4.101 12.2.0.103 12.3.101 12.3.101 12.3.107",
    ("12.5.1", "555.42.06"): "12.5.82 12.5.82 12.5.3.2 11.2.3.61 10.3.6.82 11.6.3.83 12.5.1.3 12.5.82 12.5.82 12.5.82",
}
SYSTEM_LIBRARIES = "/usr/lib/x86_64-linux-gnu"
PIN = """Package: nsight-compute
Pin: origin *ubuntu.com*
Pin-Priority: -1

Package: nsight-systems
Pin: origin *ubuntu.com*
Pin-Priority: -1

Package: *
Pin: release l=NVIDIA CUDA
Pin-Priority: 600
"""


def keyring(keys, system="ubuntu2204"):
    path = "/usr/share/keyrings/cuda-archive-keyring.gpg"
    source = f"deb [signed-by={path}] https://developer.download.nvidia.com/compute/cuda/repos/{system}/x86_64/ /\n"
    texts = {
        path: keys,
        f"/etc/apt/sources.list.d/cuda-{system}-x86_64.list": source,
        "/etc/apt/preferences.d/cuda-repository-pin-600": PIN,
    }
    return Package("cuda-keyring", "1.1-1", texts=texts, architecture="all")


def _configuration(major, minor, version):
    home = f"/usr/local/cuda-{major}.{minor}"
    links = {"cuda": "/usr/local/cuda", f"cuda-{major}": f"/usr/local/cuda-{major}"}
    install = [f"update-alternatives --install {link} {name} {home} {major}{minor}" for name, link in links.items()]
    remove = [f"update-alternatives --remove {name} {home}" for name in links]
    for name, file, link in (
        ("cuda-toolkit-config-common", "000_cuda", "cuda"),
        (f"cuda-toolkit-{major}-config-common", f"{1000 - int(major)}_cuda-{major}", f"cuda-{major}"),
    ):
        texts = {f"/etc/ld.so.conf.d/{file}.conf": f"/usr/local/{link}/targets/x86_64-linux/lib\n"}
        yield Package(name, version, texts=texts, architecture="all")
    yield Package(
        f"cuda-toolkit-{major}-{minor}-config-common",
        version,
        links={f"{home}/lib64": "targets/x86_64-linux/lib"},
        scripts={"postinst": "\n".join(install), "prerm": "\n".join(remove)},
        architecture="all",
    )


def toolkit(release, driver, numbers):
    major, minor, _ = release.split(".")
    suffix, home = f"-{major}-{minor}", f"/usr/local/cuda-{major}.{minor}"
    *numbers, nvcc = numbers.split()
    configuration = list(_configuration(major, minor, numbers[0] + "-1"))
    yield from configuration
    common = [package.name for package in configuration]
    libraries = {
        stem + suffix: (project, at)
        for (stem, project), at in zip(LIBRARIES.items(), numbers, strict=True)
        if at != "-"
    }
    for name, (project, at) in libraries.items():
        copies = {"lib/*.so.*": f"{home}/targets/x86_64-linux/lib"}
        yield Package(name, at + "-1", common, wheel=f"nvidia-{project}-cu{major}=={at}", copies=copies)
    wheel, libdevice = f"nvidia-cuda-nvcc-cu{major}=={nvcc}", {"nvvm/libdevice/*.bc": f"{home}/nvvm/libdevice"}
    compiler = Package("cuda-nvcc" + suffix, nvcc + "-1", ["cuda-cudart" + suffix, "build-essential"], wheel=wheel)
    compiler.copies = {"bin/ptxas": f"{home}/bin", **(libdevice if major == "11" else {})}
    if major != "11":
        compiler.depends.append("cuda-nvvm" + suffix)
        yield Package("cuda-nvvm" + suffix, nvcc + "-1", wheel=wheel, copies=libdevice)
    yield compiler
    for stem, stems in {
        "cuda-libraries": [name.removesuffix(suffix) for name in libraries if "cupti" not in name],
        "cuda-compiler": ["cuda-nvcc"],
        "cuda-command-line-tools": ["cuda-cupti"],
        "cuda-tools": ["cuda-command-line-tools"],
        "cuda-toolkit": ["cuda-compiler", "cuda-libraries", "cuda-tools"],
        "cuda": ["cuda-runtime", "cuda-toolkit"],
    }.items():
        yield Package(stem + suffix, release + "-1", [other + suffix for other in stems])
    yield Package("cuda-runtime" + suffix, release + "-1", ["cuda-libraries" + suffix, f"cuda-drivers (>= {driver})"])


def cudnn(name, version, wheel):
    return Package(name, version, wheel=wheel, copies={"lib/*.so.*": SYSTEM_LIBRARIES})


CUDNN_8_FOR_12 = cudnn("libcudnn8", "8.9.7.29-1+cuda12.2", "nvidia-cudnn-cu12==8.9.7.29")
# PyPI has no 8.9.7 for CUDA 11, so this package holds the release before it.
CUDNN_8_FOR_11 = cudnn("libcudnn8", "8.9.7.29-1+cuda11.8", "nvidia-cudnn-cu11==8.9.6.50")


def _driver(upstream):
    """Up to 580 the names carry the branch. From 590 they do not, and a pinning package selects it."""
    branch, version = upstream.split(".")[0], upstream + "-0ubuntu1"
    tag = f"-{branch}" if int(branch) < 590 else ""

    def package(stem, *depends, flavour="", more=()):
        one_only = {"Provides": f"{stem}-any", "Conflicts": f"{stem}-any", "Replaces": f"{stem}-any"}
        needs = [f"{name} (= {version})" for name in depends] + list(more)
        return Package(stem + tag + flavour, version, needs, fields=one_only)

    yield package("libnvidia-compute", "nvidia-persistenced")
    yield package("nvidia-kernel-common")
    unit = "[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=/bin/true\n[Install]\nWantedBy=multi-user.target\n"
    yield Package(
        "nvidia-persistenced",
        version,
        texts={"/usr/lib/systemd/system/nvidia-persistenced.service": unit},
        scripts={"prerm": '[ "$1" != remove ] || systemctl disable --now nvidia-persistenced'},
    )
    yield Package(
        "nvidia-fabricmanager" + (tag if int(branch) < 580 else ""),
        version,
        texts={
            "/usr/lib/systemd/system/nvidia-fabricmanager.service": unit.replace("Type=oneshot", "Type=simple").replace(
                "/bin/true", "/usr/bin/nv-fabricmanager infinity"
            )
        },
        links={"/usr/bin/nv-fabricmanager": "sleep"},
        scripts={"prerm": '[ "$1" != remove ] || systemctl disable --now nvidia-fabricmanager'},
    )
    for flavour, meta in {"": "cuda-drivers", "-open": "nvidia-open"}.items():
        yield package("nvidia-dkms", "nvidia-kernel-common" + tag, flavour=flavour, more=["dkms (>= 3.1.8)"])
        yield package("nvidia-driver", f"nvidia-dkms{tag}{flavour}", "libnvidia-compute" + tag, flavour=flavour)
        yield package(meta, f"nvidia-driver{tag}{flavour}")
    if not tag:
        pin = f"Package: nvidia-* libnvidia-* cuda-drivers\nPin: version {branch}*\nPin-Priority: 1000\n"
        one_only = dict.fromkeys(("Provides", "Conflicts", "Replaces"), "nvidia-driver-pinning")
        texts = {"/etc/apt/preferences.d/nvidia-driver-pin": pin}
        yield Package(
            f"nvidia-driver-pinning-{branch}", f"{branch}-1", texts=texts, fields=one_only, architecture="all"
        )


def everything():
    for (release, driver), numbers in TOOLKITS.items():
        yield from toolkit(release, driver, numbers)
    yield from (CUDNN_8_FOR_11, CUDNN_8_FOR_12)
    yield cudnn("libcudnn9-cuda-12", "9.3.0.75-1", "nvidia-cudnn-cu12==9.3.0.75")
    yield Package("libcudnn9-cuda-12", "9.11.0.98-1")  # empty: no plan may choose it, and no upgrade may bring it
    yield from without_libraries()


_CTK = """#!/bin/sh
[ "$1 $2" = "cdi generate" ] || exit 0
file=${3#--output=}
mkdir -p "${file%/*}" && cat /proc/driver/nvidia/version > "$file"
"""


def _daemon(unit, program, more=""):
    """The fields of a package with a service that runs until it is stopped."""
    text = f"[Service]\nExecStart=/usr/bin/{program} infinity\n[Install]\n{more}WantedBy=multi-user.target\n"
    return {"texts": {f"/usr/lib/systemd/system/{unit}.service": text}, "links": {f"/usr/bin/{program}": "sleep"}}


def dcgm():
    """As NVIDIA/DCGM packs it, with no script that stops its service. The last of each has no known partner."""
    core = "datacenter-gpu-manager-4-core"
    for version in ("1:4.4.2-1", "1:4.5.3-1", "1:4.9.0-1"):
        service = _daemon("nvidia-dcgm", "nv-hostengine", "Alias=dcgm.service\n")
        yield Package(core, version, fields={"Conflicts": "datacenter-gpu-manager"}, **service)
        for part in ("cuda11", "cuda12", "cuda13", "proprietary"):
            yield Package(f"datacenter-gpu-manager-4-{part}", version, [f"{core} (= {version})"])
    for version in ("4.7.1-1", "4.8.2-1", "4.9.9-1"):
        service = _daemon("nvidia-dcgm-exporter", "dcgm-exporter")
        yield Package("datacenter-gpu-manager-exporter", version, [core], **service)


def container_toolkit():
    """Its runtime is a link to runc, which the real one wraps. Its CDI file names the driver that is loaded."""
    yield Package("libnvidia-container1", "1.17.8-1")
    yield Package("libnvidia-container-tools", "1.17.8-1", ["libnvidia-container1"])
    yield Package(
        "nvidia-container-toolkit-base",
        "1.17.8-1",
        texts={"/usr/bin/nvidia-ctk": _CTK},
        links={"/usr/bin/nvidia-container-runtime": "/usr/sbin/runc"},
        scripts={"postinst": "chmod 755 /usr/bin/nvidia-ctk"},
    )
    yield Package(
        "nvidia-container-toolkit", "1.17.8-1", ["nvidia-container-toolkit-base", "libnvidia-container-tools"]
    )


def without_libraries():
    yield from container_toolkit()
    yield from dcgm()
    yield Package("nvlsm", "2025.06.5-1")
    for upstream in ("570.195.03", "580.95.05", "595.71.05", "610.43.02"):
        yield from _driver(upstream)
    yield Package("dkms", "1:3.2.1-1ubuntu2", architecture="all")
