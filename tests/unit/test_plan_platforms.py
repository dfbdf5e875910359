"""Which systems and processors are served, as what, and what each may be given."""

import pytest

from cudafit.fit import systems
from cudafit.model.findings import Fault
from cudafit.model.host import Account, Driver, Host
from cudafit.model.ledger import empty_ledger
from cudafit.model.offers import Wheel
from cudafit.model.request import Request
from cudafit.packages import managers, session
from cudafit.sources import live_index
from cudafit.survey import gpus
from cudafit.system import os_release as system_os_release
from cudafit.system import paths, pypi
from tests.support.carrying_out import applied
from tests.support.nvidia_packages import Package as Stanza
from tests.support.planning import MATRIX, FakeIndex, host, packages, plan

ALICE = {"account": Account("alice", "/home/alice"), "login_file": {"path": "/home/alice/.profile", "user": "alice"}}
AS_USER = {"scope": "user", "prefix": "/home/alice/.local/share/cudafit", "profile": "user", "env_owner": "user"}


def running(version):
    return Driver(version, version, "proprietary", "package")


@pytest.mark.parametrize(
    ("os_release", "repo"),
    [
        ('ID=linuxmint\nID_LIKE="ubuntu debian"\nVERSION_ID="21.3"\nUBUNTU_CODENAME=jammy', "ubuntu2204"),
        ('ID=pop\nID_LIKE="ubuntu debian"\nVERSION_ID="24.04"\nUBUNTU_CODENAME=noble', "ubuntu2404"),
        ('ID=zorin\r\nID_LIKE=ubuntu\r\nVERSION_ID="16"\r\nUBUNTU_CODENAME=focal\r\n', "ubuntu2004"),
        ('ID=linuxmint\nID_LIKE=debian\nVERSION_ID="6"\nVERSION_CODENAME=faye\nDEBIAN_CODENAME=bookworm', "debian12"),
        ('ID="rhel"\nID_LIKE="fedora"\nVERSION_ID="8.10"', "rhel8"),
        ('ID="rocky"\nID_LIKE="rhel centos fedora"\nVERSION_ID="9.4"', "rhel9"),
        ('ID="almalinux"\nID_LIKE="rhel centos fedora"\nVERSION_ID="10.0"', "rhel10"),
    ],
)
@pytest.mark.parametrize(("architecture", "directory"), [("x86_64", "x86_64"), ("aarch64", "sbsa")])
def test_derivatives_and_processors_map_to_their_repository(tmp_path, os_release, repo, architecture, directory):
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/os-release").write_text(os_release)
    root = str(tmp_path)
    found = systems.with_base_system(
        Request(),
        Host(system_os_release.name(root), architecture=architecture, bases=system_os_release.bases(root)),
        MATRIX,
    )
    origin = managers.of(found).origin(Request(), host().survey._replace(host=found), empty_ledger(), MATRIX)
    assert origin.url == f"https://developer.download.nvidia.com/compute/cuda/repos/{repo}/{directory}"
    assert (found.manager == "dnf") == system_os_release.uses_rpm(root) == repo.startswith("rhel")
    # cuda-keyring's checksum is known for x86_64 alone, and something must vouch in every case.
    assert bool(origin.sha256) != bool(origin.fingerprint)
    assert not (origin.sha256 and directory == "sbsa" and found.manager == "apt")


@pytest.mark.parametrize(
    ("facts", "name", "way_out"),
    [
        ({"system": "fedora:41"}, "fedora:41", "cudafit_scope: user"),
        ({"system": "amzn:2", "bases": ["centos:2", "rhel:2"]}, "amzn:2", "rhel:9"),
        ({"system": "ubuntu:23.10", "bases": ["debian:mantic"]}, "ubuntu:23.10", "ubuntu:24.04"),
        ({"system": "centos:6", "glibc": "2.12"}, "centos:6", "glibc 2.17"),
        ({"system": "alpine:3.20"}, "alpine:3.20", "glibc"),
        ({"system": "windows:11"}, "windows:11", "WSL2"),
        ({"system": "darwin"}, "darwin", "CUDA does not run"),
        ({"architecture": "ppc64le"}, "ppc64le", "aarch64"),
    ],
)
def test_any_other_platform_is_refused_by_name_with_what_would_work(facts, name, way_out):
    with pytest.raises(Fault) as refusal:
        plan(host(**facts), "torch")
    assert (refusal.value.cause, name in refusal.value.evidence, way_out in refusal.value.fix) == (
        "unsupported-os",
        True,
        True,
    )


