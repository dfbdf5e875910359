"""A passing fault is retried within a limit. A lasting one gives a message that names it."""

import io
import subprocess
import threading
import zipfile

import pytest

from tests.support import disguises, light, snapshot
from tests.support.hosts import CHECKOUT, ansible_environment

from .points import wait_for

HOLD = "import fcntl, time; f = open('/var/lib/dpkg/lock-frontend', 'w'); fcntl.lockf(f, fcntl.LOCK_EX); time.sleep({})"


def flipped(body):
    return body[:-40] + bytes([body[-40] ^ 1]) + body[-39:]


def repacked(body):
    """A sound wheel, and not the one that the index lists."""
    file = io.BytesIO(body)
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("stranger.pth", "")
    return file.getvalue()


def test_a_host_that_is_lost_in_its_proof_keeps_no_earlier_verdict(host, play):
    assert play().status == "no-gpu"
    host.write("/etc/profile.d/lose.sh", "sudo systemctl --force --force poweroff\n")
    run = play(verify="always")
    assert (run.status, run.report["steps"]) == ("unreachable", [])


@pytest.mark.parametrize("kind", [503, "truncate", "stall", flipped], ids=["503", "truncate", "stall", "mid-sync"])
def test_a_mirror_whose_fault_passes(server, play, kind):
    files = [r"keyring.*\.deb", "/Packages$", r"uv-.*\.whl", r"cudnn.*\.whl"]
    if kind != "stall":  # the host's own apt waits for a minute
        files.append(r"libcublas.*\.deb")
    if kind != flipped:
        files += ["/simple/tensorflow/", r"tensorflow-.*\.whl"]
    for pattern in files:
        server.fault(pattern, kind, times=1)
    run = play(network_timeout=2, frameworks="tensorflow==2.18.0", driver="skip")
    more = play(network_timeout=2, frameworks="tensorflow==2.18.1", source="wheels")
    assert (run.status, run.causes) == ("no-gpu", [])
    # The first stack's cuDNN is in the loader's cache, so the second's has to be on LD_LIBRARY_PATH.
    assert (more.status, more.causes) == ("no-gpu", ["profile-shadows"])
    assert server.met == len(files)


@pytest.mark.parametrize(
    ("pattern", "kind", "status", "cause", "words"),
    [
        ("/InRelease|/Release", 503, "refused", "source-unreachable", "503"),
        ("/simple/tensorflow/", "stall", "refused", "source-unreachable", "timed out"),
        (r"keyring.*\.deb", "truncate", "refused", "source-unreachable", "the transfer ended"),
        ("/Packages$", flipped, "refused", "checksum-mismatch", "Hash Sum mismatch"),
        ("/InRelease", lambda body: body.replace(b"NVIDIA", b"NVIDIB"), "refused", "apt-key-invalid", "BADSIG"),
        (r"libcublas.*\.deb", 404, "broken", "source-unreachable", "libcublas"),
        (r"libcublas.*\.deb", flipped, "broken", "checksum-mismatch", "libcublas"),
        (r"uv-.*\.whl", repacked, "broken", "checksum-mismatch", "not the expected"),
        (r"tensorflow-.*\.whl", repacked, "broken", "checksum-mismatch", "tensorflow"),
        (r"tensorflow-.*\.whl", 503, "broken", "source-unreachable", "tensorflow"),
    ],
)
def test_a_mirror_whose_fault_lasts(host, server, play, pattern, kind, status, cause, words):
    server.fault(pattern, kind)
    run = play(source="nvidia", network_timeout=2)
    assert (run.status, run.causes, words in run.told) == (status, [cause], True)
    assert server.met < 40
    assert host.run("find /opt -name stranger.pth -path '*/envs/*'") == ""
    if status == "refused":
        assert not host.exists("/var/lib/cudafit")
    else:
        server.mend()
        assert play(source="nvidia").status == "no-gpu"


def test_a_driver_that_does_not_install_leaves_the_gpu_to_nouveau(host, server, play):
    server.fault(r"nvidia-dkms.*\.deb", 404)
    run = play(source="nvidia", driver=570)
    assert (run.status, run.causes, "nvidia-dkms" in run.told) == ("broken", ["source-unreachable"], True)
    assert host.run("find /etc/modprobe.d -name 'cudafit*'") == ""
    server.mend()
    assert play(source="nvidia", driver=570).status == "no-gpu"
    # These packages rebuild no initramfs, so cudafit has done it.
    assert host.run("cat /etc/initramfs") == "/etc/modprobe.d/cudafit-nouveau.conf"


def test_another_broken_apt_source_is_named(host, server, play):
    host.write("/etc/apt/sources.list.d/old.list", f"deb {server.url}/closed stable main\n")
    run = play(source="nvidia")
    assert (run.status, run.causes, "/closed stable" in run.told) == ("refused", ["source-unreachable"], True)
    run = play()
    assert (run.status, run.report["stacks"][0]["sources"]["cudnn"], "/closed stable" in run.told) == (
        "no-gpu",
        "wheels",
        True,
    )


def test_apts_lock_is_waited_for_and_its_holder_is_named(host, play):
    host.run("cp /usr/bin/python3 /run/unattended-upgrade; touch /var/lib/dpkg/updates/0000")
    host.run(f'systemd-run --unit holder /run/unattended-upgrade -c "{HOLD.format(600)}"; sleep 1')
    run = play(lock_timeout=2)
    assert (run.status, run.causes, "unattended-upgr" in run.told) == ("refused", ["packages-locked"], True)
    host.run("systemd-run sh -c 'sleep 6; rm /var/lib/dpkg/updates/*; systemctl stop holder'")
    assert play().status == "no-gpu"


