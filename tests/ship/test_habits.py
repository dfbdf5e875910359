"""What people expect of any playbook: other versions of Ansible, tags, --limit, --check, --diff and a password."""

import pytest

from tests.support import ansibles, light, snapshot
from tests.support.hosts import Host


@pytest.mark.parametrize("core", ["2.16", "2.19", "2.22"])
def test_every_playbook_on_each_ansible_with_no_warning(host, play, core):
    host.ansible = ansibles.programs(core) / "ansible-playbook"
    before = snapshot.take(host)
    runs = [play(driver=570, health=True), play(playbook="playbooks/upgrade.yml", driver=595)]
    host.run("rm /opt/cudafit/stacks/*/lib64/libcudnn.so.9; echo junk > /usr/lib/x86_64-linux-gnu/libcublas.so.12")
    runs += [play(playbook=f"playbooks/{name}.yml") for name in ("doctor", "repair", "uninstall")]
    assert [run.status for run in runs] == ["no-gpu", "no-gpu", "no-gpu", "no-gpu", "absent"]
    assert [line for run in runs for line in run.stdout.splitlines() if "WARNING" in line] == []
    assert snapshot.differences(host, before) == ["/usr/lib/x86_64-linux-gnu/libcublas.so.12"]


def test_tags(host, play):
    def components(run):
        return {step["component"] for step in run.report["steps"]} - {"repository", "health"}

    assert "not installed" in play("--tags", "verify").told
    run = play("--tags", "driver", driver=570)
    assert (run.status, components(run), host.exists("/opt/cudafit")) == ("unproven", {"driver"}, False)
    run = play("--skip-tags", "driver,verify", driver=595)
    assert (run.status, components(run)) == ("unproven", {"toolkit", "cudnn", "framework", "profile"})
    run = play("--tags", "verify", driver=595)
    assert (run.status, run.changed, "nvidia-dkms-570-open" in host.packages()) == ("no-gpu", False, True)


def test_check_diff_limit_and_a_password(host, server, play, tmp_path):
    host.run("echo admin:sesame | chpasswd; echo 'admin ALL=(ALL) ALL' > /etc/sudoers.d/admin")
    (tmp_path / "password").write_text("sesame")
    password, before = f"--become-password-file={tmp_path}/password", snapshot.take(host)
    assert play().causes == ["no-sudo"]
    line = "+CUDA_HOME=/usr/local/cuda-12.5"
    run = play(password, "--check", "--diff")
    assert (run.status, run.changed, line in run.stdout) == ("planned", True, True)
    assert snapshot.differences(host, before, exact=True) == []
    other = Host("left-out")
    other.connection = lambda user: {"ansible_host": "127.0.0.1", "ansible_port": 1}
    run = host.play(light.variables(server.url), password, "--diff", "--limit", host.name, beside=[other])
    assert (run.returncode, list(run.reports), line in run.stdout, "sesame" in run.stdout) == (
        0,
        [host.name],
        True,
        False,
    )
