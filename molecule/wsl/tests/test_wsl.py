def test_the_toolkit_came_and_no_part_of_a_driver(machine):
    packages = machine.packages()
    assert packages["libcudnn8"] == "8.9.7.29-1+cuda12.2"
    assert {"cuda-keyring", "cuda-toolkit-12-3"} <= set(packages)
    assert [name for name in packages if any(word in name for word in ("nvidia", "driver", "dkms", "libcuda1"))] == []
    assert machine.report()["driver"]["action"] == "skip"
    assert not machine.exists("/etc/modprobe.d/cudafit-nouveau.conf")


def test_the_windows_driver_is_on_the_library_path(machine):
    told = machine.run("echo $LD_LIBRARY_PATH", user="alice", login=True)
    assert told == "/opt/cudafit/stacks/tensorflow-2.16.1/login:/usr/lib/wsl/lib"


def test_the_user_can_pip_install(machine):
    environment = "/opt/cudafit/envs/tensorflow-2.16.1"
    machine.run(f"{environment}/bin/pip install -q --cert /etc/ssl/certs/ca-certificates.crt tomli", user="admin")
    assert machine.run(f"find {environment} ! -user admin") == ""
