import pytest

from cudafit.controller import rollout, variables
from cudafit.controller.results import HostRun
from cudafit.model import codec
from cudafit.model.findings import Fault, finding, warning
from cudafit.model.host import Driver
from cudafit.model.plan import AfterProof, FileText, Plan, Step, WayBack
from cudafit.model.report import Agenda, Result
from cudafit.model.request import Request
from cudafit.model.words import Cause, Status
from cudafit.plan import rollback
from cudafit.system import schedulers
from tests.support.nvidia_packages import Package as Stanza
from tests.support.planning import NVIDIA, FakeIndex, host, packages, plan


@pytest.mark.parametrize(
    ("changing", "size", "batches"),
    [
        ("1" * 21, "25%", [1, 5, 5, 5, 5]),
        ("0011010", "2", [3, 3, 1]),
        ("111", "10%", [1, 1, 1]),
        ("000", "1", [3]),
    ],
)
def test_one_canary_and_then_batches_of_the_hosts_that_change(changing, size, batches):
    assert rollout.batches([one == "1" for one in changing], Request(batch_size=size)) == batches


@pytest.mark.parametrize(
    ("statuses", "budget", "stops"),
    [
        ([], "0", False),
        (["deferred"], "5", True),
        (["rolled-back"], "5", True),
        (["ready", "deferred"], "0", False),
        (["ready", "reboot-needed"], "0", True),
        (["ready", "broken", "unreachable"], "2", False),
        (["ready", "broken", "unreachable"], "5%", True),
    ],
)
def test_the_canary_must_be_proven_and_the_budget_holds_over_all_batches(statuses, budget, stops):
    assert (
        bool(rollout.stop({f"n{place}": one for place, one in enumerate(statuses)}, 20, Request(failure_budget=budget)))
        == stops
    )


@pytest.mark.parametrize(
    "given",
    [{"driver": 550.12}, {"batch_size": 0}, {"failure_budget": "101%"}, {"drain_command": "x"}, {"idle_command": "x"}],
)
def test_bad_settings_are_refused(given):
    with pytest.raises(Fault):
        variables.parse({"cudafit_" + name: value for name, value in given.items()})


def test_a_driver_for_an_nvswitch_host_is_one_that_has_its_fabric_manager():
    lacking = [one for one in NVIDIA if (one.name, one.version[:3]) != ("nvidia-fabricmanager", "580")]
    assert "nvidia-fabricmanager=580.95.05-0ubuntu1" in packages(plan(host("H100", switches=4)), "driver")
    assert plan(host("H100", switches=4), index=FakeIndex(lacking))["driver"]["version"] == "610.43.02"
    assert "fabric" not in str(plan(host("H100"))["steps"])


def test_a_driver_that_stays_gets_the_fabric_manager_of_its_version():
    machine = host("H100", switches=4, driver=Driver("535.183.01", "535.183.01", "open", "package"))
    offered = [Stanza("nvidia-fabricmanager-535", version) for version in ("535.183.01-1", "535.216.01-1")]
    assert packages(plan(machine, index=FakeIndex(NVIDIA + offered)), "fabric") == [
        "nvidia-fabricmanager-535=535.183.01-1"
    ]
    assert [found["cause"] for found in plan(machine)["findings"]] == ["fabric-manager-missing"]


@pytest.mark.parametrize(
    ("state", "reason"), [("IDLE+CLOUD+POWER_DOWN", None), ("MIXED+DRAIN", "fan"), ("DOWN*+NOT_RESPONDING", "fan")]
)
def test_only_some_of_slurms_flags_take_a_node_out_of_service(tmp_path, state, reason):
    (tmp_path / "scontrol").write_text(
        f"#!/bin/sh\necho ' State={state} NextState=DOWN'; echo ' Reason=fan [root@now]'\n"
    )
    (tmp_path / "scontrol").chmod(0o755)
    assert schedulers.Slurm(str(tmp_path)).reason() == reason


