import pytest

from cudafit.model.findings import Fault
from cudafit.model.host import Driver, Package
from cudafit.system import paths
from tests.support.carrying_out import applied
from tests.support.nvidia_packages import Package as Stanza
from tests.support.planning import (
    HEADERS,
    KERNEL,
    FakeIndex,
    host,
    packages,
    pins,
    plan,
)

TF = "tensorflow==2.16.1"
UBUNTU = HEADERS + [
    Stanza(name, "580.95.05-0ubuntu0.22.04.1")
    for stem in ("nvidia-headless", "nvidia-headless-no-dkms")
    for name in (f"{stem}-580-server", f"{stem}-580-server-open", "nvidia-utils-580-server")
]
FOR_KERNEL = Stanza(f"linux-modules-nvidia-580-server-open-{KERNEL}", "5.15.0-91.101")
SIGNED = Stanza("linux-modules-nvidia-580-server-open-generic", "5.15.0-91.101", [FOR_KERNEL.name])


def loaded(version, origin="package", module="proprietary"):
    return Driver(version, version, module, origin, [KERNEL])


def names(made):
    return {spec.partition("=")[0] for spec in packages(made, "driver")}


def test_a_1080_ti_gets_the_proprietary_580_with_headers():
    made = plan(host("GTX 1080 Ti"), TF)
    assert packages(made, "driver") == [
        "nvidia-dkms-580=580.95.05-0ubuntu1",
        "libnvidia-compute-580=580.95.05-0ubuntu1",
        "nvidia-persistenced=580.95.05-0ubuntu1",
        f"linux-headers-{KERNEL}",
        "linux-headers-generic=5.15.0.91.88",
    ]
    assert "blacklist nouveau" in made["work"]["driver"]["files"][0]["content"]
    assert "nvidia-persistenced\nPin: version 580.95.05-0ubuntu1\n" in pins(made)


def test_blackwell_gets_open_modules_of_the_long_term_branch():
    assert "nvidia-dkms-580-open" in names(plan(host("RTX 5090"), "tensorflow==2.20.0"))


def test_from_590_the_pinning_package_comes_first():
    work = plan(host("A100"), TF, driver="595")["work"]["driver"]
    assert "nvidia-driver-pinning-595" in work["first"]
    assert work["packages"][0] == "nvidia-dkms-open=595.71.05-0ubuntu1"


@pytest.mark.parametrize(("branch", "package"), [("580", "nvidia-open-580"), ("610", "nvidia-open")])
def test_a_desktop_gets_the_x_driver_too(branch, package):
    assert package in names(plan(host("RTX 3090", packages={"xserver-xorg-core": "2"}), TF, driver=branch))


def test_an_hwe_kernel_gets_its_compiler():
    index = FakeIndex(distro=[*HEADERS, Stanza("gcc-12", "12.3.0-1")])
    assert "gcc-12" in names(plan(host("A100", kernel_compiler="gcc-12"), TF, index=index))


@pytest.mark.parametrize("facts", [{"wsl": True}, {"container": True}, {"gpus": []}])
def test_no_driver_comes_unasked(facts):
    made = plan(host("A100", **facts), TF)
    assert (made["driver"]["action"], names(made)) == ("skip", set())
    assert bool(names(plan(host("A100", **facts), TF, driver="580"))) == ("wsl" not in facts)


@pytest.mark.parametrize("origin", ["package", "runfile"])
def test_a_good_enough_driver_stays_and_the_repository_cannot_replace_it(origin):
    made = plan(host("A100", driver=loaded("535.183.01", origin)), TF)
    assert (made["driver"]["action"], names(made)) == ("keep", set())
    assert "Package: *\nPin: release l=NVIDIA CUDA\nPin-Priority: 90\n" in pins(made)


def test_an_old_runfile_driver_is_left_alone():
    machine = host("A100", driver=loaded("470.82.01", "runfile"))
    with pytest.raises(Fault, match=r"runfile.*works here is tensorflow==2\.14\.1") as refusal:
        plan(machine, TF, reboot=True)
    assert refusal.value.cause == "driver-too-old"
    assert plan(machine, "tensorflow")["stacks"][0]["framework"] == "tensorflow==2.14.1"


@pytest.mark.parametrize(
    ("system", "package", "command"),
    [
        ("ubuntu:22.04", "libnvidia-compute-535", "sudo apt-get purge libnvidia-compute-535"),
        ("rocky:9.4", "nvidia-driver-cuda-libs", "sudo dnf remove nvidia-driver-cuda-libs"),
    ],
)
def test_a_linux_driver_under_wsl_is_to_be_removed_with_the_systems_own_manager(system, package, command):
    machine = host("RTX 3090", system=system, wsl=True, driver=loaded("580.88", "windows"), packages={package: "535"})
    findings = plan(machine, TF, source="wheels")["findings"]
    assert [one["fix"]["command"] for one in findings if one["cause"] == "wsl-driver-conflict"] == [command]


def test_an_old_windows_driver_is_named():
    with pytest.raises(Fault, match="Update the NVIDIA driver in Windows"):
        plan(host("RTX 3090", wsl=True, driver=loaded("472.12", "windows")), TF)


@pytest.mark.parametrize(
    ("reboot", "users", "waits"), [(False, [], True), (True, ["python (7)"], True), (True, [], False)]
)
def test_a_loaded_driver_is_replaced_only_with_leave_and_an_idle_gpu(reboot, users, waits):
    made = plan(host("A100", driver=loaded("470.82.01"), gpu_users=users), TF, reboot=reboot)
    assert (made["deferred"], bool(names(made))) == (waits, not waits)
    assert all(user in made["findings"][0]["evidence"] for user in users)
    assert (made["ledger"]["driver"] or {}).get("replaced") == (None if waits else "470.82.01")


