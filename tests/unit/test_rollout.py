import os

import pytest

from cudafit.controller import rollout, variables
from cudafit.model.findings import Fault
from cudafit.model.host import Driver
from cudafit.model.request import Request
from cudafit.state import kept_plan
from cudafit.system import schedulers
from cudafit.system.files import write_json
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
    "change",
    [
        lambda path: path.unlink(),
        lambda path: path.chmod(0),
        lambda path: os.utime(path, (1, 1)),
        lambda path: path.with_name("new.so").touch(),
    ],
)
def test_a_kept_answer_holds_for_its_key_until_a_watched_file_changes(tmp_path, change):
    (tmp_path / "a.so").touch()
    watched, kept = kept_plan.Watched([f"{tmp_path}/*.so"], [], []), str(tmp_path / "settled.json")
    write_json(kept, {"state": kept_plan.state("key", watched), "watched": watched._asdict(), "answer": {"due": False}})
    assert (kept_plan.recall(kept, "key"), kept_plan.recall(kept, "other")) == ({"due": False}, None)
    change(tmp_path / "a.so")
    assert kept_plan.recall(kept, "key") is None


@pytest.mark.parametrize(
    ("state", "reason"), [("IDLE+CLOUD+POWER_DOWN", None), ("MIXED+DRAIN", "fan"), ("DOWN*+NOT_RESPONDING", "fan")]
)
def test_only_some_of_slurms_flags_take_a_node_out_of_service(tmp_path, state, reason):
    (tmp_path / "scontrol").write_text(
        f"#!/bin/sh\necho ' State={state} NextState=DOWN'; echo ' Reason=fan [root@now]'\n"
    )
    (tmp_path / "scontrol").chmod(0o755)
    assert schedulers.Slurm(str(tmp_path)).reason() == reason
