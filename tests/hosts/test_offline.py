"""A host whose network ends at this machine, in order: first it has a mirror there, and then a proxy."""

import collections
import os
import subprocess

import pytest

from tests.support import proxy, snapshot, tensorflow
from tests.support.hosts import gateway
from tests.support.mirror import Server

# It needs packages from NVIDIA and from Debian, libraries and a Python from conda-forge, uv, wheels and an sdist.
REQUEST = {"cudafit_frameworks": "tensorflow==2.3.4", "cudafit_driver": 580, "cudafit_packages": "docopt"}
PYTHON = "/opt/cudafit/envs/tensorflow-2.3.4/bin/python"
PASSWORD = "open-sesame-417"


@pytest.fixture(scope="module")
def host(new_host):
    host = new_host("offline", "bookworm", "ubuntu:22.04", isolated=0)
    host.run("dpkg --purge python3-apt")
    host.before = snapshot.take(host)
    return host


@pytest.fixture(scope="module")
def served(host, mirror):
    server = Server("offline")
    server.directory = host.directory / "mirror"
    server.directory.mkdir()
    server.start(server.directory, gateway(0))
    server.request = {
        **REQUEST,
        **mirror.variables(),
        "cudafit_mirror_url": server.root,
        "cudafit_mirror_dir": str(server.directory),
    }
    yield server
    server.stop()


def fill(host, variables, **options):
    return host.play(variables, playbook="playbooks/mirror.yml", **options)


def test_the_host_reaches_no_origin(host, mirror):
    assert host.run("ip route").split()[:3] == ["198.51.100.0/30", "dev", "eth0"]
    assert len(host.run("ip route").splitlines()) == 1
    run = host.play({**REQUEST, **mirror.variables()})
    assert (run.report["status"], run.causes) == ("refused", ["source-unreachable"])


def test_a_mirror_that_is_not_served_is_named(host, served):
    run = fill(host, {**served.request, "cudafit_mirror_dir": str(host.directory / "another")})
    assert (run.causes, "does not serve the directory" in run.stdout) == (["bad-request"], True)


def test_each_file_is_fetched_once_for_two_hosts(host, new_host, served, mirror):
    twin, asked = new_host("offline-twin", "bookworm", "ubuntu:22.04"), len(mirror.requests())
    run = fill(host, served.request, beside=[twin])
    twin.destroy()
    assert (run.returncode, [entry["status"] for entry in run.reports.values()]) == (0, ["mirrored", "mirrored"])
    counts = collections.Counter(mirror.requests()[asked:])
    assert any("nvidia-dkms-580-open" in line for line in counts)
    assert set(counts.values()) == {1}
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=served.directory, check=True)
    assert snapshot.differences(host, host.before, exact=True) == []


def test_a_rerun_goes_on_from_a_cut_file_and_replaces_a_damaged_one(host, served):
    (cut,), (damaged,) = served.directory.glob("simple/tensorflow/*.whl"), served.directory.glob("simple/six/*.whl")
    os.truncate(cut, cut.stat().st_size - 1000)
    cut.rename(f"{cut}.part")
    damaged.write_bytes(b"\0" * damaged.stat().st_size)
    others = {path: path.stat().st_mtime_ns for path in served.directory.glob("conda/*/*.conda")}

    assert fill(host, served.request).changed
    subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=served.directory, check=True)
    assert (cut.exists(), {path: path.stat().st_mtime_ns for path in others}) == (True, others)
    assert not fill(host, served.request).changed


def test_the_host_installs_from_the_mirror_alone(host, served):
    run = host.play(served.request)
    assert (run.returncode, run.report["status"], run.causes) == (0, "no-gpu", [])
    assert run.report["stacks"][0]["libraries"]["cudnn"]["version"] == "7.6.5"
    assert {"nvidia-dkms-580-open", "python3-apt"} <= set(host.packages())
    assert tensorflow.learns(host, PYTHON)
    host.run(f"{PYTHON} -c 'import docopt'")
    asked = len(served.requests())
    assert (host.play(served.request).changed, len(served.requests())) == (False, asked)


def test_uninstall_needs_no_network(host, served):
    served.stop()
    assert host.uninstall().report["status"] == "absent"
    assert snapshot.differences(host, host.before) == []


def test_a_proxy_and_a_private_authority_reach_every_download_and_the_password_no_record(host, served, tmp_path):
    """The mirror's files now pose as the origins, on an address that only the proxy can reach."""
    with (
        proxy.tinyproxy(tmp_path, gateway(0), "alice", PASSWORD) as port,
        proxy.private_server(tmp_path, served.directory) as server,
    ):
        root = f"https://127.0.0.1:{server.server_port}"
        debian = next(served.directory.glob("apt/*/debian")).relative_to(served.directory)
        host.write("/etc/apt/sources.list", f"deb {root}/{debian} bookworm main\n")
        host.write("/etc/apt/apt.conf.d/no-translations", 'Acquire::Languages "none";\n')  # which no mirror has
        variables = {
            **REQUEST,
            "cudafit_keyring_fingerprint": served.request["cudafit_keyring_fingerprint"],
            **{
                f"cudafit_{name}_url": f"{root}/{place}"
                for name, place in {"repo": "nvidia", "index": "simple", "conda": "conda"}.items()
            },
            "cudafit_proxy": f"http://alice:{PASSWORD}@{gateway(0)}:{port}",
        }
        trusting = {**variables, "cudafit_ca_file": str(tmp_path / "authority.pem")}
        runs = [
            host.play(variables, "-vvvv"),
            host.play({**trusting, "cudafit_proxy": variables["cudafit_proxy"].replace("alice:", "bob:")}, "-vvvv"),
            host.play(trusting, "-vvvv", "--diff"),
        ]
    assert [run.report["status"] for run in runs] == ["refused", "refused", "no-gpu"]
    assert "cudafit_ca_file" in runs[0].report["findings"][0]["fix"]["text"]
    assert {"cudafit", "uv", "mamba", "Debian APT-HTTP"} <= server.agents
    assert [PASSWORD in run.stdout + str(run.report) for run in runs] == [False] * 3
    assert "proxy=NOT_LOGGING_PARAMETER" in host.run("journalctl --no-pager")
    assert PASSWORD not in host.run("journalctl --no-pager --all --output=export | tr -cd '[:print:]'")
    assert (
        host.attempt(f"grep -rls -D skip {PASSWORD} /etc /var /home /root /run /tmp /opt/cudafit/stacks").stdout == ""
    )
