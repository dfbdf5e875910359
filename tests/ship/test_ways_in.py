"""The collection, the Python package and cudafit.pyz, each used on a test host with no checkout and no ansible.cfg."""

import json
import os
import shlex
import subprocess

import pytest

from tests.support import light, snapshot
from tests.support.hosts import CHECKOUT

ENTER = "export PATH=/srv/ansible/bin:$PATH LC_ALL=C.UTF-8 PYTHONWARNINGS='ignore:DSA is deprecated'; "
OWN_PLAYBOOK = """- hosts: all
  become: true
  gather_facts: false
  roles:
    - {role: cudafit.stack.cudafit, cudafit_driver: 570, cudafit_packages: pip, tags: gpu}
"""
TYPIST = """import os, pty, sys
answers = {b"Go on?": sys.argv[1].encode(), b"BECOME password:": b"sesame"}
def read(terminal):
    seen = os.read(terminal, 4096)
    for question in answers:
        if question in seen:
            os.write(terminal, answers[question] + b"\\n")
    return seen
sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[2:], read)))
"""


@pytest.fixture
def admin(host):
    return lambda command: host.run(ENTER + command + " 2>&1", user="admin")


def status(host):
    return json.loads(host.run("cat /home/admin/reports/report.json"))["hosts"]["localhost"]["status"]


@pytest.mark.parametrize("source", ["/srv/dist/cudafit-stack-*.tar.gz", "git+file:///srv/git"], ids=["tarball", "git"])
def test_the_collection(host, admin, server, source):
    admin(f"ansible-galaxy collection install {source}")
    host.run("rm -r /srv/git /srv/dist")
    before = snapshot.take(host)
    host.write("/home/admin/hosts.json", json.dumps({"all": {"hosts": {"localhost": light.variables(server.url)}}}))
    play = "ansible-playbook -i hosts.json -c local "
    if "git" in source:
        # Roles of the user's own may have the names of ours, and the first Python on PATH may be the user's.
        host.write("/home/admin/roles/driver/tasks/main.yml", "- fail:\n")
        host.write("/home/admin/mine.yml", OWN_PLAYBOOK)
        host.write("/srv/ansible/bin/python3.13", "#!/bin/sh\nexit 1\n", "755")
        assert "Survey" not in admin(play + "mine.yml --tags other")
        admin(play + "mine.yml --tags gpu")
        assert "nvidia-dkms-570-open" in host.packages()
    else:
        assert "DEPRECATION" not in admin(play + "cudafit.stack.site")
        for kind, place in (("module", "library"), ("role", "roles")):
            names = sorted(f"cudafit.stack.{path.stem}" for path in (CHECKOUT / place).glob("[a-z]*"))
            assert sorted(json.loads(admin(f"ansible-doc --json -t {kind} {' '.join(names)}"))) == names
    assert status(host) == "no-gpu"
    admin(play + "cudafit.stack.uninstall")
    assert (status(host), snapshot.differences(host, before)) == ("absent", [])


def flags(server):
    return shlex.join(word for pair in light.variables(server.url).items() for word in ("-e", "=".join(pair)))


def test_the_wheel_shows_the_plan_asks_once_shows_progress_and_ends_with_the_proof(host, admin, server):
    admin("pip -q install /srv/dist/*.whl")
    host.run(
        "rm -r /srv/git /srv/dist; echo admin:sesame | chpasswd; echo 'admin ALL=(ALL) ALL' > /etc/sudoers.d/admin"
    )
    host.write("/run/typist.py", TYPIST)
    before = snapshot.take(host)
    install = f"cudafit install 'TensorFlow == 2.18.1' {flags(server)} -e 'cudafit_prefix=/opt/{{{{ 1 }}}}'"
    for command, words in ((install, "Add --yes"), (f"python3 /run/typist.py n {install}", "nothing was changed")):
        done = host.attempt(ENTER + command + " 2>&1", user="admin")
        assert (done.returncode, words in done.stdout, host.exists("/var/lib/cudafit")) == (2, True, False)
    output = admin(f"python3 /run/typist.py y {install}")
    print(output)
    marks = ["1. repository", "Go on?", "BECOME password:", "convolution error", "no-gpu  the", "To use it"]
    assert [output.count(mark) for mark in marks] == [1] * 6
    assert (sorted(marks, key=output.index), "TASK" in output, "WARNING" in output) == (marks, False, False)
    assert host.run("stat -c %U '/opt/{{ 1 }}/envs/tensorflow-2.18.1'") == "admin"
    assert "libcudnn9-cuda-12" in admin("python3 /run/typist.py y cudafit uninstall").partition("Go on?")[0]
    assert snapshot.differences(host, before) == []


def test_the_package_from_git_without_root_and_as_json(host, admin, server):
    admin("pip -q install git+file:///srv/git")
    host.run("rm -r /srv/git /srv/dist")

    def alice(command):
        done = host.attempt(f"{ENTER}cudafit {command} --yes --json --scope user", user="alice")
        return done.returncode, json.loads(done.stdout)

    code, refusal = alice("install tensorflow==9")
    assert (code, refusal["error"]["cause"]) == (2, "unknown-version")
    code, result = alice(f"install {flags(server)}")
    assert (code, result["format"], result["status"]) == (0, 1, "no-gpu")
    assert (alice("uninstall")[1]["status"], host.exists("/home/alice/.local")) == ("absent", False)


def test_the_one_file_on_python_3_6(host, dist):
    prefix = os.path.dirname(os.path.dirname(os.environ["OLDEST_PYTHON"]))
    packed = subprocess.check_output(["tar", "-c", "--exclude=site-packages", "bin", "lib"], cwd=prefix)
    host.run("mkdir /opt/old && tar -x -C /opt/old", stdin=packed)
    python, command = (
        light.add_environment(host, "/home/alice/env"),
        "LC_ALL=C /opt/old/bin/python3.6 /srv/dist/cudafit.pyz",
    )
    done = host.attempt(f"{command} doctor --python {python} --json --bundle", user="alice")
    found = json.loads(done.stdout)
    assert (done.returncode, found["findings"][0]["cause"]) == (1, "library-missing")
    assert found["environments"][0]["proof"]["devices"][0]["device"] == "CPU"  # the probe's text came out of the file
    done = host.attempt(f"{command} explain -", user="alice", stdin="é CUDA error: out of memory".encode())
    assert (done.returncode, done.stdout.split()[:2], done.stderr) == (1, ["error", "gpu-memory-exhausted:"], "")


def test_the_acceptance_passes_no_host_without_a_gpu_and_names_nobody(host, admin, server):
    before = snapshot.take(host)
    assert "Add --yes" in host.attempt("/srv/git/scripts/accept 2>&1", user="admin").stdout
    done = host.attempt(f"/srv/git/scripts/accept --yes tensorflow==2.18.0 {flags(server)}", user="admin")
    text = host.run("cat /home/admin/cudafit-record.json")
    record = json.loads(text)
    statuses = [(check["passed"], check["result"]["status"]) for check in record["checks"]]
    assert statuses[:3] + statuses[-1:] == [(False, "no-gpu"), (True, "no-gpu"), (False, "no-gpu"), (True, "absent")]
    assert not any(passed for passed, _ in statuses[2:-1])
    assert (done.returncode, record["passed"], snapshot.differences(host, before)) == (1, False, [])
    assert [word for word in ("admin", host.name, "127.0.0.1") if word in text] == []
