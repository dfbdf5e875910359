"""Bad input gets one clear message, and the host stays exactly as it was."""

import shutil

import pytest

from cudafit.packages.apt import deb
from cudafit.system import paths
from tests.support import mirror as mirrors
from tests.support import nvidia_packages, snapshot
from tests.support.hosts import STATE, free_port


@pytest.fixture(scope="module")
def host(new_host):
    host = new_host("refusals", "bookworm", "ubuntu:22.04")
    host.run("mkdir /run/small && mount -t tmpfs -o size=1G,mode=755 tmpfs /run/small && apt-get -qq update")
    host.before = snapshot.take(host)
    return host


@pytest.fixture
def refused(host):
    def check(variables, cause, words, status="refused", **options):
        run = host.play(variables, **options)
        assert (run.returncode, run.report["status"], run.causes) == (2, status, [cause])
        assert run.stdout.count(words) == 1
        assert "Traceback" not in run.stdout
        assert not run.changed
        assert not host.exists("/var/lib/cudafit")

    return check


@pytest.mark.parametrize(
    ("variables", "cause", "words"),
    [
        ({"cudafit_frameworks": "tensorflow==2.16.7"}, "unknown-version", "works here is tensorflow==2.16.2"),
        ({"cudafit_sorce": "wheels"}, "bad-request", "Did you mean cudafit_source?"),
        ({"cudafit_source": "wheel"}, "bad-request", "Did you mean wheels?"),
        ({"cudafit_user": "nobody-at-all"}, "bad-request", "no account named"),
        (
            {"cudafit_source": "wheels", "cudafit_prefix": "/run/small/x"},
            "disk-full",
            "on /run/small, which has 1.1 GB",
        ),
        ({"cudafit_source": "nvidia"}, "source-unreachable", "or set cudafit_repo_url"),
        ({"ansible_shell_type": "powershell"}, "unsupported-os", "docs/windows.md"),
        ({"ansible_become": False}, "no-sudo", "not running as root"),
    ],
)
def test_bad_requests(refused, variables, cause, words):
    refused(variables, cause, words)


def test_no_sudo(refused):
    refused({}, "no-sudo", "add -K", user="alice")


def test_an_index_that_does_not_answer(refused):
    variables = {"cudafit_source": "wheels", "cudafit_index_url": f"http://127.0.0.1:{free_port()}/simple"}
    refused(variables, "source-unreachable", "or set cudafit_index_url")


def test_a_host_that_does_not_answer(refused):
    refused({"ansible_port": free_port()}, "host-unreachable", "Check that ssh", status="unreachable")


def test_an_unsupported_system(host, refused):
    host.write("/run/os-release", 'ID=fedora\nVERSION_ID="41"\n')
    host.run("mount --bind /run/os-release /usr/lib/os-release")
    try:
        refused({}, "unsupported-os", "does not serve fedora:41")
    finally:
        host.run("umount /usr/lib/os-release")


def test_a_keyring_that_is_not_nvidias_is_no_reason_to_fall_back(mirror, refused):
    refused({"cudafit_repo_url": mirror.url}, "checksum-mismatch", "d93190d50b98ad46")
    refused(
        {"cudafit_repo_url": mirror.url, "cudafit_keyring_fingerprint": "A" * 40}, "apt-key-invalid", "not hold the key"
    )


@pytest.fixture
def forgery(mirror):
    """A server with the mirror's index and keyring, for a test to tamper with."""
    root = STATE / "forgery"
    shutil.rmtree(root, ignore_errors=True)
    (root / mirrors.REPOSITORY).mkdir(parents=True)
    for name in ("InRelease", "Packages", mirrors.KEYRING):
        shutil.copy(mirrors.ROOT / mirrors.REPOSITORY / name, root / mirrors.REPOSITORY)
    server = mirrors.Server("forgery").start(root)
    yield server, root / mirrors.REPOSITORY
    server.stop()
    shutil.rmtree(root)


def test_an_index_signed_by_another_key(forgery, refused):
    server, directory = forgery
    with mirrors.Signer() as other:
        other.publish(directory)
    refused(server.variables("checksum"), "apt-key-invalid", "apt does not trust a source")


def test_a_keyring_package_with_the_right_key_and_a_strangers_script(forgery, refused):
    server, directory = forgery
    keys = dict(deb.members(str(directory / mirrors.KEYRING)))[paths.NVIDIA_KEYRING]
    package = nvidia_packages.keyring(keys)
    package.scripts = {"postinst": "touch /etc/strangers-file"}
    mirrors.build_deb(package, directory)
    refused(server.variables("fingerprint"), "checksum-mismatch", "signed index does not list")


def test_a_local_repo_file_for_the_other_cuda(refused):
    variables = {"cudafit_source": "wheels", "cudafit_cudnn_local_repo": str(mirrors.local_repo_for_cuda_11())}
    refused(variables, "cudnn-version-mismatch", "holds libcudnn8 8.9.7.29-1+cuda11.8")


def test_none_of_it_changed_the_host(host):
    assert snapshot.differences(host, host.before, exact=True) == []
