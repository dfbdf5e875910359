"""scripts/provision on a fresh machine: Python 3.9 with no ensurepip, and a checkout that anyone may write."""

import json

import pytest

from tests.support import disguises, snapshot, tensorflow

THERE = "cd '/mnt/c/My Code/cudafit' && "
PYTHON = "/opt/cudafit/envs/tensorflow-2.22.0/bin/python"


@pytest.fixture(scope="module")
def host(new_host):
    host = new_host("fresh", "bullseye", "ubuntu:20.04")
    disguises.wsl(host)
    host.add_checkout("/mnt/c/My Code/cudafit")
    host.run(THERE + "chown -R admin: . && chmod -R 777 /mnt/c")
    assert host.attempt("python3 -m ensurepip --version").returncode != 0
    host.before = snapshot.take(host)
    return host


def report(host):
    return json.loads(host.run(THERE + "cat reports/report.json"))["hosts"]["localhost"]


def test_one_command_provisions_the_machine(host):
    output = host.run(THERE + "scripts/provision -e cudafit_frameworks=tensorflow==2.22.0 2>&1", user="admin")
    assert "WARNING" not in output
    found = report(host)
    assert found["status"] == "no-gpu"
    # NVIDIA's repository cannot be reached, so auto took the wheels, and those have no nvcc.
    assert [finding["cause"] for finding in found["findings"]] == ["source-unreachable", "build-tools-missing"]
    assert found["stacks"][0]["python_version"].startswith("3.14.")  # from conda-forge
    assert found["stacks"][0]["libraries"]["cudnn"]["version"] == "9.10.2"
    assert host.run(f"stat -c %U $(dirname {PYTHON})") == "admin"
    assert "core 2.22." in host.run(THERE + ".venv/bin/ansible --version", user="admin")
    with disguises.stand_in_driver(host):
        assert tensorflow.ask(host, PYTHON, login=False)["gpus"] == 1


def test_plan_works_as_an_ordinary_user(host):
    made = json.loads(host.run(THERE + ".venv/bin/cudafit plan --json", user="admin"))
    assert (made["stacks"][0]["framework"], made["steps"]) == ("tensorflow==2.22.0", [])


def test_sudo_with_a_password_is_asked_for(host):
    host.run("echo admin:sesame | chpasswd && echo 'admin ALL=(ALL) ALL' > /etc/sudoers.d/admin")
    typist = (
        "import os, pty\n"
        "def read(terminal):\n"
        "    seen = os.read(terminal, 4096)\n"
        "    if b'BECOME password' in seen: os.write(terminal, b'sesame\\n')\n"
        "    return seen\n"
        "pty.spawn(['scripts/provision'], read)\n"
    )
    try:
        output = host.run(THERE + "python3 -", user="admin", stdin=typist.encode())
    finally:
        host.run("echo 'admin ALL=(ALL) NOPASSWD: ALL' > /etc/sudoers.d/admin")
    assert "BECOME password" in output
    assert "To use it: source /opt/cudafit/envs/tensorflow-2.22.0/bin/activate" in output


def test_the_tests_say_what_they_leave_out(host):
    output = host.run(THERE + "scripts/test wheels", user="admin")
    assert "left out: wheels, because test hosts need root" in output
    assert host.attempt(THERE + "scripts/test wheels --complete", user="admin").returncode == 1


def test_one_command_undoes_it(host):
    host.run(THERE + "scripts/uninstall", user="admin")
    assert report(host)["status"] == "absent"
    assert snapshot.differences(host, host.before) == []
