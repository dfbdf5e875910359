"""The probes' ctypes calls and constants against NVIDIA's real headers, read out of its wheels and judged by gcc."""

import ctypes
import io
import re
import runpy
import subprocess
import zipfile

import pytest

from cudafit.diagnose import codes, errors
from cudafit.frameworks import bare_convolution as bare
from cudafit.frameworks import ladder, ptx_convolution
from cudafit.model import versions
from cudafit.model.request import Request
from cudafit.portable.acceptance import hold_memory
from cudafit.survey import activity
from cudafit.system import download, pypi
from tests.support.hosts import CHECKOUT
from tests.support.planning import MATRIX, ROWS

LIBRARIES = ("cublas", "cufft", "curand", "cusolver", "cusparse")
INCLUDES = ("fcntl", "link", "stddef", "stdio", "cuda", "cuda_runtime_api", "nvml", "cudnn", "cublas_v2", "cufft")
INCLUDES += ("curand", "cusolver_common", "cusparse")
MORE = {"nvidia-nvml-dev-cu12": "12.9.79", "nvidia-cuda-cccl-cu12": "12.9.27"}
PRELUDE = "#define _GNU_SOURCE\n" + "".join(f"#include <{name}.h>\n" for name in INCLUDES)


def open_wheel(project, version):
    wheels = [one for one in pypi.wheels(Request().index_url, project) if one.architecture == "x86_64"]
    wheel = next(one for one in wheels if one.version == version)
    remote = runpy.run_path(str(CHECKOUT / "scripts/update-matrix"))["RemoteFile"]
    file = remote(wheel.url, wheel.size or download.size(wheel.url, ""))
    return zipfile.ZipFile(io.BufferedReader(file, 1 << 20))


def fetch_headers(project, version, into):
    with open_wheel(project, version) as archive:
        for name in archive.namelist():
            below = name.partition("/include/")[2]
            if below.startswith("nv/") if "cccl" in project else below.endswith((".h", ".hpp")):
                (into / below).parent.mkdir(parents=True, exist_ok=True)
                (into / below).write_bytes(archive.read(name))


@pytest.fixture(scope="module", params=["2.16.1", "2.22.0"], ids=["cuDNN 8", "cuDNN 9"])
def headers(request, tmp_path_factory):
    directory, row = tmp_path_factory.mktemp("headers"), ROWS["tensorflow"][request.param]
    for project, version in {**row["wheels"], **MORE}.items():
        if re.search("runtime|nvcc|nvml|cccl|cudnn|" + "|".join(LIBRARIES), project):
            fetch_headers(project, version, directory)
    (directory / "major").write_text(row["cudnn"][0])
    return directory


def evaluate(headers, expressions):
    lines = "".join(f'printf("%ld\\n", (long)({one}));\n' for one in expressions)
    (headers / "ask.c").write_text(f"{PRELUDE}int main(void) {{\n{lines}}}\n")
    subprocess.run(["gcc", "-w", "-I.", "-aux-info", "prototypes", "ask.c", "-o", "ask"], cwd=headers, check=True)
    return dict(zip(expressions, map(int, subprocess.check_output([headers / "ask"]).split()), strict=True))


class Function:
    restype = ctypes.c_int

    def __init__(self, name):
        self.name, self.arguments = name, None

    def __call__(self, *arguments):
        self.arguments = arguments
        if self.name == "cuDeviceGetCount":
            arguments[0]._obj.value = 1
        return 0


class Recorder:
    def __getattr__(self, name):
        return vars(self).setdefault(name, Function(name))


def calls(monkeypatch, major):
    """Every function that the probes call, with its last arguments."""
    recorder = Recorder()
    monkeypatch.setattr(ctypes, "CDLL", lambda _: recorder)
    monkeypatch.setattr(ladder, "_loaded_path", lambda _: "")
    ladder.driver([])
    for name in ("cudnn", "cudart", *LIBRARIES):
        ladder.library(name, "")
    bare.parts_agree("", major)
    bare.convolve("", 0)
    for name in ("Session", "FILTERS", "OUT"):
        monkeypatch.setattr(ptx_convolution, name, getattr(bare, name), raising=False)
    ptx_convolution.convolve_with_driver(0)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    hold_memory.main()
    return vars(recorder)


def passed(argument):
    """The size of what ctypes passes, and that of what it points to where that is known."""
    if hasattr(argument, "_obj"):
        return 8, ctypes.sizeof(argument._obj)
    if isinstance(argument, bytes | ctypes.Array):
        return 8, ctypes.sizeof(argument) if isinstance(argument, ctypes.c_ulonglong * 3) else None
    return 4 if isinstance(argument, int) else ctypes.sizeof(argument), None


