from tests.support import disguises


def test_dkms_built_driver_535_for_the_installed_kernel(machine):
    kernel = machine.run("ls /boot/vmlinuz-*").removeprefix("/boot/vmlinuz-")
    assert f"{kernel}, x86_64: installed" in machine.run("dkms status")
    assert machine.run(f"modinfo -k {kernel} -F version nvidia-current").startswith("535.")
    assert machine.report()["driver"]["version"].startswith("535.")
    assert "etc/modprobe.d/cudafit-nouveau.conf" in machine.run(f"lsinitramfs /boot/initrd.img-{kernel}")
    assert machine.run("systemctl is-enabled nvidia-persistenced") == "enabled"


def test_the_packages_put_the_blacklist_into_the_initramfs_so_cudafit_did_not_rebuild_it(machine):
    commands = machine.run("journalctl --identifier ansible-ansible.legacy.command")
    assert ("ldconfig" in commands, "update-initramfs" in commands) == (True, False)


def test_the_toolkit_is_debians_and_cudnn_is_from_its_wheel(machine):
    (stack,) = machine.report()["stacks"]
    assert stack["libraries"]["cudart"]["path"] == "/usr/lib/x86_64-linux-gnu/libcudart.so.11.8.89"
    assert stack["libraries"]["cublas"] == {
        "version": "11.11.3",
        "path": "/usr/lib/x86_64-linux-gnu/libcublas.so.11.11.3.6",
    }
    assert stack["libraries"]["cudnn"]["version"] == "8.7.0"
    assert stack["libraries"]["cudnn"]["path"].startswith("/opt/cudafit/wheels/nvidia-cudnn-cu11-")
    assert "release 11.8" in machine.run("$CUDA_HOME/bin/nvcc --version", user="alice", login=True)


def test_repair_builds_the_module_for_a_kernel_that_lacks_it(machine):
    kernel = machine.run("ls /boot/vmlinuz-*").removeprefix("/boot/vmlinuz-")
    machine.run(f"dkms unbuild $(dkms status | cut -d, -f1) -k {kernel} && depmod {kernel}")
    machine.run(f"apt-get -qq -y purge linux-headers-{kernel}")
    disguises.bare_metal(machine, disguises.A100)
    disguises.running_kernel(machine, kernel)
    try:
        assert machine.play(playbook="playbooks/doctor.yml").causes == ["module-build-failed"]
        # What is left is that a container cannot load the module.
        assert machine.play(playbook="playbooks/repair.yml").causes == ["driver-missing"]
    finally:
        disguises.take_off(machine)
    assert f"{kernel}, x86_64: installed" in machine.run("dkms status")
