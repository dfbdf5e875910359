"""Frameworks that alice installed herself, from a login shell that has cudafit's profile. All are real."""

import json

import pytest

from tests.support import disguises, tensorflow

# What pip is given, and code that opens the framework's libraries.
HERS = {
    "torch-2.5": ("torch==2.5.1", "import torch; torch.backends.cudnn.version()"),
    "torch": ("torch", "import torch; torch.backends.cudnn.version()"),
    "jax": (
        "jax[cuda12]",
        "import jax; jax.devices('cpu'); from jax_cuda12_plugin import _versions as v; "
        "v.cudnn_get_version(); v.cusparse_get_version(); v.cufft_get_version(); v.cusolver_get_version()",
    ),
}
LOADED = """
import json, re
files = {line.split(None, 5)[-1].strip() for line in open("/proc/self/maps")}
print(json.dumps(sorted(filter(re.compile("/lib(cu(dnn|blas|dart|fft|solver|sparse|rand)|nvJit|nccl)").search, files))))
"""
CUDA_12_3, CUDA_12_5 = "tensorflow==2.16.1", "tensorflow==2.18.1"


@pytest.fixture(scope="module")
def host(new_host):
    host = new_host("other-environments", system="ubuntu:22.04")
    host.install("python3-venv")
    host.run(
        "python3 -m venv tools && tools/bin/pip install -q --cert /etc/ssl/certs/ca-certificates.crt uv", user="alice"
    )
    wanted = {name: requirement for name, (requirement, _) in HERS.items()} | {
        one: one for one in (CUDA_12_3, CUDA_12_5)
    }
    for name, requirement in wanted.items():
        uv = "tools/bin/uv -q --system-certs"
        host.run(f"{uv} venv '{name}' && {uv} pip install -p '{name}/bin/python' '{requirement}'", user="alice")
    return host


def loaded(host, name):
    said = host.run(f"{name}/bin/python -", user="alice", stdin=(HERS[name][1] + LOADED).encode(), login=True)
    return json.loads(said.splitlines()[-1])


def her_tensorflow_lists_the_gpu(host, stack):
    with disguises.stand_in_driver(host):
        return tensorflow.ask(host, f"'/home/alice/{stack}/bin/python'", login=True)["gpus"] == 1


@pytest.mark.parametrize("source", ["wheels", "nvidia"])
@pytest.mark.parametrize("stack", [CUDA_12_3, CUDA_12_5])
def test_pytorch_and_jax_load_their_own_libraries_and_tensorflow_gets_ours(host, mirror, stack, source):
    request = {"cudafit_frameworks": stack, "cudafit_source": source, "cudafit_prune": True, **mirror.variables()}
    run = host.play({**request, "cudafit_toolkit": "runtime"})
    assert (run.report["status"], run.causes) == ("no-gpu", [])
    for name in HERS:
        files = loaded(host, name)
        assert any("/libcudnn" in path for path in files) and any("/libnvJitLink" in path for path in files)
        assert [path for path in files if not path.startswith("/home/alice/")] == []
    assert her_tensorflow_lists_the_gpu(host, stack)


def test_a_users_profile_warns_and_still_lets_pytorch_2_5_import(host):
    host.uninstall()
    run = host.play({"cudafit_frameworks": CUDA_12_3, "cudafit_scope": "user"}, user="alice")
    assert (run.report["status"], run.causes) == ("no-gpu", ["profile-shadows"])
    assert any("/cudafit/wheels/nvidia-nvjitlink-cu12-12.9" in path for path in loaded(host, "torch-2.5"))
    assert her_tensorflow_lists_the_gpu(host, CUDA_12_3)
