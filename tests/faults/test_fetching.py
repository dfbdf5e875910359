"""Downloads that run beside the installs: they overlap, nothing comes twice, and none outlives its run."""

import contextlib
import os
import signal
import subprocess
import time
from collections import Counter

import pytest

from tests.faults.points import InScript, wait_for
from tests.support import padded, proxy
from tests.support.faulty import FaultyServer
from tests.support.hosts import CHECKOUT, ansible_environment, children

BUILDING = InScript("DKMS", "nvidia-dkms-570-open-postinst")
ADDING_THE_SOURCE = InScript("dpkg", "cuda-keyring-preinst")
DOWNLOADERS = "pgrep -f '[a]pt-helper .* download-file|[u]v-.* pip install'"
ENVIRONMENT = "/opt/cudafit/envs/tensorflow-2.18.0"
CACHED = "/opt/cudafit/cache/root/archive-*/*/tensorflow/__init__.py"
UNSYNCED = "/opt/cudafit/cache/root/.cudafit-unsynced"


@pytest.fixture
def server():
    with FaultyServer(padded.build()) as server:
        yield server


@contextlib.contextmanager
def standing_at(point, host, server, variables):
    """Yields a run that stands in a package's script. It is killed at the end."""
    point.arm(host, server)
    command = host.playbook_command("site.yml", variables)
    with subprocess.Popen(
        command, cwd=CHECKOUT, env=ansible_environment(), stdin=subprocess.DEVNULL, start_new_session=True
    ) as run:
        try:
            point.await_run(host, server, run)
            yield run
        finally:
            for group in [*children(run.pid), run.pid] if run.poll() is None else []:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(group, signal.SIGKILL)


def building_the_driver(host, server):
    return standing_at(BUILDING, host, server, padded.variables(server.url))


def await_fetch(component, host, run):
    wait_for(lambda: host.attempt(f"ls /var/lib/cudafit/downloads/{component}-*.outcome").returncode == 0, run)


def await_filled_cache(host, run):
    wait_for(lambda: host.attempt(f"ls {CACHED} && test ! -e {UNSYNCED}").returncode == 0, run)


def start_dkms(host, *options):
    """A script of that name runs until its unit is stopped. It starts first, as the small downloads take no time."""
    host.write("/usr/local/sbin/dkms", "#!/bin/bash\nwhile sleep 1; do :; done\n", "755")
    host.run(f"systemd-run --quiet --unit=dkms-build {' '.join(options)} /usr/local/sbin/dkms build")


@pytest.mark.sample
def test_the_rest_arrives_while_the_driver_installs_and_nothing_comes_twice(host, server):
    start_dkms(host)  # not a step's, so nothing waits for it
    with building_the_driver(host, server) as run:
        await_fetch("framework", host, run)
        early, server.asked = Counter(server.asked), []
        assert host.exists(ENVIRONMENT + "/cudafit.json")
        BUILDING.release(host, server)
        assert run.wait() == 0
    for name in padded.PADDED:
        assert [count for path, count in early.items() if f"/{name}_" in path] == [1]
    assert any(path.endswith("tensorflow-2.18.0-py3-none-any.whl") for path in early)
    assert [path for path in server.asked if path.endswith((".deb", ".whl"))] == []
    assert host.report()["status"] == "no-gpu"
    assert (
        host.run("find /var/lib/cudafit /opt/cudafit/cache -name downloads -o -name '.*fetched' -o -name '*unsynced'")
        == ""
    )


def test_while_dkms_builds_all_is_downloaded_and_nothing_is_unpacked(host, server):
    start_dkms(host, "--setenv=CUDAFIT_STEP=1")
    variables = {**padded.variables(server.url), "cudafit_source": "wheels"}
    with standing_at(BUILDING, host, server, variables) as run:
        await_filled_cache(host, run)
        time.sleep(2)  # in which it would have begun
        assert "nvidia-cudnn-cu12" in host.run("ls /opt/cudafit/cache/.fetched/*.whl")
        assert (host.exists(ENVIRONMENT), host.run("find /opt/cudafit -name 'libcudnn.so*'")) == (False, "")
        server.asked = []
        host.run("systemctl stop dkms-build")
        await_fetch("framework", host, run)
        assert host.exists(ENVIRONMENT + "/cudafit.json")
        assert host.run("find /opt/cudafit -name 'libcudnn.so*'")
        BUILDING.release(host, server)
        assert (run.wait(), host.report()["status"]) == (0, "no-gpu")
    # The toolkit's wheels are too small to be fetched ahead.
    assert [path for path in server.asked if path.startswith(("/wheels/nvidia_cudnn", "/wheels/tensorflow"))] == []


def test_an_environment_that_exists_is_changed_only_by_its_own_step(host, server):
    assert host.play({**padded.variables(server.url), "cudafit_driver": "skip"}).returncode == 0
    host.run(f"rm {ENVIRONMENT}/lib/*/site-packages/tensorflow/__init__.py")
    before = host.run(f"find {ENVIRONMENT} | sort")
    with building_the_driver(host, server) as run:
        await_fetch("framework", host, run)
        assert host.run(f"find {ENVIRONMENT} | sort") == before
        BUILDING.release(host, server)
        assert (run.wait(), host.report()["status"]) == (0, "no-gpu")


