"""Rocky 9 and Alma 10, in order, with the real dnf and rpm against signed stand-in repositories."""

import shutil

import pytest

from tests.support import disguises, proxy, rpm_mirror, snapshot, tensorflow
from tests.support.hosts import STATE
from tests.support.mirror import Server, Signer

PYTHON = "/opt/cudafit/envs/tensorflow-2.14.1/bin/python"


@pytest.fixture(scope="module")
def origin():
    fingerprint = rpm_mirror.build()
    server = Server("rpms").start(rpm_mirror.ROOT)
    (rpm_mirror.ROOT / "epel/list").write_text(f"# servers\n{server.root}/epel/\n")
    server.request = {
        "cudafit_frameworks": "tensorflow==2.14.1",
        "cudafit_repo_url": server.url,
        "cudafit_keyring_fingerprint": fingerprint,
    }
    yield server
    server.stop()


def machine(new_host, origin, system):
    host = new_host(system.partition(":")[0])
    disguises.enterprise_linux(host, system, origin.root)
    host.before = snapshot.take(host)
    return host


def upgrades(host, *options):
    said = host.attempt(f"dnf --assumeno upgrade --exclude 'kernel*' {' '.join(options)} 2>&1").stdout
    return {word for word in said.partition("Upgrading:")[2].split() if "nvidia-" in word or "cudnn" in word} - {
        "cudafit-nvidia"
    }


def driver(host):
    return {name for name in host.rpms() if name.startswith(("kmod-nvidia", "nvidia-driver-cuda-5"))}


class TestRocky9:
    @pytest.fixture(scope="class")
    @classmethod
    def host(cls, new_host, origin):
        host = machine(new_host, origin, "rocky:9.4")
        yield host
        host.destroy()

    def test_a_key_that_is_not_nvidias_is_refused(self, host, origin):
        directory = STATE / "forged-rpms"
        shutil.rmtree(directory, ignore_errors=True)
        shutil.copytree(rpm_mirror.ROOT / "repos/rhel10", directory / "repos/rhel9")
        with Signer() as stranger:
            (directory / "repos/rhel9/x86_64/D42D0685.pub").write_bytes(stranger.armoured)
        forged = Server("forged-rpms").start(directory)
        try:
            run = host.play({"cudafit_frameworks": "torch", "cudafit_repo_url": forged.url, "cudafit_containers": True})
        finally:
            forged.stop()
            shutil.rmtree(directory)
        assert (run.report["status"], run.causes) == ("refused", ["apt-key-invalid"])
        assert "610C7B14E068A878070DA4E99CD0A493D42D0685" in run.stdout

    def test_an_ordinary_user_and_check_mode_plan_and_change_nothing(self, host, origin):
        run = host.play(
            {**origin.request, "cudafit_driver": 580, "ansible_become": False}, "--check", "--diff", user="alice"
        )
        steps = {step["component"]: step["packages"] for step in run.report["steps"]}
        assert steps["repository"][:2] == ["epel-release", "python3-dnf-plugin-versionlock"]
        assert "kmod-nvidia-open-dkms=3:580.95.05-1.el9" in steps["driver"]
        assert (steps["toolkit"], steps["cudnn"]) == (["cuda-toolkit-11-8"], ["libcudnn8=8.9.7.29-1.cuda11.8"])
        assert snapshot.differences(host, host.before, exact=True) == []

    def test_the_libraries_alone_leave_the_driver_out_of_reach(self, host, origin):
        run = host.play(origin.request)
        assert (run.returncode, run.report["status"], run.causes) == (0, "no-gpu", [])
        assert run.report["stacks"][0]["libraries"]["cudnn"]["path"] == "/usr/lib64/libcudnn.so.8"
        assert host.run("dnf -q repoquery 'nvidia-driver*' 'kmod-nvidia*'") == ""
        with disguises.stand_in_driver(host):
            assert tensorflow.ask(host, PYTHON, login=False)["gpus"] == 1

    def test_the_driver_comes_from_its_stream_with_epels_dkms(self, host, origin):
        host.run("dnf -q versionlock add system-release")
        run = host.play({**origin.request, "cudafit_driver": 580})
        assert (run.returncode, run.causes) == (0, [])
        assert driver(host) == {"kmod-nvidia-open-dkms-580.95.05-1.el9", "nvidia-driver-cuda-580.95.05-1.el9"}
        assert "580-open [e]" in host.run("dnf -q module list --enabled")
        assert host.run("dnf -q repoquery --installed --qf '%{from_repo}' dkms") == "epel"
        assert [name for name in host.rpms() if name.startswith("kernel-core")] == ["kernel-core-5.14.0-427.el9"]

    def test_a_second_run_changes_nothing(self, host, origin):
        asked = len(origin.requests())
        run = host.play({**origin.request, "cudafit_driver": 580})
        assert (run.changed, run.report["steps"], len(origin.requests())) == (False, [], asked)

    def test_dnf_upgrade_moves_neither_the_driver_nor_cudnn(self, host):
        assert upgrades(host) == set()
        assert upgrades(host, "--disableplugin versionlock") == {"libcudnn8"}

    def test_a_change_of_branch_and_flavour_resolves(self, host, origin):
        disguises.bare_metal(host, disguises.GTX_1080_TI)
        disguises.running_kernel(host, "5.14.0-427.el9.x86_64")
        try:
            run = host.play({**origin.request, "cudafit_driver": 570, "cudafit_verify": "never"})
        finally:
            disguises.take_off(host)
        assert run.returncode == 0
        assert driver(host) == {"kmod-nvidia-latest-dkms-570.195.03-1.el9", "nvidia-driver-cuda-570.195.03-1.el9"}
        assert "570-dkms [e]" in host.run("dnf -q module list --enabled")

    def test_dnf_goes_by_a_proxy_and_a_private_authority_and_logs_no_password(self, host, origin, tmp_path):
        password = "open-sesame-417"
        with (
            proxy.tinyproxy(tmp_path, "127.0.0.1", "alice", password) as port,
            proxy.private_server(tmp_path, rpm_mirror.ROOT) as server,
        ):
            variables = {
                "cudafit_repo_url": f"https://127.0.0.1:{server.server_port}/repos",
                "cudafit_proxy": f"http://alice:{password}@127.0.0.1:{port}",
                "cudafit_ca_file": str(tmp_path / "authority.pem"),
                "cudafit_containers": True,
            }
            run = host.play({**origin.request, **variables}, "-vvvv")
        assert (run.returncode, "nvidia-container-toolkit-1.17.8-1" in host.rpms()) == (0, True)
        assert (tmp_path / "proxy.log").read_text().count("CONNECT 127.0.0.1") > 4
        assert password not in run.stdout + host.run("journalctl --no-pager --all")
        assert host.attempt(f"grep -rls -D skip {password} /etc /var /home /root /run /tmp").stdout == ""

    def test_the_doctor_finds_no_fault(self, host):
        assert host.play(playbook="playbooks/doctor.yml").causes == []

    def test_uninstall_keeps_the_admins_lock_and_its_plugin_alone(self, host):
        run = host.uninstall()
        assert (run.returncode, run.report["status"], run.causes) == (0, "absent", ["package-kept"])
        assert host.run("grep -v '^#' /etc/dnf/plugins/versionlock.list") == "system-release-0:9-1.*"
        host.run(
            "dnf -q versionlock clear; : > /etc/dnf/plugins/versionlock.list; rpm -e python3-dnf-plugin-versionlock"
        )
        assert snapshot.differences(host, host.before) == []


