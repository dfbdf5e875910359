"""Install and uninstall lose nothing of the admin's, and a ledger in doubt leads to no removal."""

import json

import pytest

from tests.support import disguises, light, mirror, snapshot
from tests.support.nvidia_packages import Package

LEDGER = "/var/lib/cudafit/ledger.json"
UNINSTALL = "playbooks/uninstall.yml"


def add_package(host, tmp_path, package):
    host.write("/run/package.deb", mirror.build_deb(package, tmp_path).read_bytes())
    host.run("dpkg -i /run/package.deb")


def test_a_toolkit_by_hand_a_runfile_driver_a_held_package_and_a_snippet_of_that_name(host, play, tmp_path):
    host.write("/usr/local/cuda-12.5/bin/nvcc", "theirs")
    host.write("/etc/profile.d/cudafit.sh", "export THEIRS=1\n", "664")
    host.write("/usr/bin/nvidia-uninstall", "#!/bin/sh\n", "755")
    host.write("/usr/lib/x86_64-linux-gnu/libcuda.so.550.54.14", "")
    host.run("ln -s libcuda.so.550.54.14 /usr/lib/x86_64-linux-gnu/libcuda.so.1; ln -s cuda-12.5 /usr/local/cuda")
    add_package(host, tmp_path, Package("libcudnn9-cuda-12", "9.1.0.70-1"))
    host.run("apt-mark hold libcudnn9-cuda-12; chgrp staff /etc/profile.d/cudafit.sh")
    disguises.bare_metal(host, disguises.T4)
    before = snapshot.take(host)
    assert play(driver=580).causes == ["driver-unmanaged"]
    run = play(verify="never")
    assert (run.report["driver"]["action"], set(run.report["stacks"][0]["sources"].values())) == ("keep", {"wheels"})
    assert (host.run("cat /usr/local/cuda/bin/nvcc"), host.packages()) == ("theirs", before["packages"])
    assert (play(playbook=UNINSTALL).causes, snapshot.differences(host, before, exact=True)) == ([], [])
    assert host.run("apt-mark showhold") == "libcudnn9-cuda-12"


@pytest.mark.sample
def test_edits_of_our_files_and_packages_that_are_now_needed_held_or_wanted(host, play, tmp_path):
    play()
    host.run("echo 'export MINE=1' >> /etc/profile.d/cudafit.sh")
    assert play("--check").causes == play().causes == ["file-edited"]
    assert (host.run("echo $MINE", login=True), play().causes) == ("", [])
    host.run("echo 'export MINE=2' >> /opt/cudafit/stacks/tensorflow-2.18.0/env.sh")
    add_package(host, tmp_path, Package("their-program", "1", ["libcublas-12-5"]))
    host.run("apt-mark hold libcufft-12-5 && apt-mark manual libcurand-12-5")
    run = play(playbook=UNINSTALL)
    assert (run.status, sorted(run.causes)) == ("absent", ["file-edited", "package-kept"])
    kept = {name for name in host.packages() if name.startswith(("libcu", "their")) and "curl" not in name}
    assert kept == {"their-program", "libcublas-12-5", "libcufft-12-5", "libcurand-12-5"}
    assert sorted(host.run("grep -rh MINE /var/lib/cudafit/saved").splitlines()) == ["export MINE=1", "export MINE=2"]
    assert host.run("ls /var/lib/cudafit; apt-get -qq check") == "saved"


def test_a_ledger_that_is_damaged_newer_or_open_to_others_stops_every_run(host, play):
    before = snapshot.take(host)
    play()
    sound, installed = json.loads(host.run(f"cat {LEDGER}")), snapshot.take(host)
    for text, words in (
        (json.dumps({**sound, "format": 2}), "has format 2"),
        (json.dumps({**sound, "trees": [*sound["trees"], "/usr/share/doc"]}), "/usr/share/doc"),
        (json.dumps(sound)[:-200], "damaged"),
    ):
        host.write(LEDGER, text)
        for run in (play(playbook=UNINSTALL), play(prune=True, frameworks="tensorflow==2.18.1")):
            assert (run.status, run.causes, words in run.told) == ("refused", ["ledger-unreadable"], True)
    host.run(run.report["findings"][0]["fix"]["command"] + f" && chown alice {LEDGER}")
    assert "belongs to alice" in play(playbook=UNINSTALL).told
    assert snapshot.differences(host, installed, exact=True) == []
    host.run(f"chown root {LEDGER}")
    assert (play(playbook=UNINSTALL).status, snapshot.differences(host, before)) == ("absent", [])


def test_an_install_of_someone_elses_that_was_cut_is_not_ours_to_finish(host, play):
    host.run("touch /var/lib/dpkg/updates/0000")
    run = play()
    assert (run.status, run.causes) == ("refused", ["dpkg-interrupted"])


def test_a_host_of_nvidias_role_is_adopted_without_a_reinstall(host, server, play):
    """As nvidia.nvidia_driver and DeepOps leave it: their repository, driver, toolkit and settings."""
    host.write("/run/keyring.deb", (light.ROOT / mirror.REPOSITORY / mirror.KEYRING).read_bytes())
    host.run(f"dpkg -i /run/keyring.deb; sed -i 's|https://[^ ]*/repos|{server.url}/repos|' /etc/apt/sources.list.d/*")
    host.install("cuda-drivers-570", "nvidia-persistenced=570.195.03-0ubuntu1", "cuda-toolkit-12-5")
    host.write("/etc/modprobe.d/nvidia.conf", "options nvidia NVreg_Theirs=1\n")
    host.write("/usr/bin/nvidia-smi", '#!/bin/sh\necho "$@" >> /run/asked\n', "755")
    disguises.bare_metal(host, disguises.T4)
    disguises.loaded_driver(host, "570.195.03")
    before = snapshot.take(host)
    request = {"driver": 570, "verify": "never", "module_parameters": {"NVreg_Ours": 0}, "persistence": True}
    run = play(**request)
    now = host.packages()
    assert (run.report["driver"]["action"], set(now) - set(before["packages"])) == ("keep", {"libcudnn9-cuda-12"})
    assert {name: now[name] for name in before["packages"]} == before["packages"]
    assert host.run("modprobe --showconfig | grep -o 'NVreg.*'").split() == ["NVreg_Ours=0", "NVreg_Theirs=1"]
    assert (host.run("cat /run/asked"), play(**request).changed) == ("-pm 1", False)
    assert (play(playbook=UNINSTALL).status, snapshot.differences(host, before)) == ("absent", [])
