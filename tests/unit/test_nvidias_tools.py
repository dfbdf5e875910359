"""The plans for DCGM, the CDI file and NVLink's subnet manager."""

import pytest

from cudafit.model.findings import Fault
from cudafit.model.host import Driver
from cudafit.survey import gpus
from cudafit.survey import host as survey
from tests.support.carrying_out import applied
from tests.support.nvidia_packages import Package as Stanza
from tests.support.planning import HEADERS, NVIDIA, FakeIndex, host, packages, plan, uninstall_plan

DCGM = ["nvidia-dcgm.service", "nvidia-dcgm-exporter.service"]
CORE = "datacenter-gpu-manager-4-core"


def node(gpu="H100", **facts):
    return host(gpu, systemd=True, **facts)


def installed(machine, services, **variables):
    after, ledger = applied(machine, plan(machine, "none", **variables))
    return after._replace(services=dict.fromkeys(services, True)), ledger


@pytest.mark.parametrize(("gpu", "driver", "cuda"), [("H100", "580", 13), ("H100", "570", 12), ("V100", "580", 12)])
def test_dcgm_fits_the_driver_the_gpus_and_its_exporter(gpu, driver, cuda):
    assert packages(plan(node(gpu), "none", dcgm=True, driver=driver), "dcgm") == [
        *(f"datacenter-gpu-manager-4-{part}=1:4.5.3-1" for part in (f"cuda{cuda}", "core", "proprietary")),
        "datacenter-gpu-manager-exporter=4.8.2-1",
    ]


def test_the_admins_dcgm_keeps_its_version_and_its_service():
    theirs = node(packages={CORE: "1:4.4.2-1"}, services={DCGM[0]: True})
    made = plan(theirs, "none", dcgm=True)
    assert [spec.partition("=")[2] for spec in packages(made, "dcgm")] == ["1:4.4.2-1", "1:4.4.2-1", "4.7.1-1"]
    assert made["ledger"]["components"]["dcgm"]["services"] == DCGM[1:]


@pytest.mark.parametrize(
    ("machine", "index", "cause"),
    [
        (host("H100"), FakeIndex(), "bad-request"),
        (node(), FakeIndex([one for one in NVIDIA if "exporter" not in one.name]), "no-source"),
    ],
)
def test_dcgm_is_refused_where_it_cannot_run_or_cannot_be_had(machine, index, cause):
    with pytest.raises(Fault) as caught:
        plan(machine, "none", index=index, dcgm=True)
    assert caught.value.cause == cause


def test_a_change_of_driver_pauses_dcgm_and_makes_the_cdi_file_anew_even_unasked():
    machine, ledger = installed(node(), [*DCGM, "cudafit-cdi.service"], dcgm=True, containers=True, driver="570")
    assert plan(machine, "none", ledger=ledger, dcgm=True, containers=True)["steps"] == []
    work = plan(machine, "none", ledger=ledger, driver="580")["work"]
    assert (work["driver"]["pauses"], work["dcgm"]["services"]) == (DCGM[::-1], DCGM)
    assert work["cdi"]["service"] == "cudafit-cdi.service"
    going = uninstall_plan(ledger, machine)["removal"]
    assert (going["services"], CORE in going["purge"]) == ([*DCGM[::-1], "cudafit-cdi.service"], True)


def test_a_service_that_was_disabled_is_due_again():
    machine, ledger = installed(node(), DCGM[:1], dcgm=True, containers=True)
    assert list(plan(machine, "none", ledger=ledger, dcgm=True, containers=True)["work"]) == ["dcgm", "cdi"]


def test_a_toolkit_that_refreshes_the_cdi_file_itself_gets_no_unit_of_ours():
    index = FakeIndex([*NVIDIA, Stanza("nvidia-container-toolkit", "1.18.0-1")])
    work = plan(node(), "none", index=index, containers=True)["work"]["cdi"]
    assert (work["service"], work["files"]) == ("nvidia-cdi-refresh.service", [])


def test_hgx_b200_gets_fabric_manager_and_the_subnet_manager_before_it():
    index = FakeIndex(distro=[*HEADERS, Stanza("infiniband-diags", "39.0-1")])
    made = plan(node("B200", hidden_switches=True), "none", index=index)
    assert [step["component"] for step in made["steps"]][1:3] == ["subnet", "driver"]
    assert "nvidia-fabricmanager=580.95.05-0ubuntu1" in packages(made, "driver")
    assert made["work"]["subnet"]["packages"] == ["nvlsm", "infiniband-diags"]
    assert made["work"]["subnet"]["files"][0]["content"].endswith("\nib_umad\n")
    machine, ledger = applied(node("B200", hidden_switches=True), made)
    assert plan(machine, "none", ledger=ledger, index=index)["steps"] == []
    assert "nvlsm" in uninstall_plan(ledger, machine)["removal"]["purge"]
    assert "nvlsm" not in uninstall_plan(ledger, machine._replace(gpu_users=["python (7)"]))["removal"]["purge"]
    unmanaged = node("B200", hidden_switches=True, driver=Driver("580.95.05", "580.95.05", "open", "runfile"))
    assert plan(unmanaged, "none")["steps"] == []


def test_the_survey_finds_the_card_that_manages_the_switches_and_the_services(tmp_path):
    card, units = tmp_path / "sys/bus/pci/devices/0000:05:00.0", tmp_path / "etc/systemd/system"
    for directory in (card, units / "multi-user.target.wants"):
        directory.mkdir(parents=True)
    (card / "vendor").write_text("0x15b3\n")
    for data, expected in ((b"\x82ConnectX-7\x90\xff", False), (b"\x82ConnectX-7\x90\xffSMDL=SW_MNG", True)):
        (card / "vpd").write_bytes(data)
        assert gpus.has_hidden_switches(str(tmp_path)) == expected
    for name in (*DCGM, "ssh.service", "multi-user.target.wants/" + DCGM[0]):
        (units / name).touch()
    assert survey.services(str(tmp_path)) == {DCGM[0]: True, DCGM[1]: False}