def test_a_second_run_is_refused_and_the_first_is_unharmed(host, server, play):
    host.run("touch /run/gate-libcufft-12-5-postinst")
    command = host.playbook_command("site.yml", light.variables(server.url))
    with subprocess.Popen(command, cwd=CHECKOUT, env=ansible_environment(), stdin=subprocess.DEVNULL) as first:
        try:
            wait_for(lambda: host.exists("/run/reached"), first)
            assert [play(playbook=name).causes for name in ("site.yml", "playbooks/uninstall.yml")] == [
                ["host-busy"]
            ] * 2
        finally:
            host.run("rm /run/gate-*")
    assert (first.returncode, host.report()["status"]) == (0, "no-gpu")


def test_a_disk_that_fills_during_the_run(host, server, play):
    host.run("mkdir /srv/disk && mount -t tmpfs -o size=5G,mode=755 tmpfs /srv/disk")
    server.fault(r"tensorflow-.*\.whl", "stall", times=1)

    def fill():
        server.reached.wait(300)
        host.run("mount -o remount,size=$(du -sk /srv/disk | cut -f1)k /srv/disk")
        server.mend()

    filler = threading.Thread(target=fill)
    filler.start()
    run = play(prefix="/srv/disk/cudafit")
    filler.join()
    assert (run.status, run.causes, "No space left" in run.told) == ("broken", ["disk-full"], True)
    host.run("mount -o remount,size=5G /srv/disk")
    assert play(prefix="/srv/disk/cudafit").status == "no-gpu"


@pytest.mark.parametrize("place", ["/tmp", "/var/lib/cudafit"])
def test_a_disk_that_is_full_from_the_start(host, play, place):
    host.run(f"mkdir -p {place} && mount -t tmpfs -o size=4k,mode=$(stat -c %a {place}) tmpfs {place}")
    host.run(f"head -c 4096 /dev/zero > {place}/full")
    run = play()
    assert (run.returncode, run.causes, host.exists("/opt/cudafit")) == (2, ["disk-full"], False)


def test_noexec_on_tmp_with_umask_077_and_a_german_locale(host, server, play):
    host.run("echo de_DE.UTF-8 UTF-8 > /etc/locale.gen && locale-gen && update-locale {LANG,LC_ALL}=de_DE.UTF-8")
    host.write("/etc/sudoers.d/strict", "Defaults umask=077, umask_override\n", "440")
    host.run("mount -t tmpfs -o noexec tmpfs /tmp")
    assert host.run("sudo sh -c 'umask; apt-get check'", user="admin").split()[:2] == ["0077", "Paketlisten"]
    before = snapshot.take(host)
    run = play(prefix="/tmp/cudafit")
    assert (run.status, run.causes) == ("refused", ["bad-request"])
    server.fault(r"libnvidia-compute.*\.deb", 404, times=1)
    request = {"health": True, "user": "alice", "prefix": "/opt/größe"}
    assert play(driver=570, **request).status == play(driver=595, **request).status == "no-gpu"
    assert host.run("find /opt /etc/profile.d /etc/apt /etc/modprobe.d /usr/local ! -perm -o=r") == ""
    assert host.uninstall().report["status"] == "absent"
    assert snapshot.differences(host, before) == []


def test_a_prefix_that_is_mounted_noexec(host, play):
    host.run("mount -t tmpfs -o noexec,mode=755 tmpfs /srv")
    run = play(prefix="/srv/cudafit")
    assert (run.status, "mounted noexec" in run.told) == ("refused", True)


def test_a_home_that_root_cannot_read(host, play):
    """FUSE shuts root out, as NFS does."""
    python = light.add_environment(host, "/home/alice/env")
    host.run("mknod -m 666 /dev/fuse c 10 229; cp -a /home/alice /srv/alice && chmod 700 /srv/alice")
    host.run("cd / && bindfs --no-allow-other -o nonempty /srv/alice /home/alice", user="alice")
    assert host.attempt("ls /home/alice").returncode != 0
    listing = "cd /srv/alice && find . -type f ! -name '*.pyc' | sort | xargs md5sum"
    before = host.run(listing)
    request = {"frameworks": {"python": python}, "user": "alice", "adopt": True, "profile": "user"}
    assert play(**request).status == "no-gpu"
    assert host.run("echo $CUDA_HOME", user="alice", login=True) == "/usr/local/cuda-12.5"
    again = play(**request)
    assert (again.changed, again.report["stacks"][0]["proof"]["reused"]) == (False, False)
    assert (host.uninstall().report["status"], host.run(listing)) == ("absent", before)


@pytest.mark.parametrize("wsl", [False, True], ids=["Linux", "WSL"])
def test_an_nvidia_smi_that_hangs(host, play, wsl):
    disguises.wsl(host) if wsl else disguises.bare_metal(host, disguises.T4)
    host.write(f"{disguises.WSL_LIBRARIES if wsl else '/usr/bin'}/nvidia-smi", "#!/bin/sh\nsleep 9999\n", "755")
    run = play(playbook="site.yml" if wsl else "playbooks/doctor.yml")
    assert ("probe-timeout" in run.causes, "nvidia-smi did not answer" in run.told, run.returncode) == (True, True, 2)
    assert host.attempt("pgrep -f 'sleep 999[9]'").returncode == 1
