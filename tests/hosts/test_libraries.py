"""CUDA and cuDNN with no framework, the packages that need only those, and cuda-compat. All libraries are real."""

import re

import pytest

from tests.support import disguises, nvcc_repository, snapshot
from tests.support.faulty import FaultyServer

PREFIX = "/opt/cudafit"
CUDA = PREFIX + "/stacks/cuda-12.6-cudnn-8"
PROGRAM = """
#include <cstdio>
#include <cublas_v2.h>
#include <cudnn.h>
__global__ void nothing() {}
int main() { int major; cublasGetProperty(MAJOR_VERSION, &major); std::printf("%d %zu", major, cudnnGetVersion()); }
"""
# What makes each package open its libraries on a host with no GPU, and those that it must then have been given.
PACKAGES = {
    "onnxruntime-gpu==1.23.2": (
        "import onnxruntime, onnxruntime.datasets as sets\n"
        "onnxruntime.InferenceSession(sets.get_example('sigmoid.onnx'), providers=['CUDAExecutionProvider'])",
        {"libcudnn.so.9", "libcublas.so.12", "libcufft.so.11"},
        "libonnxruntime_providers_cuda.so",
    ),
    "cupy-cuda12x==13.6.0": (
        "import cupy, cupy_backends.cuda.libs.cublas; cupy.cuda.nvrtc.getVersion()",
        {"libcublas.so.12", "libnvrtc.so.12"},
        "cublas.cpython",
    ),
    "ctranslate2==4.5.0": (
        "import ctranslate2, ctypes, glob\n"
        "(own,) = glob.glob(ctranslate2.__path__[0] + '.libs/libcudnn-*')\n"
        "ctypes.CDLL(own).cudnnOpsVersionCheck()",
        {"libcudnn_ops.so.9", "libcublas.so.12"},
        "libcudnn-",
    ),
}


@pytest.fixture(scope="module")
def host(new_host):
    host = new_host("libraries")
    host.install("lmod")
    host.before = snapshot.take(host, "/home/alice/.local")
    return host


def play(host, frameworks, **more):
    variables = {"frameworks": frameworks, "source": "wheels", "user": "alice", **more}
    return host.play({"cudafit_" + name: value for name, value in variables.items()})


def test_cuda_alone_has_the_libraries_nvcc_a_profile_and_a_module_and_no_environment(host):
    run = play(host, "cuda==12.6,cudnn==8")
    (stack,) = run.report["stacks"]
    assert (run.report["status"], run.causes, stack["python"], host.exists(PREFIX + "/envs")) == (
        "no-gpu",
        [],
        None,
        False,
    )
    loaded = {name: one["version"] for name, one in stack["libraries"].items()}
    assert (loaded["cudnn"], loaded["cublas"][:4], loaded["nvcc"][:4]) == ("8.9.7", "12.6", "12.6")
    host.write("/home/alice/program.cu", PROGRAM, user="alice")
    build = "nvcc program.cu -lcudnn -lcublas -o program && ./program && rm program"
    assert host.run(build, user="alice", login=True) == "12 8907"
    with_module = f". /etc/profile.d/lmod.sh; module use {PREFIX}/modulefiles; module load cudafit/cuda-12.6-cudnn-8"
    assert host.run(f"{with_module}; {build}", user="alice") == "12 8907"
    assert host.attempt("command -v gcc", user="alice", login=True).returncode != 0  # it hides nobody's compiler


def test_a_gpu_on_which_the_convolution_fails_is_not_ready(host):
    with disguises.stand_in_driver(host):
        run = play(host, [], driver="skip")
    assert run.report["status"] == "broken" and "the convolution step" in run.stdout


def test_it_is_idempotent_and_mends_drift(host):
    play(host, "cuda==12.6,cudnn==8")
    assert not play(host, [{"cuda": "12.6", "cudnn": 8}]).changed
    host.run(f"rm {PREFIX}/wheels/nvidia-cudnn-*/nvidia/cudnn/lib/libcudnn_ops_infer.so.8")
    run = play(host, [])
    assert (run.report["status"], run.report["steps"][0]["component"]) == ("no-gpu", "cudnn")


