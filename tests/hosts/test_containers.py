"""cudafit in an image build, and NVIDIA's container toolkit beside Debian's real Docker."""

import json

import pytest

from tests.support import snapshot

SETTINGS = "/etc/docker/daemon.json"
# This Docker must leave the network, which it shares with this machine, alone.
THEIRS = {
    "bridge": "none",
    "iptables": False,
    "ip-forward": False,
    "storage-driver": "vfs",
    "runtimes": {"mine": {"path": "/usr/sbin/runc"}},
}
# As BuildKit runs a step: namespaces of its own, with no systemd, no sudo, no ssh and no mark of a container.
BUILD_STEP = (
    "unshare --mount --pid --fork --mount-proc sh -c "
    "'mount -t tmpfs none /run && cd /src && exec env -i HOME=/root PATH=/usr/sbin:/usr/bin scripts/{} 2>&1'"
)


@pytest.fixture(scope="module")
def host(new_host):
    host = new_host("containers", "bookworm", "ubuntu:22.04")
    host.write(SETTINGS, json.dumps(THEIRS, indent=1).replace("\n", "\r\n"), "600")
    host.install("docker.io")
    host.add_checkout("/src")
    host.before = snapshot.take(host)
    return host


def runtimes(host):
    """A reload is a signal, which Docker takes a moment to act on."""
    return set(json.loads(host.run("sleep 2; docker info --format '{{json .Runtimes}}'"))) & {"mine", "nvidia"}


def test_an_image_build_gets_the_stack_and_no_driver(host):
    host.run("mv /usr/bin/sudo /root/ && mkdir -p /run/pci/0000:3b:00.0")
    for name, value in {"vendor": "0x10de", "class": "0x030000", "device": "0x20b0"}.items():
        host.write(f"/run/pci/0000:3b:00.0/{name}", value)
    host.run("mount --bind /run/pci /sys/bus/pci/devices")  # the machine that builds it has a GPU
    try:
        outputs = [host.run(BUILD_STEP.format("provision -e cudafit_frameworks=tensorflow==2.3.4")) for _ in range(2)]
    finally:
        host.run("mv /root/sudo /usr/bin/ && umount /sys/bus/pci/devices")
    report = json.loads(host.run("cat /src/reports/report.json"))["hosts"]["localhost"]
    assert (report["status"], report["driver"]["action"]) == ("no-gpu", "skip")
    assert report["stacks"][0]["libraries"]["cudnn"]["version"] == "7.6.5"
    assert [" changed=0 " in output for output in outputs] == [False, True]
    assert host.packages() == host.before["packages"]


def test_settings_that_are_no_json_are_refused(host, mirror):
    host.run(f"cp -p {SETTINGS} /run/settings && echo , >> {SETTINGS}")
    run = host.play({**mirror.variables(), "cudafit_containers": True})
    host.run(f"cp -p /run/settings {SETTINGS}")
    assert (run.report["status"], run.causes, run.changed) == ("refused", ["bad-request"], False)


def test_docker_gets_the_runtime_keeps_its_settings_and_is_not_restarted(host, mirror):
    process = host.run("systemctl show -p MainPID docker")
    assert runtimes(host) == {"mine"}
    run = host.play({**mirror.variables(), "cudafit_containers": True})
    assert (run.returncode, run.causes) == (0, ["container-runtime-missing"])  # --gpus waits for the admin's restart
    assert "nvidia-container-toolkit" in host.packages()
    settings = json.loads(host.run(f"cat {SETTINGS}"))
    assert settings["runtimes"].pop("nvidia")["path"] == "nvidia-container-runtime"
    assert (settings, host.run(f"stat -c %a {SETTINGS}")) == (THEIRS, "600")
    assert (runtimes(host), host.run("systemctl show -p MainPID docker")) == ({"mine", "nvidia"}, process)
    assert not host.play({**mirror.variables(), "cudafit_containers": True}).changed


def test_uninstall_keeps_a_runtime_that_docker_now_starts_with(host):
    host.run(f"""cp -p {SETTINGS} /run/settings && sed -i '1a "default-runtime": "nvidia",' {SETTINGS}""")
    run = host.uninstall()
    assert (run.returncode, run.causes) == (0, ["package-kept"])
    assert ("nvidia-container-toolkit" in host.packages(), host.exists("/opt/cudafit")) == (True, False)
    assert not host.uninstall().changed
    host.run(f"cp -p /run/settings {SETTINGS}")


def test_uninstall_restores_the_settings_to_the_byte(host):
    host.run(BUILD_STEP.format("uninstall"))
    assert snapshot.differences(host, host.before) == []
    assert not host.exists("/var/lib/cudafit")