def test_the_wrong_flavour_is_not_good_enough():
    made = plan(host("RTX 5090", driver=loaded("580.65.06")), "tensorflow==2.20.0", reboot=True)
    assert "nvidia-dkms-580-open" in names(made)


def test_secure_boot_prefers_signed_modules():
    made = plan(host("A100", secure_boot=True), TF, index=FakeIndex(distro=[*UBUNTU, SIGNED, FOR_KERNEL]))
    assert names(made) == {SIGNED.name, "nvidia-headless-no-dkms-580-server-open", "nvidia-utils-580-server"}
    assert made["findings"] == []


def test_secure_boot_without_signed_modules_says_how_to_enrol():
    (found,) = plan(host("A100", secure_boot=True), TF, index=FakeIndex(distro=UBUNTU))["findings"]
    assert found["fix"]["command"] == "sudo mokutil --import /var/lib/shim-signed/mok/MOK.der"
    assert "Enroll MOK" in found["fix"]["text"]


def test_auto_passes_over_a_silent_repository_with_a_warning():
    made = plan(host("A100"), TF, index=FakeIndex(distro=UBUNTU, down=["nvidia"]))
    assert "nvidia-headless-580-server-open" in names(made)
    assert [found["cause"] for found in made["findings"]] == ["source-unreachable", "build-tools-missing"]


def test_an_ended_branch_that_leads_to_a_later_one_is_not_taken():
    later = Stanza("nvidia-dkms-595", "595.71.05-0ubuntu1")
    ended = [Stanza("nvidia-headless-570", "570.1-1", [later.name]), Stanza("nvidia-utils-570", "570.1-1"), later]
    with pytest.raises(Fault, match="leads to branch 595"):
        plan(host("V100"), TF, index=FakeIndex(distro=HEADERS + ended), driver_source="distro")


def test_debians_kepler_driver_has_other_names():
    tesla = ("nvidia-tesla-470-kernel-dkms", "libnvidia-tesla-470-cuda1", "nvidia-tesla-470-smi")
    offered = [Stanza(name, "470.256.02-1~deb12u1") for name in tesla]
    offered += [Stanza(name, "535.261.03-1") for name in ("nvidia-kernel-dkms", "libcuda1", "nvidia-smi")]
    made = plan(
        host("K80", system="debian:12"), "tensorflow", index=FakeIndex(distro=HEADERS + offered), source="distro"
    )
    assert names(made) >= set(tesla)


@pytest.mark.parametrize(
    ("index", "facts", "words"),
    [
        (FakeIndex(distro=[]), {}, f"linux-headers-{KERNEL}"),
        (FakeIndex(removes=["ubuntu-desktop"]), {}, "would remove ubuntu-desktop"),
        (FakeIndex(), {"packages": {"nvidia-persistenced": Package("470.1-1", held=True)}}, "held packages"),
        (FakeIndex(), {"dpkg_interrupted": True}, "dpkg --configure -a"),
    ],
)
def test_a_driver_that_cannot_be_installed_safely_is_refused(index, facts, words):
    with pytest.raises(Fault, match=words):
        plan(host("A100", **facts), TF, index=index)


def test_a_driver_that_the_admin_has_moved_is_not_left_to_apt_upgrade():
    machine, ledger = applied(host("A100"), plan(host("A100"), TF))
    made = plan(machine._replace(driver=loaded("595.71.05", module="open")), TF, ledger=ledger)
    assert "580.95.05" not in pins(made)
    assert "Package: *\nPin: release l=NVIDIA CUDA\nPin-Priority: 90\n" in pins(made)


def test_our_driver_is_mended_and_rebooted_into_only_when_due():
    machine, ledger = applied(host("A100"), plan(host("A100"), TF))
    assert plan(machine, TF, ledger=ledger, reboot=True)["steps"] == []

    edited = machine._replace(files={**machine.files, paths.NOUVEAU: ""})
    assert list(plan(edited, TF, ledger=ledger)["work"]) == ["driver"]

    blocked = machine._replace(driver=machine.driver._replace(nouveau=True, built_for=[KERNEL]))
    assert plan(blocked, TF, ledger=ledger)["steps"] == []
    assert plan(blocked, TF, ledger=ledger, reboot=True)["work"]["driver"]["reboot"]
    assert plan(blocked._replace(boot="second"), TF, ledger=ledger, reboot=True)["steps"] == []


def test_only_a_first_driver_gets_its_blacklist_before_its_packages():
    def early(machine, **options):
        return plan(machine, TF, **options)["work"]["driver"]["early_blacklist"]

    bare = host("A100", has_initramfs=True)
    assert early(bare) == paths.NOUVEAU
    assert early(bare._replace(driver=loaded("470.256.02")), reboot=True) == ""
    installed, ledger = applied(bare, plan(bare, TF))
    assert early(installed._replace(files={**installed.files, paths.NOUVEAU: ""}), ledger=ledger) == ""
    assert early(bare._replace(files={**bare.files, paths.NOUVEAU: "edited"}), ledger=ledger) == ""


def test_the_driver_part_alone_settles_on_a_host_that_has_a_driver():
    machine = host("T4", driver=Driver("580.95.05", "580.95.05", "open", "package"), systemd=True)
    asked = {"parts": ["driver"], "verify": "never", "module_parameters": ["NVreg_A=1"]}
    made = plan(machine, **asked)
    assert [step["component"] for step in made["steps"]] == ["settings", "health"]
    machine, ledger = applied(machine, made)
    assert plan(machine, ledger=ledger, **asked)["steps"] == []
