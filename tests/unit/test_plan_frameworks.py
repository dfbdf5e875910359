"""Which build of PyTorch or JAX a host gets, and how stacks of several frameworks share it."""

import inspect
import itertools
import subprocess
import sys

import pytest

from cudafit import frameworks
from cudafit.frameworks import ladder
from cudafit.model import versions
from cudafit.model.findings import Fault
from cudafit.model.host import Account, Driver
from cudafit.model.matrix import Build
from cudafit.survey import environments
from cudafit.system import paths
from tests.support.carrying_out import applied
from tests.support.planning import ROWS, host, plan


def with_driver(gpu, version):
    return host(gpu, driver=Driver(version, version, "proprietary", "package"))


def chosen(made):
    return [stack["requirement"] for stack in made["verify"]]


@pytest.mark.parametrize(
    ("machine", "torch", "jax"),
    [
        (host("GTX 1080 Ti"), "torch==2.7.1", "jax[cuda12]==0.12.2"),
        (host("V100"), "torch==2.10.0", "jax[cuda12]==0.12.2"),
        (host("A100"), "torch==2.16.0", "jax[cuda13]==0.12.2"),
        (host("RTX 5090"), "torch==2.16.0", "jax[cuda13]==0.12.2"),
        (with_driver("A100", "535.183.01"), "torch==2.10.0", "jax[cuda12]==0.12.2"),
    ],
)
def test_the_newest_build_that_fits_the_gpus_and_the_driver(machine, torch, jax):
    made = plan(machine, "PyTorch", "JAX")
    assert (chosen(made), made["deferred"]) == ([torch, jax], False)


@pytest.mark.parametrize(
    ("gpu", "asked", "nearest"),
    [
        ("GTX 1080 Ti", "torch==2.15.0", "torch==2.14.1"),
        ("V100", "torch==2.11.0+cu128", "torch==2.11.0"),
        ("RTX 5090", "torch==2.6.0", "torch==2.7.0"),
        ("H100", "torch==1.13.1", "torch==2.0.0"),
        ("V100", "jax[cuda13]==0.10.2", "jax==0.10.2"),
        ("K80", "jax", "torch==2.3.1"),
    ],
)
def test_a_build_without_code_for_the_gpu_is_refused_with_one_that_has_it(gpu, asked, nearest):
    with pytest.raises(Fault) as refusal:
        plan(host(gpu), asked)
    assert (refusal.value.cause, nearest in refusal.value.fix) == ("gpu-unsupported", True)


def test_a_named_release_or_leave_to_reboot_replaces_the_driver():
    machine = with_driver("A100", "535.183.01")
    assert plan(machine, "torch==2.15.0")["deferred"]
    made = plan(machine, "torch", reboot=True)
    assert (chosen(made), made["driver"]["action"]) == (["torch==2.16.0"], "install")
    assert plan(machine, "jax", reboot=True)["driver"]["action"] == "keep"  # the same release runs on this one


def test_jax_on_pascal_is_held_below_the_cudnn_that_dropped_it():
    assert (
        "nvidia-cudnn-cu12>=9.8,<9.11" in plan(host("GTX 1080 Ti"), "jax==0.6.2")["verify"][0]["environment"]["bounds"]
    )


def test_they_bring_their_libraries_and_leave_the_profile_to_tensorflow():
    alone = plan(host(), "torch==2.7.1", source="nvidia")
    assert [step["component"] for step in alone["steps"]] == ["framework"]
    after, ledger = applied(host(), plan(host(), "torch==2.7.1", "tensorflow==2.16.1", source="wheels"))
    assert "stacks/tensorflow-2.16.1" in after.files[paths.SYSTEM_PROFILE]
    assert plan(after, "torch==2.7.1", ledger=ledger)["steps"] == []
    assert paths.SYSTEM_PROFILE in plan(after, "torch==2.7.1", ledger=ledger, prune=True)["steps"][0]["packages"]


def test_two_builds_of_one_release_are_two_stacks_and_each_stays_what_it_is():
    after, ledger = applied(host(), plan(host(), "jax[cuda12]==0.10.2"))
    assert plan(after, "jax==0.10.2", ledger=ledger)["steps"] == []
    after, ledger = applied(after, plan(after, "jax[cuda13]==0.10.2", ledger=ledger))
    made = plan(after, ledger=ledger)
    assert ([stack["name"] for stack in made["stacks"]], made["steps"]) == (["jax-0.10.2-cuda13", "jax-0.10.2"], [])
    assert len({stack["name"] for stack in plan(host(), "jax[cuda12]==0.10.2", "jax[cuda13]==0.10.2")["stacks"]}) == 2


def test_every_plan_has_code_for_its_gpu_and_a_cudnn_that_serves_it():
    made = 0
    for name, gpu in itertools.product(
        ("torch", "jax"), ("K80", "GTX 980", "GTX 1080 Ti", "V100", "T4", "H100", "RTX 5090")
    ):
        for version in list(ROWS[name])[::3]:
            try:
                found = plan(host(gpu), f"{name}=={version}", driver="skip")
            except Fault:
                continue
            made += 1
            stack, capability = found["stacks"][0], found["gpus"][0]["capability"]
            if not versions.within(capability, "7.5"):
                assert not versions.within(stack["cuda"], "13")
                assert versions.within("9.11", stack["cudnn"]["below"])
    assert made > 60


def test_a_users_pytorch_is_read_as_files(tmp_path):
    site = tmp_path / "lib/python3.11/site-packages"
    texts = {
        tmp_path / "pyvenv.cfg": "home = /usr/bin",
        tmp_path / "bin/python": "",
        site / "torch/version.py": "cuda: Optional[str] = '12.6'\n",
        site / "torch/include/ATen/cuda/CUDAConfig.h": '#define NVCC_FLAGS_EXTRA "code=sm_90;code=compute_90"',
        site / "torch-2.7.1+cu126.dist-info/METADATA": "Requires-Dist: nvidia-cudnn-cu12==9.5.1.17; x\n"
        "Requires-Dist: nvidia-cublas-cu12 (==12.6.4.1)",
    }
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    found = environments.survey(str(tmp_path), Account())
    assert found.build == Build("12.6", "9.5.1.17", [90], 90, {"cublas": "12"})
    made = plan(host("H100", environments={found.python: found}), {"python": found.python}, driver="skip")
    assert made["stacks"][0]["framework"] == "torch==2.7.1+cu126"


@pytest.mark.parametrize("framework", frameworks.ALL.values(), ids=frameworks.ALL)
def test_a_probe_uses_only_the_names_that_it_is_sent_with(framework):
    """Most of it runs only on a GPU, so no other test would meet an undefined name there."""
    text = f"{inspect.getsource(ladder)}\n{inspect.getsource(framework.probe)}"
    command = [sys.executable, "-m", "ruff", "check", "--isolated", "--select", "F821", "-"]
    assert subprocess.run(command, input=text, text=True).returncode == 0