@pytest.mark.parametrize("requirement", PACKAGES)
def test_a_package_loads_our_libraries_with_no_profile(host, requirement):
    run = play(host, requirement, toolkit="runtime", jupyter=False)
    (stack,) = run.report["stacks"]
    assert (run.report["status"], run.causes) == ("no-gpu", [])
    code, libraries, caller = PACKAGES[requirement]
    done = host.attempt(f"env -i LD_DEBUG=libs {stack['python']} -", user="alice", stdin=code.encode())
    assert done.returncode == 0, done.stderr[-2000:]
    started = re.findall(r"calling init: (\S+)", done.stderr)
    home = f"{PREFIX}/stacks/{stack['name']}/lib64/"
    assert any(caller in path for path in started)
    assert {path for path in started if path.rpartition("/")[2] in libraries} == {home + name for name in libraries}


def test_uninstall_leaves_nothing(host):
    run = host.uninstall()
    assert (run.report["status"], run.causes) == ("absent", [])
    assert snapshot.differences(host, host.before) == []


def test_cuda_compat_reaches_one_stack_and_only_beside_the_old_driver(host):
    request = {"cudafit_scope": "user", "cudafit_frameworks": "cupy-cuda13x", "cudafit_toolkit": "runtime"}
    prefix = "/home/alice/.local/share/cudafit"

    def driver_library(python):
        code = "print(*{line.split()[-1] for line in open('/proc/self/maps') if 'libcuda.so' in line})"
        return host.run(f"{python} -", user="alice", stdin=code.encode(), login=True)

    def pose(model, version):
        disguises.bare_metal(host, disguises.A100)
        disguises.loaded_driver(host, version)
        host.write("/run/driver/nvidia/gpus/0000:3b:00.0/information", f"Model: \t {model}\n")

    pose("NVIDIA GeForce RTX 3090", "535.183.01")
    assert host.play(request, user="alice").causes == ["driver-too-old"]
    pose("NVIDIA A100-SXM4-80GB", "535.183.01")
    (stack,) = host.play(request, user="alice").report["stacks"]
    assert stack["status"] == "broken"  # there is no GPU behind the real library
    assert re.fullmatch(prefix + r"/conda/cuda-compat-impl-.*/libcuda\.so\.59\d.*", stack["libraries"]["cuda"]["path"])
    assert "cuda-compat" in driver_library(stack["python"])
    assert (driver_library("python3"), "compat" in host.run("env", user="alice", login=True)) == ("", False)
    assert host.play(request, user="alice").report["steps"] == []
    host.run(f"rm {stack['libraries']['cuda']['path']}", user="alice")
    host.play(request, user="alice")
    assert driver_library(stack["python"]) == stack["libraries"]["cuda"]["path"]
    pose("NVIDIA GeForce RTX 3090", "535.183.01")
    assert driver_library(stack["python"]) == ""
    pose("NVIDIA A100-SXM4-80GB", "580.95.05")
    assert driver_library(stack["python"]) == ""
    host.play(request, user="alice")
    assert "compat" not in host.run(f"cat {prefix}/envs/*/lib/*/site-packages/cudafit-preload.pth")
    assert host.uninstall(variables={"cudafit_scope": "user"}, user="alice").report["status"] == "absent"
    assert not host.exists(prefix)


def test_root_takes_nvcc_from_nvidias_packages_with_the_hosts_own_gcc(new_host):
    host = new_host("packaged-nvcc", "bookworm", "ubuntu:22.04")
    before, (directory, fingerprint) = snapshot.take(host), nvcc_repository.build()
    with FaultyServer(directory) as server:
        settings = {
            "source": "auto",
            "compile": True,
            "repo_url": server.url + "/repos",
            "keyring_fingerprint": fingerprint,
        }
        run = play(host, "ctranslate2==4.5.0", **settings)
        (stack,) = run.report["stacks"]
        assert (run.report["status"], stack["libraries"]["nvcc"]["version"]) == ("no-gpu", "12.6.85")
        assert host.run(f"{stack['run']} printenv CXX", user="alice") == "/usr/bin/g++"
        assert ("cuda-nvcc-12-6" in host.packages(), host.exists(PREFIX + "/compilers")) == (True, False)
        assert not play(host, "ctranslate2==4.5.0", **settings).changed
        assert host.uninstall().report["status"] == "absent"
    assert snapshot.differences(host, before) == []
