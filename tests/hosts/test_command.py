"""The `cudafit` command as a new user meets it: from a checkout, in a terminal of 80 columns, and in a pipe."""

import json
import re
import shlex

import pytest

from tests.support import light, padded, snapshot, terminal
from tests.support.hosts import Host
from tests.support.limited import LimitedServer

GO_ON, TAKE_USER_SCOPE = ("Go on? [y/N]", "y"), ("Take the user scope? [y/N]", "y")
OF_ANSIBLE = re.compile(r"TASK|PLAY|fatal|FAILED!|WARNING|Traceback")


@pytest.fixture(scope="module")
def template():
    host = light.prepare(Host("command").create("bookworm", "ubuntu:22.04"))
    host.add_checkout("/srv/cudafit")
    host.run("ln -s /srv/cudafit/scripts/cudafit /usr/local/bin/ && chmod -R a+rX /srv && cudafit --version")
    yield host
    host.destroy()


def flags(variables):
    kept = {name: value for name, value in variables.items() if name != "cudafit_frameworks"}
    return shlex.join(word for pair in kept.items() for word in ("-e", "=".join(pair)))


def listed(host, user):
    return {stack["name"]: stack for stack in json.loads(host.run("cudafit list --json", user=user))["stacks"]}


def test_a_success_shows_each_step_and_the_downloads_and_ends_with_the_verdict(host):
    host.run("echo admin:sesame | chpasswd; echo 'admin ALL=(ALL) ALL' > /etc/sudoers.d/admin")
    with LimitedServer(padded.build(), 24e6) as server:
        install = f"cudafit install tensorflow==2.18.0 {flags(padded.variables(server.url))}"
        seen = terminal.run(host, install, "admin", [GO_ON, ("BECOME password:", "sesame")])
    assert (seen.status, OF_ANSIBLE.search(seen.text)) == (0, None)
    bar = r"(?m)^  Downloads .*\d+ MB of about [\d.]+ [MG]B, \d+ [kM]B/s, \d+:\d\d left$"
    assert any(re.search(bar, frame) for frame in seen.frames)
    assert any(re.search(r"driver +working.*\n.*toolkit +waiting", frame) for frame in seen.frames)
    for step in ("NVIDIA driver", "CUDA toolkit", "cuDNN", "Python environment", "Proof: a test convolution"):
        assert len(re.findall(step + r" +done +\d:\d\d", seen.text)) == 1
    assert [line.split()[0] for line in seen.lines[-2:]] == ["no-gpu", "To"]


def test_a_refusal_is_the_cause_and_its_fix(host):
    seen = terminal.run(host, "cudafit install tensorflow==9", "admin")
    assert (seen.status, seen.lines[0].split()[:2]) == (2, ["error", "unknown-version:"])
    assert all(line.startswith("  ") for line in seen.lines[1:])  # the terminal has broken no line itself
    assert seen.text.count("Fix:") == 1


def test_a_failure_marks_its_step_and_ends_with_the_fix_once(host, server):
    server.fault(r"libcublas-12-5_", 503)
    install = f"cudafit install tensorflow==2.18.0 --yes {flags(light.variables(server.url))}"
    seen = terminal.run(host, install, "admin")
    assert (seen.status, OF_ANSIBLE.search(seen.text)) == (1, None)
    assert re.search(r"CUDA toolkit +failed.*\n +cuDNN +not run", seen.text)
    verdict = seen.text.rpartition("\n\n")[2]
    assert (verdict.split()[:2], seen.text.count("error source-unreachable")) == (["broken", "source-unreachable"], 1)
    assert ("\n  Fix: " in verdict, "libcublas" in verdict, "Dpkg::Options" in verdict) == (True, True, False)
    loud = host.attempt(install + " -v", user="admin").stdout
    assert "fatal: [localhost]" in loud.partition("\nbroken  source-unreachable\n")[0]
    assert loud.count("error source-unreachable") == 1


