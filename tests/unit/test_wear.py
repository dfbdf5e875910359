"""A failing GPU, from nvidia-smi's words to the metrics and the page; and the wait for the fabric."""

import pytest

from cudafit.controller.report import fleet
from cudafit.diagnose import wear
from cudafit.health import check
from cudafit.model.plan import GpuEntry
from cudafit.model.report import DriverState, Measurement, Proof, Result
from cudafit.model.words import Status
from cudafit.probe import fabric
from cudafit.survey import conditions, gpus, smi
from cudafit.system import process
from tests.support.planning import host
from tests.support.smi import EVERYTHING, NVLINKS, edited

ONE_DOWN = edited(("Link 1", "<inactive>"), text=NVLINKS)
ALL_DOWN = "GPU 0: NVIDIA H100 (UUID: GPU-1)\nNVML: Unable to retrieve Nvlink information as all links are inActive\n"
NO_FABRIC = [("State", "N/A"), ("Status", "N/A")]


def findings(changes, links=NVLINKS, **facts):
    return list(wear.findings(host("H100", **facts).survey.host, conditions.parse(edited(*changes), links)))


@pytest.mark.parametrize(
    ("changes", "links", "switches", "expected"),
    [
        ([], NVLINKS, 4, None),
        ([("DRAM Uncorrectable", 1)], NVLINKS, 0, ("ecc-uncorrectable", "error")),
        ([("SRAM Threshold", "Yes")], NVLINKS, 0, ("ecc-uncorrectable", "error")),
        ([("Pending", "Yes")], NVLINKS, 0, ("row-remap-pending", "warning")),
        ([("Remapping Failure", "Yes")], NVLINKS, 0, ("row-remap-failed", "error")),
        ([("GPU Recovery", "Reboot")], NVLINKS, 0, ("gpu-needs-reset", "error")),
        ([("HW Slowdown", "Active")], NVLINKS, 0, ("gpu-slowdown", "warning")),
        ([("Current=16x", "8x")], NVLINKS, 0, ("pcie-link-narrow", "warning")),
        ([("Current=16x", "8x"), ("Product Brand", "GeForce")], "", 0, None),
        ([("State", "In Progress"), ("Status", "N/A")], ALL_DOWN, 4, ("fabric-not-ready", "warning")),
        ([("State", "Not Started")], NVLINKS, 4, ("fabric-not-ready", "error")),
        ([("Status", "Insufficient Resources")], NVLINKS, 4, ("fabric-not-ready", "error")),
        ([], ONE_DOWN, 0, ("nvlink-down", "error")),
        (NO_FABRIC, ONE_DOWN, 6, ("nvlink-down", "error")),
        (NO_FABRIC, ONE_DOWN, 0, ("nvlink-down", "warning")),
        (NO_FABRIC, ALL_DOWN, 6, ("nvlink-down", "error")),
        (NO_FABRIC, ALL_DOWN, 0, None),
        ([("Current=Disabled", "Enabled")], ALL_DOWN, 6, None),
    ],
)
def test_each_sign_has_its_cause_and_drains_or_does_not(changes, links, switches, expected):
    found = [(one.cause, one.severity) for one in findings(changes, links, switches=switches)]
    assert found == ([expected] if expected else [])


def test_only_the_gpu_at_fault_is_named_and_an_ignored_one_is_not():
    second = edited(("DRAM Uncorrectable", 1), ("GPU UUID", "GPU-2")).replace("3B:", "3C:")
    both = conditions.parse((EVERYTHING + second).replace("\n", "\r\n"), NVLINKS + ONE_DOWN.replace("GPU-1", "GPU-2"))
    named = [(one.cause, one.gpu) for one in wear.findings(host("H100", "H100").survey.host, both)]
    assert named == [(cause, "NVIDIA H100 at 0000:3c:00.0") for cause in ("ecc-uncorrectable", "nvlink-down")]
    assert list(wear.findings(host("H100").survey.host, both)) == []


def test_an_older_gpus_double_bit_errors_and_retired_pages():
    lines = ["ECC Errors", "    Volatile", "        Double Bit", "            Total : 2", "Retired Pages"]
    text = "GPU 00000000:3B:00.0\n" + "".join(f"    {line}\n" for line in [*lines, "    Pending Page Blacklist : Yes"])
    (old,) = conditions.parse(text)
    assert (old.uncorrectable, old.remap_is_pending) == (2, True)


def test_a_fault_reaches_the_metrics_and_the_page():
    found = findings([("Pending", "Yes")])
    text = check.metrics(check.Checked(1, True, found, 1, 0, check.DriverVersions("", "")), 0)
    assert (
        'cudafit_gpu_finding{gpu="NVIDIA H100 at 0000:3b:00.0",cause="row-remap-pending",severity="warning"} 1' in text
    )
    examined = Result(Status.READY, found, gpus=[GpuEntry("H100", mig=["3g.40gb", "1g.10gb", "1g.10gb"])])
    proof = Proof([Measurement("NVIDIA H100 MIG 3g.40gb at 0000:3b:00.0", 0.0)] * 2)
    rows = fleet.overview({"a": examined, "b": Result(Status.READY, driver=DriverState(proof=proof))}).rows
    assert [(row.causes, row.slices) for row in rows] == [
        ("row-remap-pending", "1 x 3g.40gb, 2 x 1g.10gb"),
        ("", "2 x 3g.40gb"),
    ]


@pytest.mark.parametrize(
    ("switches", "service", "states", "waited"),
    [
        (4, ["active"], ["In Progress", "In Progress", "Completed"], 10),
        (4, ["active"], ["In Progress"], 60),
        (6, ["activating", "active"], ["N/A"], 5),
        (4, ["failed"], ["In Progress"], 0),
        (0, ["inactive"], ["In Progress"], 0),
    ],
)
def test_the_proof_waits_for_the_fabric_within_its_limit(monkeypatch, switches, service, states, waited):
    pauses = []

    def now(answers):
        return answers[min(len(pauses), len(answers) - 1)]

    monkeypatch.setattr(gpus, "switches", lambda: switches)
    monkeypatch.setattr(gpus, "has_hidden_switches", lambda: False)
    monkeypatch.setattr(smi, "ask", lambda _: edited(("State", now(states))))
    monkeypatch.setattr(process, "run", lambda *_: process.Finished(0, now(service), ""))
    monkeypatch.setattr(fabric.time, "sleep", pauses.append)
    monkeypatch.setattr(fabric.time, "monotonic", lambda: sum(pauses))
    fabric.wait(60)
    assert sum(pauses) == waited
