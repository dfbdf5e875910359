"""alice has no sudo. Her environments have the real frameworks, and each is broken as people break them."""

import pytest

from cudafit.model.request import Request
from cudafit.system import tools
from tests.support import disguises, pasting, tensorflow, torch_index
from tests.support.faulty import FaultyServer
from tests.support.hosts import STATE
from tests.support.pasting import UV, Person

SITE = "lib/python3.11/site-packages"
OLD_JIT_LINK = "$HOME/old/nvidia/nvjitlink/lib"
NMS = "import torch, torchvision; print(torchvision.ops.nms(torch.ones(1, 4), torch.ones(1), 0.5).item())"
CONDA = "micromamba create -q -y --no-rc --ssl-verify /etc/ssl/certs/ca-certificates.crt -r ~/conda -c conda-forge"


@pytest.fixture(scope="module")
def host(new_host):
    host = new_host("fix")
    host.add_cudafit()
    pasting.add_uv(host)
    with open(tools.micromamba(str(STATE), Request().conda_url), "rb") as micromamba:
        host.write("/usr/local/bin/micromamba", micromamba.read(), "755")
    host.run(f"{UV} pip install -p /usr/bin/python3 --target old nvidia-nvjitlink-cu12==12.1.105", user="alice")
    return host


@pytest.fixture
def alice(host):
    yield Person(host)
    disguises.take_off(host)
    host.run("rm -rf env; sed -i /LD_LIBRARY_PATH/d .profile", user="alice")


def install(alice, *requirements):
    alice.run(f"[ -d env ] || {UV} venv env; {UV} pip install -p env {' '.join(requirements)}")


def last_line(alice, code):
    done = alice.attempt("env/bin/python -", stdin=code.encode())
    return (done.stdout or done.stderr).splitlines()[-1]


def test_tensorflow_is_cured_from_its_own_wheels_with_no_network(host, alice):
    install(alice, "'tensorflow[and-cuda]==2.16.1'")
    before = pasting.listing(host, "/home/alice/env")
    offline = Person(host, setting="export https_proxy=http://127.0.0.1:9")
    assert offline.errors("--python env") == ["library-missing", "libdevice-missing", "ptxas-missing"]
    with disguises.stand_in_driver(host):
        assert tensorflow.ask(host, "env/bin/python", login=False)["gpus"] == 0
    assert offline.cure("library-missing", "--python env")["after"] == []
    with disguises.stand_in_driver(host):
        assert tensorflow.ask(host, "env/bin/python", login=False)["gpus"] == 1
    assert offline.ask("fix --python env --yes")["changes"] == []
    offline.run("cudafit fix --python env --undo --yes")
    assert pasting.listing(host, "/home/alice/env") == before

    install(alice, "numpy==2.2.6", "protobuf==6.31.0")
    assert alice.cure("framework-import-failed", "--python env")["after"] == []
    assert tensorflow.learns(host, "env/bin/python")


def test_a_cpu_build_of_tensorflow_becomes_one_with_its_libraries(host, alice):
    install(alice, "tensorflow-cpu==2.16.1")
    assert alice.cure("cpu-only-build", "--python env")["after"] == []
    with disguises.stand_in_driver(host):
        assert tensorflow.ask(host, "env/bin/python", login=False)["gpus"] == 1


def test_pytorch_with_a_shadowed_library_a_lost_wheel_and_another_torchvision(host, alice):
    install(alice, "torch==2.5.1", "torchvision==0.20.1")
    alice.run(f"echo 'export LD_LIBRARY_PATH={OLD_JIT_LINK}' >> .profile")
    profile = alice.run("cat .profile")
    log = alice.attempt("env/bin/python -c 'import torch' 2>&1 | cudafit explain -").stdout
    assert "library-shadowed" in log and "Run: cudafit fix --python /home/alice/env/bin/python" in log
    finding = alice.cure("library-shadowed", "--python env --quick")
    assert f"/home/alice/.profile, line {len(profile.splitlines())}" in finding["printed"]
    assert (last_line(alice, NMS), alice.run("cat .profile")) == ("0", profile)

    alice.run(f"{UV} pip uninstall -p env nvidia-cufft-cu12 && truncate -s 99 env/{SITE}/nvidia/curand/lib/*.so.10")
    assert alice.cure("library-missing", "--python env")["after"] == []

    # The first does not import. The second does, and then calls the wrong kernel.
    for version in ("0.22.1", "0.19.1"):
        install(alice, "--no-deps", f"torchvision=={version}")
        before = pasting.listing(host, "/home/alice/env")
        assert "Error" in last_line(alice, NMS)
        assert f"torchvision {version} becomes 0.20.1" in alice.cure("package-mismatch", "--python env")["printed"]
        assert last_line(alice, NMS) == "0"
    alice.run("cudafit fix --python env --undo --yes")
    assert pasting.listing(host, "/home/alice/env") == before

    removed = alice.ask("uninstall --python env --yes")["removed"]
    assert {name.partition("==")[0].partition("-")[0] for name in removed} == {"torch", "nvidia"}
    left = alice.run(f"ls -A env/{SITE}").split()
    assert "torchvision" in left and [name for name in left if name in ("torch", "nvidia") or "cudafit" in name] == []