class TestAlma10ThroughAMirror:
    @pytest.fixture(scope="class")
    @classmethod
    def host(cls, new_host, origin):
        host = machine(new_host, origin, "almalinux:10.0")
        directory = host.directory / "mirror"
        directory.mkdir()
        server = Server("alma").start(directory)
        host.request = {
            **origin.request,
            "cudafit_driver": 580,
            "cudafit_mirror_url": server.root,
            "cudafit_mirror_dir": str(directory),
        }
        yield host
        server.stop()

    def test_it_installs_with_no_request_to_an_origin(self, host, origin):
        assert host.play(host.request, playbook="playbooks/mirror.yml").report["status"] == "mirrored"
        asked = len(origin.requests())
        run = host.play(host.request)
        assert (run.returncode, run.report["status"], run.causes) == (0, "no-gpu", [])
        assert run.report["stacks"][0]["sources"] == {"toolkit": "wheels", "cudnn": "wheels"}
        assert len(origin.requests()) == asked
        assert not host.play(host.request).changed

    def test_locks_alone_hold_the_branch(self, host):
        assert not host.exists("/etc/dnf/modules.d/nvidia-driver.module")
        assert driver(host) == {"kmod-nvidia-open-dkms-580.95.05-1.el9", "nvidia-driver-cuda-580.95.05-1.el9"}
        ours = "--disablerepo '*' --enablerepo cudafit-nvidia"
        assert upgrades(host, ours) == set()
        assert "nvidia-driver-cuda" in upgrades(host, ours, "--disableplugin versionlock")

    def test_uninstall_leaves_nothing(self, host):
        run = host.uninstall()
        assert (run.returncode, run.report["status"], run.causes) == (0, "absent", [])
        assert snapshot.differences(host, host.before) == []


def test_the_driver_alone_with_dcgm(new_host, origin):
    host = machine(new_host, origin, "almalinux:9.4")
    request = {**origin.request, "cudafit_frameworks": "none", "cudafit_driver": 570, "cudafit_dcgm": True}
    assert host.play(request).report["status"] == "no-gpu"
    assert {"datacenter-gpu-manager-4-cuda12-4.5.3-1", "datacenter-gpu-manager-exporter-4.8.2-1"} <= set(host.rpms())
    assert host.run("systemctl is-enabled nvidia-dcgm nvidia-dcgm-exporter").split() == ["enabled"] * 2
    assert not host.play(request).changed
    assert host.uninstall().report["status"] == "absent"
    assert snapshot.differences(host, host.before) == []