def test_every_call_has_the_arguments_and_the_result_that_its_header_declares(headers, monkeypatch):
    made = calls(monkeypatch, (headers / "major").read_text())
    # The header takes the plain name of one to its second version, which drivers before 450 lack.
    made["cuDevicePrimaryCtxRelease_v2"] = made.pop("cuDevicePrimaryCtxRelease")
    evaluate(headers, [])
    declared = re.findall(r"\*/ extern (.*?)(\w+) \((.*)\);", (headers / "prototypes").read_text())
    prototypes = {name: (result, [] if listed == "void" else listed.split(", ")) for result, name, listed in declared}
    wanted = {}
    for name, function in made.items():
        result, parameters = prototypes[name]
        assert len(function.arguments) == len(parameters), name
        wanted[f"sizeof({result}) /* {name} */"] = ctypes.sizeof(function.restype)
        for place, (parameter, argument) in enumerate(zip(parameters, function.arguments, strict=True)):
            size, pointee = passed(argument)
            wanted[f"sizeof({parameter}) /* {name} {place} */"] = size
            if pointee and "void" not in parameter:
                wanted[f"sizeof(*({parameter})0) /* {name} {place} */"] = pointee
    assert len(made) > 30
    assert evaluate(headers, list(wanted)) == wanted


def test_the_constants_and_layouts(headers):
    wanted = {
        "CUDNN_TENSOR_NCHW": bare.NCHW,
        "CUDNN_DATA_FLOAT": bare.FLOAT,
        "CUDNN_CROSS_CORRELATION": bare.CROSS_CORRELATION,
        "CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM": bare.IMPLICIT_GEMM,
        "CUDA_ERROR_STUB_LIBRARY": errors.STUB,
        "CUDA_ERROR_NO_DEVICE": errors.NO_DEVICE,
        "CUDA_ERROR_INVALID_DEVICE": errors.INVALID_DEVICE,
        **{name: part for part, name in enumerate(("MAJOR_VERSION", "MINOR_VERSION", "PATCH_LEVEL"))},
        "offsetof(nvmlMemory_t, total)": 0,
        "offsetof(nvmlMemory_t, free)": 8,
        "offsetof(struct link_map, l_name)": ctypes.sizeof(ctypes.c_char_p),
        "sizeof(struct flock)": activity._FLOCK.size,
    }
    for table in (codes.CUDA, codes.NVML):
        spellings = [(word, number) for number, code in table.items() for word in code.spellings]
        wanted.update((word, number) for word, number in spellings if re.fullmatch(r"(CUDA_|NVML_|cudaError)\w+", word))
    assert len(wanted) > 40
    assert evaluate(headers, list(wanted)) == wanted


@pytest.mark.parametrize(
    ("project", "version", "first", "last"),
    [
        ("nvidia-cuda-nvcc-cu11", "11.8.89", "3.5", "9.0"),
        ("nvidia-cuda-nvcc-cu12", "12.9.86", "5.0", "12.1"),
        ("nvidia-cuda-nvcc", "13.0.88", "7.5", "12.1"),
    ],
)
def test_real_ptxas_assembles_the_drivers_proof_for_every_generation(tmp_path, project, version, first, last):
    with open_wheel(project, version) as archive:
        (tmp_path / "ptxas").write_bytes(
            archive.read(next(one for one in archive.namelist() if one.endswith("/ptxas")))
        )
    (tmp_path / "ptxas").chmod(0o755)
    (tmp_path / "proof.ptx").write_bytes(ptx_convolution.PTX)
    served = {row.from_ for row in MATRIX.generations} | {"3.7", "5.2", "6.1", "10.3", "12.0", "12.1"}
    reached = [one for one in served if versions.key(first) <= versions.key(one) <= versions.key(last)]
    for capability in reached:
        options = ["--warning-as-error"] if versions.within(capability, "7.5") else []  # older ones are deprecated
        command = ["./ptxas", *options, "-arch=sm_" + capability.replace(".", ""), "proof.ptx", "-o", capability]
        subprocess.run(command, cwd=tmp_path, check=True)
        assert b".text.convolve" in (tmp_path / capability).read_bytes()
    assert len(reached) > 7


def test_cudnns_version_is_read_as_its_header_composes_it(headers):
    told = list(evaluate(headers, ["CUDNN_VERSION", "CUDNN_MAJOR", "CUDNN_MINOR", "CUDNN_PATCHLEVEL"]).values())
    library = Recorder()
    library.cudnnGetVersion, library.cudnnGetCudartVersion = lambda: told[0], lambda: 12050
    assert ladder._version("cudnn", library)["version"] == "{1}.{2}.{3}".format(*told)
