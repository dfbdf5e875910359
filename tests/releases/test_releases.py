"""Releases of every series install from their real wheels and libraries, and pass the proof."""

import itertools

import pytest

from cudafit.controller import matrix
from cudafit.model import versions
from tests.support import disguises, tensorflow

MATRIX = matrix.document()
SERIES = {
    name: [list(series) for _, series in itertools.groupby(MATRIX[name], versions.minor)]
    for name in ("tensorflow", "torch", "jax")
}
ENDS = list(dict.fromkeys(end for series in SERIES["tensorflow"] for end in (series[0], series[-1])))


@pytest.fixture(scope="module")
def host(new_host):
    return new_host("releases")


def install(host, requirement, source):
    run = host.play({"cudafit_frameworks": requirement, "cudafit_source": source, "cudafit_prune": True})
    assert (run.report["status"], run.causes) == ("no-gpu", [])
    return run


@pytest.mark.parametrize("wanted", [f"{name}=={series[-1]}" for name in ("torch", "jax") for series in SERIES[name]])
def test_the_last_of_each_series_of_pytorch_and_jax(host, wanted):
    install(host, wanted, "wheels")
    assert host.play(playbook="playbooks/doctor.yml").causes == []


@pytest.mark.parametrize(
    ("version", "source"),
    [(version, "conda") for version in ENDS if not versions.within(version, "2.5")]
    + [(series[-1], "conda") for series in SERIES["tensorflow"] if versions.within(series[-1], "2.5", "2.12")]
    + [(version, "wheels") for version in ENDS if versions.within(version, "2.5")],
)
def test_the_first_and_last_of_each_series_of_tensorflow_train_and_list_a_gpu(host, version, source):
    run = install(host, f"tensorflow=={version}", source)
    assert run.report["stacks"][0]["sources"]["cudnn"] == source
    python = run.report["stacks"][0]["python"]
    assert tensorflow.learns(host, python)
    assert host.play(playbook="playbooks/doctor.yml").causes == []
    with disguises.stand_in_driver(host):
        assert tensorflow.ask(host, python, login=False)["gpus"] == 1