DUE = Agenda(due=True, steps=[Step("driver", "a driver", "it is too old")], way_back=WayBack([], False, "570", "auto"))
BUSY = Result(Status.DEFERRED, [warning(Cause.GPU_BUSY, "A job runs.", "Wait.")])
BROKEN = Result(Status.BROKEN, [finding(Cause.DRIVER_MISSING, "It is gone.", "Mend it.")])


@pytest.fixture
def begun():
    agendas = {"settled": Agenda(), "busy": DUE, "canary": DUE, "waits": DUE._replace(deferred=True), "next": DUE}
    return rollout.start(agendas, {**dict.fromkeys(agendas), "busy": BUSY}, Request())


def test_only_hosts_that_may_change_count_and_the_others_get_their_verdict_at_once(begun):
    assert (begun.changing, begun.serial) == (["canary", "next"], [3, 2])
    assert [one.cause for one in begun.entries["busy"].findings] == ["gpu-busy"]
    assert rollout.gate(begun, ["settled", "busy", "canary"], {}).turns == {
        "settled": rollout.Turn(drains=False, hindrance=None, releases=True),
        "canary": rollout.Turn(drains=True, hindrance=None, releases=True),
    }


@pytest.mark.parametrize(
    ("canary", "goes_on"), [({"canary": Status.READY}, True), ({"canary": Status.BROKEN}, False), ({}, False)]
)
def test_after_a_failed_or_lost_canary_no_node_is_drained(begun, canary, goes_on):
    outcome, turns = rollout.gate(begun, ["waits", "next"], canary)
    assert (outcome is None, turns) == (goes_on, {"next": rollout.Turn(goes_on, outcome, goes_on)})


def test_a_harmless_change_drains_nothing_and_is_no_canary_for_one_that_is_not():
    harmless = DUE._replace(disturbs=False)
    alone = rollout.start({"a": harmless, "b": harmless}, {"a": BUSY, "b": None}, Request())
    assert alone.changing == ["a", "b"]
    assert rollout.gate(alone, ["b"], {"a": Status.UNPROVEN}).turns == {"b": rollout.Turn(False, None, True)}
    assert rollout.gate(alone, ["b"], {"a": Status.BROKEN}).outcome.status == "deferred"
    mixed = rollout.start({"a": harmless, "b": DUE}, {"a": None, "b": None}, Request())
    turns = rollout.gate(mixed, ["a", "b"], {}).turns
    assert (mixed.changing, turns["a"].drains, turns["b"].drains) == (["b"], False, True)


def test_a_broken_node_goes_back_once_and_is_resumed_only_if_that_is_proven():
    first = rollout.judge(HostRun(DUE, proof=BROKEN), None, None, was_sound=True, may_go_back=True)
    assert (first.reason, first.way_back) == ("driver-missing", DUE.way_back)
    for back, status, reason in ((Result(Status.READY), "rolled-back", ""), (BROKEN, "broken", "driver-missing")):
        second = rollout.judge(HostRun(DUE, proof=back), None, first.entry, was_sound=False, may_go_back=True)
        assert (second.entry.status, second.reason, second.way_back) == (status, reason, None)


@pytest.mark.parametrize(("was_sound", "reason"), [(True, ""), (False, "deferred")])
def test_a_node_that_was_not_changed_is_resumed_only_if_it_was_sound(was_sound, reason):
    assert rollout.judge(HostRun(DUE), BUSY, None, was_sound, may_go_back=True).reason == reason


def test_the_prune_waits_for_a_proof_that_did_not_fail():
    previous = [FileText("/etc/profile.d/cudafit.sh", "old")]
    work = {"removal": {}, "profile": {"previous": codec.dump(previous), "loader": codec.dump(previous)}}
    made = codec.load(Plan, plan(host()))._replace(work=work)
    assert rollback.after_proof(made, Status.BROKEN) == AfterProof(previous, ldconfig=True, removes=False)
    assert rollback.after_proof(made, Status.READY) == AfterProof(removes=True)
