"""The rules hold for archives that the gallery does not have: each of these would break one."""

import pytest

from cudafit.diagnose import driver as diagnose
from cudafit.model.findings import Fault
from cudafit.model.host import Driver, Package
from cudafit.system import paths
from tests.support.carrying_out import applied
from tests.support.nvidia_packages import Package as Stanza
from tests.support.planning import HEADERS, KERNEL, FakeIndex, host, packages, plan

VERSION, NEW = "580.95.05-0ubuntu1", "5.15.0-186-generic"
META = "linux-modules-nvidia-580-server-open-generic"
HEADLESS = ["nvidia-headless-no-dkms-580-server-open", "nvidia-headless-580-server-open", "nvidia-utils-580-server"]
DESKTOP = {"gdm3": "42", "xserver-xorg-core": "21"}
WITH_EXTRA = {f"linux-modules-extra-{KERNEL}": "5.15.0-91.101"}


def archive(*names, **depends):
    """Ubuntu's, with these parts of driver 580. A keyword gives a package's dependencies, with _ for -."""
    needs = {name.replace("_", "-"): listed for name, listed in depends.items()}
    return [*HEADERS, *(Stanza(name, VERSION, needs.get(name, [])) for name in {*names, *needs})]


def planned(machine, distro, **variables):
    return plan(machine, "torch", index=FakeIndex(distro=distro), driver_source="distro", **variables)


def refusal(machine, distro):
    with pytest.raises(Fault) as raised:
        planned(machine, distro)
    return raised.value.evidence


def with_new_kernel(*more):
    modules = Stanza(f"linux-modules-nvidia-580-server-open-{NEW}", "5.15.0-186.1", [f"linux-image-{NEW}"])
    signed = [Stanza(META, "5.15.0-186.1", [modules.name]), modules, Stanza(f"linux-image-{NEW}", "5.15.0-186.1")]
    return [*archive(HEADLESS[0], HEADLESS[2]), *signed, *more]


def test_a_screen_never_falls_back_to_the_headless_driver():
    assert "distro has no driver" in refusal(host("T4", packages=DESKTOP), archive(*HEADLESS))


def test_display_packages_that_are_only_recommended_are_asked_for():
    parts = ["libnvidia-gl-580", "xserver-xorg-video-nvidia-580"]
    distro = archive("nvidia-driver-580-open", *parts)
    for installed, wanted in (
        (DESKTOP, parts),
        ({"lxqt-greeter": Package("1", provides=["x-display-manager"])}, parts[:1]),
    ):
        asked = packages(planned(host("T4", packages=installed), distro), "driver")
        assert [name for name in parts if f"{name}={VERSION}" in asked] == wanted


def test_a_server_gets_no_display_package_as_a_dependency():
    distro = archive(*HEADLESS, "libnvidia-gl-580-server", nvidia_utils_580_server=["libnvidia-gl-580-server"])
    assert "would bring libnvidia-gl-580-server to a host that has no screen" in refusal(host("T4"), distro)


def test_a_kernel_comes_with_the_modules_that_the_running_one_has_or_not_at_all():
    machine, extra = host("T4", secure_boot=True, packages=WITH_EXTRA), f"linux-modules-extra-{NEW}"
    assert f"would bring the kernel {NEW} without {extra}" in refusal(machine, with_new_kernel())
    made = planned(machine, with_new_kernel(Stanza(extra, "5.15.0-186.1")))
    assert (extra in packages(made, "driver"), f"the kernel {NEW} comes too" in made["steps"][1]["reason"]) == (
        True,
        True,
    )


def test_a_kernel_that_a_dkms_driver_brings_needs_its_headers():
    distro = [*archive(*HEADLESS, nvidia_utils_580_server=[f"linux-image-{NEW}"]), Stanza(f"linux-image-{NEW}", "1")]
    assert f"would have no module for the kernel {NEW}" in refusal(host("T4"), distro)
    assert f"linux-headers-{NEW}" in packages(
        planned(host("T4"), [*distro, Stanza(f"linux-headers-{NEW}", "1")]), "driver"
    )


def test_prebuilt_modules_are_not_held_back_from_the_kernels_unattended_upgrades():
    working = Driver("580.95.05", "580.95.05", "open", "package", [KERNEL])
    machine, ledger = applied(host("T4", driver=working), plan(host("T4", driver=working), "torch"))
    assert "Package-Blacklist" in machine.files[paths.UNATTENDED]
    prebuilt = machine._replace(packages={**machine.packages, META: Package("1")}, kernels=[KERNEL, NEW])
    assert "Package-Blacklist" not in plan(prebuilt, "torch", ledger=ledger)["work"]["health"]["files"][0]["content"]
    assert diagnose.next_kernel(prebuilt)[0].fix.command.endswith("apt-get install " + META)


def test_a_fresh_install_goes_on_under_a_session_and_says_that_the_reboot_waits():
    machine = host("T4", driver=Driver(nouveau=True), at_desktop=["alice"])
    made = plan(machine, "torch", reboot=True)
    assert (made["deferred"], "while alice is logged in" in made["findings"][0]["evidence"]) == (False, True)
    assert plan(machine, "torch", reboot=True, end_sessions=True)["findings"] == []


def test_the_plan_says_what_fails_on_an_rtx_50_card():
    assert "Cast and Mul" in plan(host("RTX 5070"), "tensorflow==2.20.0")["findings"][0]["evidence"]
    assert "Cast and Mul" not in plan(host("B200"), "tensorflow==2.20.0")["findings"][0]["evidence"]
