"""Three nodes with no framework under real Slurm, in order. One of them is an HGX B200.

The packages, nvidia-smi and the driver's library are stand-ins. A node "boots" into each driver as it is installed.
"""

import json

import pytest

from tests.support import disguises, light, slurm, smi, snapshot
from tests.support.faulty import FaultyServer
from tests.support.slurm import drivers, states, wait_for

TOOLS = {"dcgm": True, "containers": True, "health": True}
DCGM = "nvidia-dcgm nvidia-dcgm-exporter"
BOOT = """#!/bin/sh
version=$(dpkg -l 'libnvidia-compute*' | awk '/^ii/ {print $3}' | cut -d- -f1)
[ -z "$version" ] || echo "NVRM version: NVIDIA UNIX x86_64 Kernel Module  $version  " > /run/driver/nvidia/version
echo "$version $(pgrep -c nv-hostengine)" >> /run/at-each-install
"""
SMI = '#!/bin/sh\ncase "$1" in *gpu=*) echo 00000000:3B:00.0 ;; -q) cat /run/smi ;; esac\n'
# From the login files, so that the GPU computes wrongly under this driver.
SPOILER = "if grep -q ' 595\\.' /proc/driver/nvidia/version; then export GPU_WRONG=9; fi\n"


@pytest.fixture(scope="module")
def request_for():
    with FaultyServer(light.build()) as server:

        def variables(**more):
            named = {"frameworks": "none", "batch_size": 1, "reboot": True, **more}
            return {**light.variables(server.url), **{"cudafit_" + name: value for name, value in named.items()}}

        yield variables


@pytest.fixture(scope="module")
def nodes(new_host):
    template = slurm.template(new_host)
    template.write("/usr/local/lib/libcuda.so.1", disguises.library("computing_driver.c", "libcuda.so.1"), "755")
    template.write("/usr/local/bin/nvidia-smi", SMI, "755")
    template.write("/usr/local/sbin/modprobe", '#!/bin/sh\necho "$@" >> /run/modprobed\n', "755")
    template.write("/usr/local/sbin/boot", BOOT, "755")
    template.write("/etc/apt/apt.conf.d/99boot", 'DPkg::Post-Invoke { "/usr/local/sbin/boot"; };\n')
    template.run("ldconfig; echo updates/dkms/nvidia.ko: > /lib/modules/$(uname -r)/modules.dep")
    nodes = slurm.started(new_host, template)
    nodes[2].before = snapshot.take(nodes[2])
    for node in nodes:
        disguises.bare_metal(node, disguises.A100)
        disguises.loaded_driver(node, "")
        node.write("/run/smi", smi.EVERYTHING)
    disguises.bare_metal(nodes[2], disguises.B200)
    for name, content in {"vendor": "0x15b3\n", "vpd": b"\x82\xffSMDL=SW_MNG"}.items():
        nodes[2].write(f"/run/pci/0000:05:00.0/{name}", content)
    return nodes


@pytest.fixture
def play(nodes, request_for):
    def run(playbook="playbooks/upgrade.yml", **more):
        done = nodes[0].play(request_for(**more), playbook=playbook, beside=nodes[1:])
        done.statuses = [done.reports[node.name]["status"] for node in nodes]
        return done

    return run


def test_the_driver_alone_is_installed_and_proven(nodes, play):
    run = play("site.yml", driver=570)
    assert (run.statuses, drivers(nodes), run.report["stacks"]) == (["ready"] * 3, ["570.195.03"] * 3, [])
    assert run.report["driver"]["proof"]["devices"][0]["convolution_error"] < 1e-6
    assert not nodes[0].exists("/opt/cudafit/envs")
    again = play("site.yml", driver=570)
    assert (again.changed, again.report["driver"]["proof"]["reused"]) == (False, True)


def test_only_the_b200_has_fabric_manager_and_its_subnet_manager(nodes):
    assert [{"nvlsm", "nvidia-fabricmanager-570"} <= set(node.packages()) for node in nodes] == [False, False, True]
    assert "ib_umad" in nodes[2].run("systemctl -q is-active nvidia-fabricmanager && cat /run/modprobed")