@pytest.mark.parametrize(
    ("system", "newest"),
    [
        ("centos:7", ["tensorflow==2.20.0", "torch==2.6.0", "jax==0.5.3"]),
        ("ubuntu:18.04", ["tensorflow==2.22.1", "torch==2.6.0", "jax==0.12.2"]),
    ],
)
def test_the_plan_respects_an_old_glibc(system, newest):
    made = plan(host(system=system), "tensorflow", "torch", "jax", source="wheels")
    assert [stack["framework"] for stack in made["stacks"]] == newest
    with pytest.raises(Fault, match=r"needs glibc 2\.28.*works here is torch==2\.6\.0"):
        plan(host(system=system), "torch==2.8.0")


def test_wheels_for_a_later_glibc_or_another_processor_are_not_offered(monkeypatch):
    listed = [
        Wheel("1", 0, "", "", "x86_64", "2.17"),
        Wheel("2", 0, "", "", "x86_64", "2.27"),
        Wheel("3", 0, "", "", "aarch64", "2.17"),
    ]
    monkeypatch.setattr(pypi, "wheels", lambda *_: listed)
    index = live_index.LiveIndex(session.Session(), Request(), host(glibc="2.17"), None, None)
    assert index.wheels("nvidia-cudnn-cu12") == listed[:1]


def test_an_arm_server_gets_the_builds_that_exist_for_it():
    machine = host("GH200", architecture="aarch64")
    made = plan(machine, "torch")
    assert (made["system"]["repository"], made["stacks"][0]["cuda"][:2]) == ("ubuntu2204/sbsa", "13")
    assert "/etc/apt/sources.list.d/cuda-ubuntu2204-sbsa.list" in made["ledger"]["files"]
    with pytest.raises(Fault, match=r"no CUDA build of tensorflow==2\.16\.1 for aarch64.*These do: torch=="):
        plan(machine, "tensorflow==2.16.1")
    with pytest.raises(Fault, match=r"no CUDA build of torch==2\.9\.1 .*works here is torch==2\.1"):
        plan(machine, "torch==2.9.1")


def test_dgx_os_keeps_its_driver_and_the_stack_fits_that():
    made = plan(host("A100", vendor="DGX OS", driver=running("535.183.01")), "torch", driver="580", reboot=True)
    assert (made["driver"]["action"], made["stacks"][0]["cuda"][:2], packages(made, "driver")) == ("skip", "12", [])
    assert [found["cause"] for found in made["findings"]] == ["driver-unmanaged"]


