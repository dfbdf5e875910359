"""Hosts that pose as CentOS 7 and Ubuntu 18.04 and 20.04, with their real Python and the last Ansible for it."""

import os
import subprocess
from pathlib import Path

import pytest

from cudafit.controller.mirror.resolve import Resolver, Target
from cudafit.model import versions
from cudafit.model.request import Request
from cudafit.portable.launch import CACHE
from cudafit.system import pypi, tools
from tests.support import ansibles, disguises, planning, snapshot, tensorflow

REQUEST = {"cudafit_frameworks": "tensorflow==2.3.4", "ansible_python_interpreter": "/opt/python3.6/bin/python3.6"}
PYTHON = "/opt/cudafit/envs/tensorflow-2.3.4/bin/python"


def add_python(host, interpreter, version):
    """Copy the conda environment of an interpreter into the host, and return the interpreter there."""
    tree = subprocess.run(["tar", "-c", "."], cwd=Path(interpreter).parents[1], capture_output=True, check=True)
    top = f"/opt/python{version}"
    host.run(f"mkdir {top} && tar -x -C {top}", stdin=tree.stdout)
    host.attempt(f"{top}/bin/python{version} -m compileall -q {top}/lib")  # which its runs would do
    return f"{top}/bin/python{version}"


@pytest.fixture(scope="module")
def old_ansible():
    return ansibles.programs("2.16") / "ansible-playbook"


@pytest.fixture(scope="module")
def host(new_host):
    host = new_host("old", "bookworm", "ubuntu:18.04")
    add_python(host, os.environ["OLDEST_PYTHON"], "3.6")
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


def test_ubuntu_20_04_is_refused_by_the_newest_ansible_and_served_by_the_one_that_it_names(new_host):
    host = new_host("focal", "bookworm", "ubuntu:20.04")
    python = tools.conda_python(f"{CACHE}/python-3.8", "3.8", Request().conda_url, CACHE, CACHE + "/conda")
    variables = {**REQUEST, "cudafit_source": "conda", "ansible_python_interpreter": add_python(host, python, "3.8")}
    before = snapshot.take(host)
    run = host.play(variables)
    assert (run.causes, "CUDAFIT_ANSIBLE=2.19" in run.stdout) == (["survey-failed"], True)
    assert snapshot.differences(host, before) == []

    host.ansible = ansibles.programs("2.19") / "ansible-playbook"
    run = host.play(variables)
    assert (run.returncode, run.report["status"]) == (0, "no-gpu")
    assert host.uninstall(variables=variables).report["status"] == "absent"
    assert snapshot.differences(host, before) == []