def test_a_harmless_change_waits_for_no_job(nodes, play):
    number = nodes[0].run("sbatch --parsable -w n1 -o /dev/null --wrap 'sleep 900'", user="alice")
    wait_for(lambda: states(nodes)[0] == "allocated")
    run = play(driver=570, drain_timeout=1, **TOOLS)
    assert (run.statuses, states(nodes)) == (["ready"] * 3, ["allocated", "idle", "idle"])
    assert "DRAIN" not in nodes[0].run("cat /var/log/slurm/*.log 2>/dev/null; journalctl -u slurmctld")
    assert nodes[0].run(f"systemctl is-active {DCGM} cudafit-health.timer").split() == ["active"] * 3
    assert "570.195.03" in nodes[0].run("cat /var/run/cdi/nvidia.yaml")
    nodes[0].run(f"scancel {number}")
    assert not play(driver=570, **TOOLS).changed


def test_a_rolling_upgrade_takes_dcgm_and_the_cdi_file_along(nodes, play):
    nodes[0].run("rm /run/at-each-install")
    run = play(driver=580, **TOOLS)
    assert (run.returncode, run.statuses) == (0, ["ready"] * 3)
    assert (drivers(nodes), states(nodes)) == (["580.95.05"] * 3, ["idle"] * 3)
    assert "DRAIN" in nodes[0].run("cat /var/log/slurm/*.log 2>/dev/null; journalctl -u slurmctld")
    assert set(nodes[0].run("grep ^580 /run/at-each-install").splitlines()) == {"580.95.05 0"}
    assert nodes[0].run(f"systemctl is-active {DCGM}").split() == ["active"] * 2
    assert "580.95.05" in nodes[0].run("cat /var/run/cdi/nvidia.yaml")
    assert "datacenter-gpu-manager-4-cuda13" in nodes[0].packages()


def test_a_canary_that_computes_wrongly_goes_back(nodes, play):
    nodes[0].write("/etc/profile.d/spoiler.sh", SPOILER)
    run = play(driver=595, **TOOLS)
    assert (run.statuses, run.causes[0]) == (["rolled-back", "deferred", "deferred"], "gpu-hardware-fault")
    assert (drivers(nodes), states(nodes)) == (["580.95.05"] * 3, ["idle"] * 3)
    assert nodes[0].run(f"systemctl is-active {DCGM}").split() == ["active"] * 2


def test_a_failing_gpu_drains_its_node_and_a_slow_one_does_not(nodes, play):
    node, metrics = nodes[1], "/var/lib/prometheus/node-exporter/cudafit.prom"
    for change, state in (
        (("HW Slowdown", "Active"), "idle"),
        (("DRAM Uncorrectable", 1), "cudafit health: ecc-uncorrectable"),
    ):
        node.write("/run/smi", smi.edited(change))
        node.attempt("/usr/local/sbin/cudafit-health-slurm")
        assert states(nodes)[1] == state
    told = node.run(f"systemctl start cudafit-health && promtool check metrics < {metrics} && cat {metrics}")
    assert 'cudafit_gpu_finding{gpu="NVIDIA H100 at 0000:3b:00.0",cause="ecc-uncorrectable"' in told
    assert play("playbooks/doctor.yml").reports[node.name]["findings"][0]["cause"] == "ecc-uncorrectable"
    assert "ecc-uncorrectable" in (nodes[0].directory / "report.html").read_text()
    node.write("/run/smi", smi.EVERYTHING)
    assert json.loads(node.run("/usr/local/sbin/cudafit-health --slurm --json"))["healthy"]
    wait_for(lambda: states(nodes)[1] == "idle")


def test_uninstall_leaves_nothing(nodes):
    node = nodes[2]
    disguises.take_off(node)
    assert node.uninstall().report["status"] == "absent"
    assert snapshot.differences(node, node.before) == []
    assert node.run("pgrep 'nv-|dcgm'; ls /var/run/cdi; true") == ""
