"""Three nodes under Debian's real Slurm, in order: rolling upgrades, the health check, and ansible-pull.

The driver's packages are the stand-in's, and the proof runs real TensorFlow on the CPU.
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support import disguises, slurm, snapshot
from tests.support.hosts import CHECKOUT, ansible_environment
from tests.support.slurm import drivers, states, wait_for

REQUEST = {"cudafit_frameworks": "tensorflow==2.3.4", "cudafit_driver": 570, "cudafit_batch_size": 1}
# From the login files, so that the proof fails for as long as a driver of this branch is installed.
SPOILER = "if dpkg -l 'libnvidia-compute*' | grep -q '^ii.* {}\\.'; then export PYTHONPATH=/opt/spoiled; fi\n"


@pytest.fixture(scope="module")
def nodes(new_host, mirror):
    template = slurm.template(new_host, "unattended-upgrades")
    template.write("/opt/spoiled/tensorflow.py", "raise ImportError('spoiled')\n")
    before = snapshot.take(template)
    assert template.play({**REQUEST, **mirror.variables()}).report["status"] == "no-gpu"
    nodes = slurm.started(new_host, template)
    nodes[0].before = before
    return nodes


@pytest.fixture
def upgrade(nodes, mirror):
    def run(*arguments, **more):
        variables = {**REQUEST, **mirror.variables(), **{"cudafit_" + name: value for name, value in more.items()}}
        done = nodes[0].play(variables, *arguments, playbook="playbooks/upgrade.yml", beside=nodes[1:])
        done.statuses = [done.reports[node.name]["status"] for node in nodes]
        return done

    return run


def test_check_mode_drains_nothing(nodes, upgrade):
    run = upgrade("--check", driver=580)
    assert (run.returncode, run.statuses, states(nodes)) == (0, ["planned"] * 3, ["idle"] * 3)
    assert "farm[1-3]  planned" in run.stdout


def test_a_job_finishes_first_and_the_admins_drain_stays(nodes, mirror):
    nodes[0].run("scontrol update NodeName=n3 State=DRAIN Reason='bad fan'")
    job = "until [ -e ~/go ]; do sleep 1; done; dpkg -l libnvidia-compute-570 | tail -1"
    nodes[1].run(f"sbatch -w n2 -o /home/alice/job.out --wrap '{job}'", user="alice")
    wait_for(lambda: states(nodes)[1] == "allocated")
    variables = {**REQUEST, **mirror.variables(), "cudafit_driver": 580}
    command = nodes[0].playbook_command("playbooks/upgrade.yml", variables, beside=nodes[1:])
    with subprocess.Popen(command, cwd=CHECKOUT, env=ansible_environment(), stdin=subprocess.DEVNULL) as run:
        try:
            wait_for(lambda: states(nodes)[1] == "cudafit: upgrade")
            time.sleep(15)  # in which a run that did not wait would have changed it
            assert (drivers(nodes), states(nodes)[0]) == (["580.95.05", "570.195.03", "570.195.03"], "idle")
        finally:
            nodes[1].run("touch go", user="alice")
    assert (run.returncode, drivers(nodes)) == (0, ["580.95.05"] * 3)
    assert nodes[1].run("cat /home/alice/job.out").startswith("ii")
    assert states(nodes) == ["idle", "idle", "bad fan"]
    nodes[0].run("scontrol update NodeName=n3 State=RESUME")


def test_a_node_that_slurm_saw_reboot_in_its_turn_is_resumed(nodes, upgrade):
    nodes[0].run("scontrol update NodeName=n2 State=DRAIN Reason='cudafit: upgrade'; sleep 2")
    nodes[1].run("systemctl stop slurmd; sleep 2; timeout 4 slurmd -D -b; systemctl start slurmd")
    assert "DOWN" in nodes[0].run("scontrol show node n2")
    assert upgrade(driver=580).returncode == 0
    wait_for(lambda: states(nodes) == ["idle"] * 3)


def test_a_second_upgrade_changes_nothing(upgrade):
    run = upgrade(driver=580)
    assert (run.changed, run.statuses) == (False, ["no-gpu"] * 3)


def test_a_canary_that_fails_goes_back_and_stops_the_rollout(nodes, upgrade):
    nodes[0].write("/etc/profile.d/spoiler.sh", SPOILER.format(595))
    run = upgrade(driver=595, failure_budget="100%")
    nodes[0].run("rm /etc/profile.d/spoiler.sh")
    assert (run.returncode, run.statuses) == (2, ["rolled-back", "deferred", "deferred"])
    assert (run.causes, run.reports["farm3"]["findings"][0]["cause"]) == (
        ["framework-import-failed"],
        "rollout-stopped",
    )
    assert (drivers(nodes), states(nodes)) == (["580.95.05"] * 3, ["idle"] * 3)
    assert "NVIDIA" not in nodes[0].run("apt-get --simulate dist-upgrade")


def test_a_node_that_cannot_go_back_stays_drained_and_spends_the_budget(nodes, upgrade):
    nodes[1].write("/etc/profile.d/spoiler.sh", SPOILER.format("5.."))
    run = upgrade(driver=595)
    assert (run.returncode, run.statuses) == (2, ["no-gpu", "broken", "deferred"])
    assert states(nodes) == ["idle", "cudafit: framework-import-failed", "idle"]
    assert drivers(nodes) == ["595.71.05", "580.95.05", "580.95.05"]
    nodes[1].run("rm /etc/profile.d/spoiler.sh")


def test_a_job_that_outlasts_the_wait_defers_its_node_alone(nodes, upgrade):
    number = nodes[2].run("sbatch --parsable -w n3 -o /dev/null --wrap 'sleep 900'", user="alice")
    wait_for(lambda: states(nodes)[2] == "allocated")
    run = upgrade(driver=595, drain_timeout=3)
    assert (run.returncode, run.statuses) == (0, ["no-gpu", "no-gpu", "deferred"])
    assert (states(nodes), drivers(nodes)[2]) == (["idle", "idle", "allocated"], "580.95.05")
    nodes[0].run(f"scancel {number}")


def test_with_no_scheduler_a_gpu_in_use_defers_and_commands_can_stand_in(nodes, upgrade):
    node = nodes[2]
    node.run("touch /dev/nvidia0 && systemd-run --unit job -p StandardInput=file:/dev/nvidia0 sleep 3000")
    run = upgrade(driver=595, scheduler="none")
    assert (run.statuses[2], run.reports["farm3"]["findings"][0]["cause"], run.changed) == (
        "deferred",
        "gpu-busy",
        False,
    )
    commands = {
        "drain_command": 'echo "drain $CUDAFIT_NODE $CUDAFIT_REASON" >> /run/said; systemctl stop --no-block job',
        "idle_command": "! systemctl -q is-active job",
        "resume_command": "echo resume >> /run/said; rm /dev/nvidia0",
    }
    assert upgrade(driver=595, **commands).statuses == ["no-gpu"] * 3
    assert node.run("cat /run/said").splitlines() == ["drain farm3 cudafit: upgrade", "resume"]


def test_unattended_upgrades_leave_the_driver_alone(nodes):
    """Without cudafit's pins, as for a driver that follows the distribution's updates."""
    node = nodes[2]
    node.write("/etc/apt/apt.conf.d/60-all", 'Unattended-Upgrade::Origins-Pattern { "label=NVIDIA CUDA"; };\n')
    ask = "unattended-upgrade --dry-run --verbose 2>&1 | grep 'will be upgraded'; true"
    node.run("mv /etc/apt/preferences.d/00-cudafit /etc/apt/preferences.d/nvidia-driver-pin /run/")
    guarded = node.run(ask)
    node.run("mv /etc/apt/apt.conf.d/52cudafit* /run/")
    assert ("nvidia" in guarded, "libnvidia-compute" in node.run(ask)) == (False, True)


class TestHealth:
    @pytest.fixture(scope="class")
    @classmethod
    def node(cls, nodes, mirror):
        node = nodes[1]
        disguises.bare_metal(node, disguises.T4, disguises.T4, switches=2)
        disguises.loaded_driver(node, "595.71.05")
        node.run("echo updates/dkms/nvidia.ko: > /lib/modules/$(uname -r)/modules.dep")
        node.write("/usr/local/bin/nvidia-smi", '#!/bin/sh\ncase "$1" in *gpu=*) ls /run/pci ;; esac\n', "755")
        more = {"cudafit_driver": 595, "cudafit_health": True, "cudafit_gpu_count": 2, "cudafit_verify": "never"}
        node.request = {**REQUEST, **mirror.variables(), **more}
        assert node.play(node.request).returncode == 0
        return node

    def metrics(self, node):
        file = "/var/lib/prometheus/node-exporter/cudafit.prom"
        node.run(f"systemctl start cudafit-health && promtool check metrics < {file}")
        return node.run(f"grep -v '^#' {file}").splitlines()

    def test_fabric_manager_comes_at_the_drivers_version(self, node):
        assert node.packages()["nvidia-fabricmanager"] == "595.71.05-0ubuntu1"
        assert node.run("systemctl is-active nvidia-fabricmanager cudafit-health.timer").split() == ["active"] * 2
        assert not node.play(node.request).changed

    def test_a_busy_node_is_healthy(self, nodes, node):
        node.run("touch /dev/nvidia0 && systemd-run --unit job -p StandardInput=file:/dev/nvidia0 sleep 3000")
        assert {"cudafit_healthy 1", "cudafit_gpus 2"} <= set(self.metrics(node))
        node.run("/usr/local/sbin/cudafit-health-slurm; systemctl stop job")
        assert states(nodes)[1] == "idle"

    def test_a_kernel_without_its_module_is_reported_before_the_reboot(self, node):
        node.run("touch /boot/vmlinuz-99.0.0-1-generic")
        assert {'cudafit_finding{cause="next-kernel-without-module",severity="warning"} 1', "cudafit_healthy 1"} <= set(
            self.metrics(node)
        )
        assert node.play(node.request).causes == ["next-kernel-without-module"]
        node.run("rm /boot/vmlinuz-99*")

    def test_slurm_itself_drains_for_a_missing_gpu_and_resumes_when_it_is_back(self, nodes, node):
        for one in nodes:
            one.run("sed -i s/HealthCheckInterval=0/HealthCheckInterval=5/ /etc/slurm/slurm.conf")
        nodes[0].run("systemctl restart slurmctld")
        node.run("systemctl restart slurmd; mv /run/pci/0000:3c:00.0 /run/lost")
        wait_for(lambda: states(nodes)[1] == "cudafit health: gpu-missing")
        assert node.play(node.request).causes == ["gpu-missing"]
        node.run("mv /run/lost /run/pci/0000:3c:00.0")
        wait_for(lambda: states(nodes)[1] == "idle")
        nodes[0].run("scontrol update NodeName=n2 State=DRAIN Reason=mine")
        node.run("/usr/local/sbin/cudafit-health-slurm")
        assert states(nodes)[1] == "mine"

    def test_fabric_manager_follows_a_change_of_branch(self, node):
        node.run("systemctl stop slurmd; umount /proc/driver")
        assert node.play({**node.request, "cudafit_driver": "580.95.05"}).returncode == 0
        installed = {name: at for name, at in node.packages().items() if "fabric" in name and at[0].isdigit()}
        assert installed == {"nvidia-fabricmanager": "580.95.05-0ubuntu1"}

    def test_uninstall_leaves_nothing(self, nodes, node):
        disguises.take_off(node)
        node.run(
            "rm /usr/local/bin/nvidia-smi /lib/modules/*/modules.dep; "
            "sed -i s/Interval=5/Interval=0/ /etc/slurm/slurm.conf"
        )
        assert node.uninstall().report["status"] == "absent"
        own = ("/etc/hostname", "/etc/hosts", "/etc/ssh/sshd_config.d/test.conf")
        assert set(snapshot.differences(node, nodes[0].before)) <= set(own)
        assert node.run("systemctl list-units --all --no-legend 'cudafit*'; find /var/lib -name '*.prom'") == ""


def test_ansible_pull_and_the_merged_report(nodes, mirror, tmp_path):
    node = nodes[0]
    node.install("git")
    node.add_checkout("/srv/site")
    variables = {**REQUEST, **mirror.variables(), "cudafit_driver": 595}
    node.write(
        "/srv/site/inventories/pull/hosts.yml",
        json.dumps({"all": {"hosts": {"farm1": None, "farm2": None}, "vars": variables}}),
    )
    node.run(
        "cd /srv/site && git init -q && git add . && git -c user.name=test -c user.email=test@test commit -qm site"
    )
    node.run("/srv/site/scripts/provision --version")
    pull = "ansible-pull -U /srv/site -d /var/lib/cudafit-pull -i inventories/pull site.yml"
    pull += " -e cudafit_report_dir=/var/lib/cudafit-reports"
    assert " changed=0 " in node.run(f"cd /; PATH=/srv/site/.venv/bin:$PATH LC_ALL=C.UTF-8 {pull} 2>&1")

    (tmp_path / "farm1.json").write_text(node.run("cat /var/lib/cudafit-reports/report.json"))
    merge = [
        Path(sys.executable).with_name("cudafit"),
        "report",
        tmp_path / "farm1.json",
        nodes[1].directory / "report.json",
    ]
    merged = json.loads(
        subprocess.run([*merge, "--into", tmp_path / "all", "--json"], capture_output=True, check=True).stdout
    )
    assert {name: entry["status"] for name, entry in merged["hosts"].items()} == {"farm1": "no-gpu", "farm2": "absent"}
    assert "<h1>2 hosts</h1>" in (tmp_path / "all/report.html").read_text()