def test_a_rerun_finishes_a_stack_that_was_built_before_the_driver_failed(host, server):
    hook = "! grep -q nvidia-dkms || ! until test -e /var/lib/cudafit/downloads/framework-*.outcome; do sleep 1; done"
    host.write("/etc/apt/apt.conf.d/refuse", f'DPkg::Pre-Install-Pkgs {{"{hook}";}};')
    assert host.play(padded.variables(server.url)).report["status"] == "broken"
    assert host.exists(ENVIRONMENT + "/cudafit.json")
    host.run("rm /etc/apt/apt.conf.d/refuse")
    assert host.play(padded.variables(server.url)).report["status"] == "no-gpu"
    assert not host.play(padded.variables(server.url)).changed


def test_packages_come_before_their_source_is_added_and_by_the_runs_proxy_and_authority(host, tmp_path):
    with (
        proxy.tinyproxy(tmp_path, "127.0.0.1", "alice", "secret") as port,
        proxy.private_server(tmp_path, padded.build()) as server,
    ):
        dead_proxy = 'Acquire::https::Proxy "http://127.0.0.1:9";\n'
        host.write("/etc/apt/apt.conf.d/old-proxy", dead_proxy)
        host.write("/etc/apt/apt.conf", dead_proxy + 'DPkg::Post-Invoke {"touch /run/own-hook-ran";};\n')
        variables = {
            **padded.variables(f"https://127.0.0.1:{server.server_port}"),
            "cudafit_proxy": f"http://alice:secret@127.0.0.1:{port}",
            "cudafit_ca_file": str(tmp_path / "authority.pem"),
        }
        with standing_at(ADDING_THE_SOURCE, host, server, variables) as run:
            await_fetch("toolkit", host, run)
            came = host.run("ls /var/lib/cudafit/downloads/*/*.deb")
            assert [name for name in padded.PADDED if f"/{name}_" not in came] == []
            ADDING_THE_SOURCE.release(host, server)
            assert (run.wait(), host.report()["status"]) == (0, "no-gpu")
    assert host.exists("/run/own-hook-ran")


def await_end_of_downloads(host):
    """The driver's script still stands, and a stalled download would wait for minutes."""
    host.run(f'timeout 40 sh -c "while {DOWNLOADERS}; do sleep 0.5; done"')
    host.run("timeout 20 flock /var/lib/cudafit/downloads/fetcher.pid true")


@pytest.mark.parametrize("stalled", [r"libcudnn9-cuda-12_", r"tensorflow-.*\.whl"])
def test_a_killed_run_leaves_no_download_running(host, server, stalled):
    server.fault(stalled, "stall")
    with building_the_driver(host, server) as run:
        wait_for(server.reached.is_set, run)
        time.sleep(8)  # longer than the fetcher waits for a run that it cannot see
        host.run(DOWNLOADERS)
    await_end_of_downloads(host)
    server.mend()
    BUILDING.release(host, server)
    assert host.play(padded.variables(server.url)).report["status"] == "no-gpu"


def test_a_run_killed_while_dkms_builds_leaves_no_download_running(host, server):
    start_dkms(host, "--setenv=CUDAFIT_STEP=1")
    server.fault(r"tensorflow-.*\.whl", "stall")
    with building_the_driver(host, server) as run:
        wait_for(server.reached.is_set, run)
        host.run(DOWNLOADERS)
        assert (host.exists(UNSYNCED), host.exists(ENVIRONMENT)) == (True, False)  # so uv only fills its cache
    await_end_of_downloads(host)
    assert not host.exists(ENVIRONMENT)
    host.run("systemctl stop dkms-build")
    server.mend()
    BUILDING.release(host, server)
    assert host.play(padded.variables(server.url)).report["status"] == "no-gpu"
    assert not host.exists(UNSYNCED)


def test_a_step_that_fails_ends_the_downloads(host, server):
    server.fault(r"libcudnn9-cuda-12_", "stall")
    host.write("/etc/apt/apt.conf.d/refuse", 'DPkg::Pre-Install-Pkgs {"! grep -q nvidia-dkms";};')
    done = host.play(padded.variables(server.url))
    assert (done.report["status"], server.met > 0) == ("broken", True)
    assert (host.attempt(DOWNLOADERS).stdout, host.exists("/var/lib/cudafit/downloads")) == ("", False)


def test_a_package_that_is_altered_on_the_way_is_not_installed(host, server):
    server.fault(r"libcublas-12-5_", lambda body: body[:-9] + b"tampered!")
    done = host.play(padded.variables(server.url))
    assert (done.causes, "libcublas-12-5" in host.packages()) == (["checksum-mismatch"], False)


def test_a_cache_that_was_being_filled_at_a_power_cut_is_not_trusted(host, server):
    start_dkms(host, "--setenv=CUDAFIT_STEP=1")
    with building_the_driver(host, server) as run:
        await_filled_cache(host, run)
        torn = host.run("ls " + CACHED)
        host.run(f"cp -p {torn} /run/times && : > {torn} && touch -r /run/times {torn}")
        host.run(f"touch {UNSYNCED} && systemctl stop dkms-build")
        BUILDING.release(host, server)
        assert (run.wait(), host.report()["status"]) == (0, "no-gpu")
