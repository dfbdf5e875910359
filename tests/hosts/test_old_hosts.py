"""Hosts that pose as CentOS 7 and Ubuntu 18.04, with a real Python 3.6, from a real ansible-core 2.16."""

import os
import subprocess
from pathlib import Path

import pytest

from cudafit.controller.mirror.resolve import Resolver, Target
from cudafit.model import versions
from cudafit.model.request import Request
from cudafit.system import pypi
from tests.support import disguises, planning, snapshot, tensorflow
from tests.support.hosts import CHECKOUT

REQUEST = {"cudafit_frameworks": "tensorflow==2.3.4", "ansible_python_interpreter": "/opt/python3.6/bin/python3.6"}
PYTHON = "/opt/cudafit/envs/tensorflow-2.3.4/bin/python"


@pytest.fixture(scope="module")
def old_ansible():
    """As a user gets it."""
    said = subprocess.run(
        [CHECKOUT / "scripts/provision", "--version"],
        env={**os.environ, "CUDAFIT_ANSIBLE": "2.16"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert "[core 2.16." in said.stdout, said.stderr
    return CHECKOUT / ".venv-2.16/bin/ansible-playbook"


@pytest.fixture(scope="module")
def host(new_host):
    host = new_host("old", "bookworm", "ubuntu:18.04")
    tree = subprocess.run(
        ["tar", "-c", "."], cwd=Path(os.environ["OLDEST_PYTHON"]).parents[1], capture_output=True, check=True
    )
    host.run("mkdir /opt/python3.6 && tar -x -C /opt/python3.6", stdin=tree.stdout)
    host.attempt("/opt/python3.6/bin/python3.6 -m compileall -q /opt/python3.6/lib")  # which its runs would do
    host.install("rpm")
    host.run("rpm --initdb")
    host.before = snapshot.take(host)
    return host


@pytest.mark.parametrize("system", ["centos:7", "ubuntu:18.04"])
def test_the_newest_release_for_an_old_glibc_has_real_wheels_for_it(tmp_path, system):
    """The test hosts have a later glibc, so uv resolves for the real one instead."""
    resolver, glibc = Resolver(str(tmp_path), Request().index_url, ""), planning.MATRIX.systems[system].glibc
    for stack in planning.plan(planning.host(system=system, pythons={}), "tensorflow", "torch", "jax", source="wheels")[
        "verify"
    ]:
        environment = stack["environment"]
        lines = [*environment["requirements"], *environment["bounds"]]
        lines += [
            "{name}=={version}".format(**wheel) for wheel in stack["toolkit"]["wheels"] + stack["cudnn"]["wheels"]
        ]
        chosen = resolver.wheels(lines, Target(environment["python"]["version"], "x86_64", glibc))
        assert len(chosen) > 20
        assert [file["url"] for file in chosen if not versions.within(glibc, pypi.least_glibc(file["url"]))] == []
        assert [file["url"] for file in chosen if not file["url"].endswith(".whl")] == []


def test_a_later_ansible_says_which_one_would_do(host):
    run = host.play(REQUEST)
    assert (run.causes, "CUDAFIT_ANSIBLE=2.16" in run.stdout) == (["survey-failed"], True)


def test_ubuntu_18_04_gets_a_driver_and_a_stack(host, old_ansible, mirror):
    host.ansible = old_ansible
    variables = {**REQUEST, **mirror.variables(), "cudafit_driver": 570}
    run = host.play(variables)
    assert (run.returncode, run.report["status"], run.causes) == (0, "no-gpu", [])
    assert "nvidia-dkms-570-open" in host.packages()
    assert any("/ubuntu1804/x86_64/InRelease" in line for line in mirror.requests())
    assert not host.play(variables).changed
    assert host.play(REQUEST, playbook="playbooks/doctor.yml").causes == []
    assert host.uninstall(variables=REQUEST).report["status"] == "absent"
    assert snapshot.differences(host, host.before) == []


def test_centos_7_keeps_its_driver_and_gets_a_stack(host):
    host.write("/usr/lib/os-release", 'ID="centos"\nID_LIKE="rhel fedora"\nVERSION_ID="7"\n')
    before = snapshot.take(host)
    disguises.bare_metal(host, disguises.GTX_1080_TI)
    assert host.play(REQUEST).causes == ["driver-missing"]
    disguises.loaded_driver(host, "440.33.01")
    run = host.play({**REQUEST, "cudafit_frameworks": "tensorflow"}, "--check")
    assert run.report["stacks"][0]["framework"] == REQUEST["cudafit_frameworks"]
    disguises.take_off(host)

    run = host.play(REQUEST)
    assert (run.returncode, run.report["status"], run.causes) == (0, "no-gpu", [])
    with disguises.stand_in_driver(host):
        assert tensorflow.ask(host, PYTHON, login=False)["gpus"] == 1
    assert not host.play({**REQUEST, "cudafit_verify": "never"}).changed
    assert host.uninstall(variables=REQUEST).report["status"] == "absent"
    assert snapshot.differences(host, before) == []
