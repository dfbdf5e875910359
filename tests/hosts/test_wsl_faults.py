"""What goes wrong under WSL is named, by the plan and by the doctor."""

import json

import pytest

from tests.support import disguises
from tests.support.hosts import STATE
from tests.support.mirror import build_deb
from tests.support.nvidia_packages import Package

REQUEST = {"cudafit_frameworks": "tensorflow==2.16.1", "cudafit_source": "wheels"}


@pytest.fixture(scope="module")
def host(new_host):
    host = new_host("wsl-faults", "bookworm", "ubuntu:22.04")
    host.add_cudafit()
    return host


def doctor(host):
    return [
        found["cause"] for found in json.loads(host.attempt("cudafit doctor --json", user="alice").stdout)["findings"]
    ]


def test_wsl_1(host):
    disguises.running_kernel(host, "4.4.0-19041-Microsoft")
    run = host.play(REQUEST)
    assert (run.report["status"], run.causes, "wsl --set-version" in run.stdout) == ("refused", ["wsl-1"], True)
    assert doctor(host) == ["wsl-1"]


def test_a_windows_driver_from_before_wsl_had_cuda(host):
    disguises.wsl(host)
    host.run("touch /dev/dxg")
    assert host.play(REQUEST, "--check").causes == doctor(host) == ["driver-too-old"]
    host.run("rm /dev/dxg")


def test_a_windows_driver_that_is_too_old_for_the_framework(host):
    host.write(
        disguises.WSL_LIBRARIES + "/nvidia-smi",
        "#!/bin/sh\necho 'NVIDIA GeForce RTX 3060, 00000000:01:00.0, 472.12'\n",
        "755",
    )
    run = host.play(REQUEST)
    assert (run.report["status"], run.causes) == ("refused", ["driver-too-old"])
    assert all(words in run.stdout for words in ("has 472.12", "driver in Windows", "works here is tensorflow==2.14.1"))
    host.run(f"rm {disguises.WSL_LIBRARIES}/nvidia-smi")


def test_a_linux_driver_installed_by_mistake(host):
    package = build_deb(Package("libnvidia-compute-535", "535.183.01-0ubuntu1"), STATE)
    host.write("/run/driver.deb", package.read_bytes())
    package.unlink()
    host.run("dpkg -i /run/driver.deb")
    run = host.play(REQUEST, "--check")
    assert run.causes == doctor(host) == ["wsl-driver-conflict"]
    assert run.report["findings"][0]["fix"]["command"] == "sudo apt-get purge libnvidia-compute-535"