def test_jetson_gets_no_package(tmp_path):
    for name, text in {
        "etc/nv_tegra_release": "# R36",
        "proc/device-tree/model": "NVIDIA Jetson AGX Orin Developer Kit\0",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(text)
    facts = {
        "vendor": system_os_release.vendor(str(tmp_path)),
        "gpus": gpus.on_jetson(str(tmp_path)),
        "architecture": "aarch64",
    }
    index = FakeIndex()
    made = plan(host(driver=Driver("540.4.0", "540.4.0", "open", "other"), **facts), "jax", index=index)
    assert (made["driver"]["action"], made["gpus"][0]["capability"], made["stacks"][0]["cuda"][:2]) == (
        "skip",
        "8.7",
        "12",
    )
    assert (set(index.asked) & {"nvidia", "distro", "apt"}, made["findings"][0]["cause"]) == (set(), "gpu-unsupported")


def test_the_user_scope_stays_below_the_home_and_asks_no_package_source():
    index, machine = FakeIndex(), host("A100", driver=running("535.183.01"), **ALICE)
    made = plan(machine, "tensorflow==2.16.1", "torch", index=index, **AS_USER)
    assert [
        path for path in [*made["ledger"]["trees"], *made["ledger"]["files"]] if not path.startswith("/home/alice/")
    ] == []
    assert (made["ledger"]["packages"], set(index.asked)) == ({}, {"wheels", "conda"})


def test_the_user_scope_takes_the_hosts_python_only_where_conda_is_silent():
    for down, source in (((), "conda"), (("conda",), "host")):
        made = plan(host(**ALICE), "torch==2.7.1", index=FakeIndex(down=down), **AS_USER)
        assert made["verify"][0]["environment"]["python"].items() >= {"source": source, "version": "3.10"}.items()


@pytest.mark.parametrize("asked", [{"source": "nvidia"}, {"source": "distro"}, {"driver": "580"}, {"containers": True}])
def test_the_user_scope_refuses_what_needs_root(asked):
    with pytest.raises(Fault, match=f"cudafit_{next(iter(asked))} asks for system packages, and cudafit_scope is user"):
        plan(host(**ALICE), **AS_USER, **asked)


def test_a_user_with_no_driver_is_told_what_to_ask_for():
    with pytest.raises(Fault, match=r"Ask the admin for NVIDIA driver 525\.60\.13 or later"):
        plan(host("A100", **ALICE), "tensorflow==2.16.1", **AS_USER)
    assert plan(host("A100", **ALICE), "tensorflow==2.16.1", **AS_USER, driver="skip")["steps"]


@pytest.mark.parametrize(
    ("version", "toolkit", "cudnn"),
    [
        ("2.3.4", "10.1.243", "7.6.5.32-0"),
        ("2.4.1", "11.0.3", "8.0.5.39-2"),
        ("2.5.3", "11.2.2", "8.1.0.77-3"),
        ("2.11.1", "11.2.2", "8.1.0.77-3"),
    ],
)
def test_conda_gives_each_old_release_what_it_was_built_with(version, toolkit, cudnn):
    made = plan(host(), "tensorflow==" + version, source="conda")
    (stack,) = made["verify"]
    assert (stack["toolkit"]["conda"][0]["version"], stack["cudnn"]["conda"][0]["file"]) == (
        toolkit,
        f"linux-64/cudnn-{cudnn}.conda",
    )
    after, ledger = applied(host(), made)
    assert plan(after, "tensorflow==" + version, source="conda", ledger=ledger)["steps"] == []


def test_what_conda_lacks_comes_from_wheels():
    steps = plan(host(), "tensorflow==2.16.1", source="conda")["steps"]
    assert (steps[0]["source"], "conda has no cudatoolkit 12.3" in steps[0]["reason"]) == ("wheels", True)


def on_rhel(system, *distro):
    kernel = "5.14.0-427.el9.x86_64"
    names = ("kmod-nvidia-open-dkms", "nvidia-driver-cuda")
    index = FakeIndex(
        [Stanza(name, "3:580.95.05-1.el9") for name in names], [Stanza("kernel-devel-" + kernel, "1"), *distro]
    )
    return plan(host("A100", system=system, kernel=kernel, has_initramfs=True), "torch", index=index)


@pytest.mark.parametrize(
    ("system", "has_streams"), [("rhel:8.10", True), ("rocky:9.4", True), ("almalinux:10.0", False)]
)
def test_streams_where_the_release_has_them_and_locks_everywhere(system, has_streams):
    work = on_rhel(system, Stanza("dkms", "3"))["work"]
    assert ("stream=580-open" in str(work["repository"]["files"])) == has_streams == (paths.STREAM in str(work))
    assert "nvidia-driver-cuda-3:580.95.05-1.el9.*" in work["repository"]["locks"]
    assert (work["driver"]["packages"][0], work["driver"]["access"]["initramfs"][0]) == (
        "kmod-nvidia-open-dkms-3:580.95.05-1.el9",
        "dracut",
    )
    assert work["driver"]["early_blacklist"] == ""


def test_rhel_itself_is_told_how_to_get_epel():
    with pytest.raises(Fault, match=r"needs DKMS.*epel-release-latest-9\.noarch\.rpm"):
        on_rhel("rhel:9.4")


def test_dnf_automatic_is_kept_from_a_driver_of_the_admins():
    driver = Driver("580.95.05", "580.95.05", "open", "package")
    packages = {"kmod-nvidia-open-dkms": "3:580.95.05-1.el9", "python3-dnf-plugin-versionlock": "4"}

    def locks(**more):
        machine = host("T4", system="rocky:9.4", driver=driver, packages={**packages, **more})
        made = plan(machine, "torch==2.7.1")
        assert (paths.LOCKS in made["ledger"]["edits"]) == bool(more)
        return made["work"].get("repository", {}).get("locks", [])

    assert (locks(), locks(**{"dnf-automatic": "4"})) == ([], ["kmod-nvidia-open-dkms-3:580.95.05-1.el9.*"])
