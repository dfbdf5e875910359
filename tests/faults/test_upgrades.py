"""The turns of a rolling upgrade that need a host of their own: a reboot, and the way back from a stack."""

from tests.support import disguises

UPGRADE = {
    "playbook": "playbooks/upgrade.yml",
    "drain_command": "echo drained >> /var/tmp/said",
    "resume_command": "echo resumed $(cat /proc/sys/kernel/random/boot_id) >> /var/tmp/said",
}
BOOT = "cat /proc/sys/kernel/random/boot_id"


def test_a_node_is_resumed_only_after_its_reboot_and_its_proof(host, play):
    play(driver=570)
    disguises.bare_metal(host, disguises.T4)
    disguises.loaded_driver(host, "570.195.03")
    host.run("echo updates/dkms/nvidia.ko: > /lib/modules/$(uname -r)/modules.dep")
    before = host.run(BOOT)
    assert (play(driver=580, **UPGRADE).status, host.exists("/var/tmp/said")) == ("deferred", False)
    assert play(driver=580, reboot=True, **UPGRADE).status == "no-gpu"  # the reboot ended the disguise
    assert (
        host.run("cat /var/tmp/said").split()
        == ["drained", "resumed", host.run(BOOT)]
        != ["drained", "resumed", before]
    )


def test_a_node_that_was_left_half_changed_is_not_resumed_unproven(host, server, play):
    play(driver=570)
    server.fault(r"tensorflow-.*\.whl", 404)
    assert play(frameworks="tensorflow==2.18.1").status == "broken"
    host.write("/var/lib/cudafit/drained", "cudafit: upgrade")  # as after a killed upgrade.yml
    run = play(frameworks="tensorflow==2.18.1", idle_command="false", drain_timeout=1, **UPGRADE)
    assert (run.status, "resumed" in host.run("cat /var/tmp/said")) == ("deferred", False)


def test_a_canary_that_stays_drained_fails_the_run(host, play):
    play(source="wheels")
    run = play(frameworks="tensorflow==2.18.1", source="wheels", verify="never", **UPGRADE)
    assert (run.returncode, run.status, host.run("cat /var/tmp/said")[-7:]) == (2, "unproven", "drained")


def test_a_stack_that_fails_its_proof_is_taken_back(host, play):
    play()
    spoiler = "import sys\nif '2.18.1' in sys.prefix: sys.modules['tensorflow'] = None\n"
    host.write("/opt/spoiled/sitecustomize.py", spoiler)
    host.write("/etc/profile.d/spoiler.sh", "export PYTHONPATH=/opt/spoiled\n")
    profile = host.run("cat /etc/profile.d/cudafit.sh")
    run = play(frameworks="tensorflow==2.18.1", source="wheels", prune=True, **UPGRADE)
    assert (run.status, run.causes) == ("rolled-back", ["framework-import-failed", "profile-shadows"])
    assert host.run("ls /opt/cudafit/envs /opt/cudafit/wheels | grep -v :") == "tensorflow-2.18.0"
    assert (host.run("cat /etc/profile.d/cudafit.sh"), host.run("tail -1 /var/tmp/said")[:7]) == (profile, "resumed")


def test_a_driver_whose_install_fails_is_taken_back(host, server, play):
    play(driver=570)
    host.write("/usr/local/sbin/sleep", "#!/bin/sh\nexit 1\n", "755")
    host.write("/etc/apt/apt.conf.d/path", 'DPkg::Path "/usr/local/sbin:/usr/sbin:/usr/bin:/sbin:/bin";\n')
    host.run("touch /run/gate-nvidia-dkms-open-postinst")  # at which that script now fails
    run = play(driver=595, **UPGRADE)
    assert (run.status, run.report["driver"]["version"]) == ("rolled-back", "570.195.03")
    assert host.run("dpkg --audit; apt-get --simulate dist-upgrade | grep NVIDIA; true") == ""
