"""Debian's real driver and DKMS on a real kernel. The guest has no GPU, so the module refuses to load.

An install takes most of half an hour under emulation, so each class has a guest of its own and runs as one part.
"""

import pytest

from tests.support import light
from tests.support.faulty import FaultyServer
from tests.support.guest import GATEWAY, Guest

BOOT = "cat /proc/sys/kernel/random/boot_id"


@pytest.fixture(scope="class")
def guest(new_host):
    guest = Guest("guest")
    try:
        with FaultyServer(light.build()) as server:
            guest.build(new_host("compiler")).boot()
            own = {"cudafit_source": "wheels", "cudafit_driver_source": "distro", "cudafit_reboot": True}
            guest.request = {**light.variables(f"http://{GATEWAY}:{server.server_port}"), **own}
            yield guest
    finally:
        guest.destroy()


def install_the_driver_alone(guest):
    """The quickest way to a built module: no framework, and no reboot."""
    guest.request.update(cudafit_frameworks="none", cudafit_reboot=False)
    assert guest.play(guest.request).report["status"] == "reboot-needed"


def loading(guest):
    """What the kernel says to the module."""
    return guest.attempt("modprobe nvidia-current 2>&1").stdout


class TestInstall:
    def test_the_playbook_installs_reboots_comes_back_and_tells_the_truth(self, guest):
        before = guest.run(BOOT)
        assert "nouveau" in guest.run("lsmod")
        run = guest.play(guest.request)
        assert guest.run(BOOT) != before
        assert "nouveau" not in guest.run("lsmod")
        assert (run.report["status"], run.causes) == ("broken", ["driver-missing"])
        assert "is installed, and its module is not loaded" in run.report["findings"][0]["evidence"]
        assert run.report["driver"]["version"] == guest.run("modinfo -F version nvidia-current")
        assert "No such device" in loading(guest)
        assert "NVRM: No NVIDIA GPU found" in guest.run("dmesg")

    def test_secure_boot_is_detected_and_its_steps_name_the_key_that_signed_the_module(self, guest):
        assert guest.boot(secure=True).run("mokutil --sb-state") == "SecureBoot enabled"
        assert "Key was rejected by service" in loading(guest)
        run = guest.play(guest.request)
        assert (run.report["status"], run.causes) == ("broken", ["secure-boot-blocked"])
        assert guest.play(playbook="playbooks/doctor.yml").causes[0] == "secure-boot-blocked"
        guest.run(run.report["findings"][0]["fix"]["command"], user="admin", stdin=b"sesame\nsesame\n")
        assert guest.run("modinfo -F sig_key nvidia-current").lower()[:40] in guest.run("mokutil --list-new")


class TestUpgrade:
    def test_a_kernel_upgrade_keeps_the_module(self, guest):
        install_the_driver_alone(guest)
        old = guest.run("uname -r")
        guest.install("linux-image-amd64", "linux-headers-amd64", "--only-upgrade")
        new = guest.boot().run("uname -r")
        assert new != old
        assert guest.run("modinfo -F vermagic nvidia-current").startswith(new)
        assert "No such device" in loading(guest)
        run = guest.play(guest.request)
        assert (run.causes, run.report["steps"]) == (["driver-missing"], [])


class TestUninstall:
    def test_uninstall_takes_the_module_and_lets_nouveau_back(self, guest):
        install_the_driver_alone(guest)
        assert "nouveau" not in guest.boot().run("lsmod")
        assert guest.uninstall().report["status"] == "absent"
        assert guest.run("find /lib/modules -name 'nvidia-current*'") == ""
        assert "nouveau" in guest.boot().run("lsmod")