def test_a_torchvision_for_a_build_of_pytorchs_own_index(alice):
    with FaultyServer(torch_index.build()) as index:
        install(alice, f"--find-links {index.url}/cu126/torch/ torch==2.7.1+cu126 numpy pillow")
        install(alice, "--no-deps", "torchvision==0.20.1")
        fixed = alice.ask(f"fix --python env --yes --torch-index-url {index.url}")
    assert (fixed["status"], "0.20.1 becomes 0.22.1+cu126" in fixed["changes"][0]) == ("no-gpu", True)
    assert last_line(alice, NMS) == "0"


def test_a_build_with_no_code_for_the_gpu_becomes_the_nearest_that_has(host, alice):
    install(alice, "torch==2.5.1", "torchvision==0.20.1")
    disguises.bare_metal(host, disguises.RTX_5090)
    printed = alice.cure("gpu-unsupported", "--python env --quick")["printed"]
    assert "torch 2.5.1 becomes 2.8.0" in " ".join(printed.split())
    assert "Send this to your admin" in printed and "no NVIDIA driver" in printed
    assert last_line(alice, NMS) == "0"

    # The first choice here is 2.8.0+cu126, which the stand-in of the index lacks.
    disguises.bare_metal(host, disguises.GTX_1080_TI)
    with FaultyServer(torch_index.build()) as index:
        shown = alice.attempt(f"cudafit fix --python env --torch-index-url {index.url}")
    assert "torch 2.8.0 becomes 2.7.1," in " ".join(shown.stdout.split())
    assert (shown.returncode, "Add --yes" in shown.stderr) == (2, True)


def test_condas_builds_of_pytorch(host, alice):
    alice.run(f"CONDA_OVERRIDE_CUDA=12.6 {CONDA} -p ~/env python=3.11 'pytorch=2.5.1=cuda126*' numpy")
    (examined,) = alice.ask("doctor --python env")["environments"]
    assert (examined["framework"], examined["libraries"]["libcudnn.so.9"]["via"]) == ("torch==2.5.1", "RPATH")
    preloading = Person(host, setting=f"export LD_PRELOAD={OLD_JIT_LINK}/libnvJitLink.so.12")
    assert preloading.cure("library-shadowed", "--python env --quick")["fix"]["command"] == "unset LD_PRELOAD"
    assert alice.ask("uninstall --python env --yes")["left_to_conda"] == ["torch"]

    alice.run(f"rm -r env && {CONDA} -p ~/env python=3.11 'pytorch=2.5.1=cpu_generic*' numpy")
    before = pasting.listing(host, "/home/alice/env")
    assert alice.cure("cpu-only-build", "--python env")["after"] == []
    assert last_line(alice, "import torch; print(torch.version.cuda, torch.ones(2).sum().item())") == "12.4 2.0"
    alice.run("cudafit fix --python env --undo --yes")
    assert pasting.listing(host, "/home/alice/env") == before


def test_an_old_pytorch_that_holds_its_own_libraries(alice):
    alice.run(f"{CONDA} -p ~/env python=3.9 && {UV} pip install -p env torch==1.12.1 'numpy>=2'")
    assert alice.cure("framework-import-failed", "--python env")["after"] == []


@pytest.mark.parametrize(
    ("requirement", "library"),
    [
        ("onnxruntime-gpu==1.23.2", "libcudnn.so.9"),
        ("ctranslate2==4.5.0 'setuptools<81'", "libcudnn.so.9"),
        ("cupy-cuda12x==13.6.0", "libcublas.so.12"),
    ],
)
def test_a_package_that_is_no_framework(alice, requirement, library):
    install(alice, requirement, "nvidia-cublas-cu12==12.6.4.1")
    finding = alice.cure("library-missing", "--python env")
    # Her cuBLAS serves, unless a later cuSOLVER is to come.
    assert (finding["after"], "nvidia-cublas" in finding["printed"]) == ([], "cupy" in requirement)
    module = requirement.split("=")[0].split("-")[0]
    assert "/site-packages/" in last_line(
        alice, f"import {module}; print(*(l for l in open('/proc/self/maps') if '{library}' in l), end='')"
    )