def test_a_pipe_gets_plain_lines_also_while_nothing_changes(host, server):
    host.run("touch /run/gate-libcublas-12-5-preinst")
    install = f"cudafit install tensorflow==2.18.0 --yes {flags(light.variables(server.url))}"
    opener = 'while read -r line; do echo "$line"; case $line in *still*) sudo rm -f /run/gate-*; esac; done'
    output = host.run(f"timeout 200 {install} 2>&1 | {opener}", user="admin")
    assert re.search(r"CUDA toolkit: working\n.*CUDA toolkit: still working\n.*CUDA toolkit: done", output)
    assert ("\x1b" in output, "\r" in output, output.splitlines()[-2].split()[0]) == (False, False, "no-gpu")


def test_stacks_are_listed_with_their_proofs_and_removed_one_at_a_time(host, server):
    before, settings = snapshot.take(host), flags(light.variables(server.url))
    old, new = "tensorflow-2.18.0", "tensorflow-2.18.1"
    for version in ("2.18.0", "2.18.1"):
        host.run(f"cudafit install tensorflow=={version} --yes {settings}", user="admin")
    stacks = listed(host, "alice")
    assert {name: (one["status"], one["last_proof"]["status"]) for name, one in stacks.items()} == dict.fromkeys(
        (old, new), ("no-gpu", "no-gpu")
    )
    assert stacks[old]["size"] > 1e6
    host.run(stacks[old]["activate"] + " && python -c 'import tensorflow'", user="admin")
    host.run(f"mkdir /opt/cudafit/envs/{old}/lib/__pycache__")
    assert listed(host, "alice")[old]["status"] == "no-gpu"
    host.run(f"touch /opt/cudafit/stacks/{new}/lib64/libcudnn.so.9")
    assert (listed(host, "alice")[new]["status"], "has changed since" in host.run("cudafit list")) == ("unproven", True)

    assert host.attempt(f"cudafit uninstall {new} --yes", user="alice").returncode == 2
    unknown = host.attempt("cudafit uninstall torch --yes", user="admin")
    assert (unknown.returncode, old in unknown.stderr) == (2, True)
    seen = terminal.run(host, f"cudafit uninstall {new}", "admin", [GO_ON])
    assert (seen.status, list(listed(host, "admin")), host.exists("/opt/cudafit/envs/" + new)) == (0, [old], False)
    assert "libcudnn9-cuda-12" in host.packages()
    host.run(f"cudafit run {old} -- python -c 'import tensorflow'", user="alice")
    host.run(f"cudafit install --yes {settings} && test -e /etc/profile.d/cudafit.sh", user="admin")
    host.run(f"cudafit uninstall {old} --yes", user="admin")
    assert (listed(host, "admin"), "libcudnn9-cuda-12" in host.packages()) == ({}, False)
    host.run("cudafit uninstall --yes", user="admin")
    assert snapshot.differences(host, before) == []


def test_without_sudo_the_user_scope_is_offered_and_then_found(host, server):
    settings, prefix = flags(light.variables(server.url)), "/home/alice/my gpu"
    install = f"cudafit install tensorflow==2.18.0 {settings} -e {shlex.quote('cudafit_prefix=' + prefix)}"
    refused = terminal.run(host, install + " --yes", "alice")
    assert (refused.status, refused.lines[0].split()[:2], host.exists(prefix)) == (2, ["error", "no-sudo:"], False)
    assert host.attempt(install + " --yes", user="alice").stderr.rstrip().endswith("--yes --scope user")
    assert terminal.run(host, install, "alice", [(TAKE_USER_SCOPE[0], "n")]).status == 2
    assert terminal.run(host, install, "alice", [TAKE_USER_SCOPE, GO_ON]).status == 0

    assert [(one["scope"], one["prefix"], one["status"]) for one in listed(host, "alice").values()] == [
        ("user", prefix, "no-gpu")
    ]
    assert json.loads(host.run(f"cudafit plan --json {settings}", user="alice"))["steps"] == []
    examined = json.loads(host.run("cudafit doctor --quick --json", user="alice"))
    assert examined["environments"][0]["python"].startswith(prefix)
    assert host.run("cudafit run tensorflow -- python -c 'import sys; print(sys.prefix)'", user="alice").startswith(
        prefix
    )

    refused = host.attempt("cudafit uninstall --yes", user="alice")
    assert (refused.returncode, host.exists(prefix)) == (2, True)
    host.run(refused.stderr.rpartition("Run: ")[2], user="alice")
    assert not host.exists(prefix)
