import contextlib
import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cudafit.model import codec
from cudafit.model.findings import Fault
from cudafit.model.host import Package
from cudafit.model.ledger import Claim, empty_ledger
from cudafit.model.request import Request
from cudafit.probe import proof
from cudafit.state import lease, ledger_store, runs, scope, snapshots
from cudafit.survey import drift
from cudafit.system import files, paths
from tests.support import fleet
from tests.support.carrying_out import applied
from tests.support.planning import as_ledger, host, plan, uninstall_plan


def test_what_was_there_is_recorded_first_and_comes_back(tmp_path):
    file, link, new = (tmp_path / name for name in ("cudafit-file", "cudafit-link", "deep/er/cudafit-new"))
    file.write_bytes(b"\xff theirs")
    file.chmod(0o600)
    link.symlink_to("elsewhere")
    path = str(tmp_path / "ledger.json")
    runs.begin(empty_ledger()._replace(files=dict.fromkeys(map(str, (file, link, new)))), path)
    link.unlink()
    for changed in (file, link, new):
        changed.write_text("ours")
    runs.begin(ledger_store.load(path), path)  # a second run does not take ours for theirs

    recorded = ledger_store.load(path)
    for name, before in recorded.files.items():
        snapshots.restore(name, before)
    assert (file.read_bytes(), file.stat().st_mode & 0o777) == (b"\xff theirs", 0o600)
    assert (os.readlink(link), new.exists()) == ("elsewhere", False)
    assert recorded.directories == [f"{tmp_path}/deep", f"{tmp_path}/deep/er"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "damaged"),
        ('{"format": 1', "damaged"),
        ("[]", "damaged"),
        ('{"format": 1}', "damaged"),
        ('{"format": 2}', "newer"),
    ],
)
def test_a_ledger_that_cannot_be_read_stops_the_run(tmp_path, text, words):
    (tmp_path / "ledger.json").write_text(text)
    with pytest.raises(Fault, match=words):
        ledger_store.load(str(tmp_path / "ledger.json"))


def test_reconciling_keeps_what_really_came():
    ledger = empty_ledger()._replace(packages={name: Claim(True, True) for name in ("came", "never-came")})
    now = {"old": Package("1", True), "came": Package("1"), "dependency": Package("1", True), "admins": Package("1")}
    assert set(runs.reconciled(ledger, ["old"], now).packages) == {"came", "dependency"}
    assert set(runs.reconciled(ledger, None, now).packages) == {"came"}


def test_a_live_run_keeps_others_out_and_a_killed_one_does_not(tmp_path):
    path, mine = str(tmp_path / "lease"), lease.identify(os.getpid())
    with subprocess.Popen(["sleep", "600"]) as other:
        theirs = lease.identify(other.pid)
        lease.take(theirs, None, [], path)
        alive = not lease.is_dead(theirs)
        other.kill()
    assert alive
    with pytest.raises(Fault, match="Another cudafit run"):
        lease.take(mine, None, [], path)
    assert lease.is_dead(theirs)
    assert not lease.is_dead(theirs._replace(controller="another"))
    lease.take(mine, theirs, [], path)
    assert lease.held_by(mine, path)


def test_a_report_keeps_the_hosts_of_earlier_runs(tmp_path):
    fleet.save(tmp_path, {"a": {"status": "ready"}, "b": {"status": "ready"}})
    path = fleet.save(tmp_path, {"b": {"status": "broken"}})
    assert json.loads(path.read_text()) == {"format": 1, "hosts": {"a": {"status": "ready"}, "b": {"status": "broken"}}}


def test_the_ledger_of_release_0_1_0_opens_whole_plans_and_uninstalls():
    """That release wrote it, on a host with a driver, a toolkit and a cuDNN from NVIDIA's repository."""
    path = Path(__file__).with_name("data") / "ledger-0.1.0.json"
    stored, opened = json.loads(path.read_text()), ledger_store.load(str(path))
    assert codec.dump(opened) == stored
    machine = host(packages={name: Package("1", not claim["root"]) for name, claim in stored["packages"].items()})
    going = uninstall_plan(opened, machine, Request())["removal"]
    assert (set(going["purge"]), going["trees"]) == (set(stored["packages"]), stored["trees"])
    made = plan(host(), "torch==2.7.1", ledger=opened, toolkit="runtime")
    assert made["ledger"]["stacks"][1] == stored["stacks"][0]


def test_nodes_that_share_a_prefix_add_to_one_ledger(tmp_path):
    state, start = paths.State(str(tmp_path), True), files.digest(empty_ledger())

    def intent(name, cuda="12"):
        made = plan(host(), name, scope="user", prefix=str(tmp_path), profile="none", jupyter=False)["ledger"]
        return as_ledger({**made, "stacks": [{**made["stacks"][0], "cuda": cuda}]})

    one, other = "torch==2.7.0", "torch==2.7.1"
    for name in (one, other, one):
        runs.open_shared(state, start, intent(name))
    recorded = ledger_store.load(state.ledger)
    assert [stack.framework for stack in recorded.stacks] == [one, other]
    assert sum("/envs/" in tree for tree in recorded.trees) == 2
    with pytest.raises(Fault, match="Another node has just fitted torch"):
        runs.open_shared(state, start, intent(one, "11"))


def test_they_take_turns_even_while_the_lock_is_being_removed(tmp_path):
    """With no ledger, each turn ends as an uninstall does."""
    state, count = paths.State(f"{tmp_path}/home/prefix/state", True), tmp_path / "count"
    count.write_text("0")

    def work(_):
        with scope.turn(state, [f"{tmp_path}/home", f"{tmp_path}/home/prefix"]):
            count.write_text(str(int(count.read_text()) + 1))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(200)))
    assert (count.read_text(), os.listdir(tmp_path)) == ("200", ["count"])


def test_a_ledger_and_a_report_of_format_1_open_whole(tmp_path):
    """An earlier release wrote them, for a host with a driver, containers and the health check, and a refused one."""
    data = Path(__file__).with_name("data")
    stored, opened = (
        json.loads((data / "ledger-format-1.json").read_text()),
        ledger_store.load(str(data / "ledger-format-1.json")),
    )
    assert codec.dump(opened) == stored
    report = json.loads((data / "report-format-1.json").read_text())
    (tmp_path / "report.json").write_text(json.dumps(report))
    assert json.loads(fleet.save(tmp_path, {}).read_text()) == report
    assert all(name in (tmp_path / "report.html").read_text() for name in ("node1", "node2", "unsupported-os"))


def test_a_driver_that_never_arrived_is_not_pinned():
    machine = host("T4")
    machine, first = applied(machine, plan(machine, driver="570"))
    cut = plan(machine, ledger=first, driver="580")["ledger"]
    again = plan(machine, ledger={**cut, "files": first["files"]})
    assert again["ledger"]["driver"]["pins"] == first["driver"]["pins"]


def without_each_key(value):
    """Yield a copy for each key at any depth, from which that key is gone."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        if isinstance(value, dict):
            yield {name: item for name, item in value.items() if name != key}
        for changed in without_each_key(value[key]):
            yield {**value, key: changed} if isinstance(value, dict) else [*value[:key], changed, *value[key + 1 :]]


@pytest.mark.parametrize("name", ["ledger-0.1.0.json", "ledger-format-1.json"])
def test_a_ledger_that_lacks_any_key_is_opened_or_named_as_damaged(tmp_path, name):
    stored = json.loads((Path(__file__).with_name("data") / name).read_text())
    machine, opened_in_all = host("T4", systemd=True), 0
    for variant in [stored, *without_each_key(stored)]:
        (tmp_path / "ledger.json").write_text(json.dumps(variant))
        try:
            opened = ledger_store.load(str(tmp_path / "ledger.json"))
        except Fault as fault:
            assert fault.cause == "ledger-unreadable"
            continue
        opened_in_all += 1
        assert proof.rests_on(Request(), machine, opened.stacks).paths
        assert all(drift.damage(opened.root, stack) for stack in opened.stacks)
        assert uninstall_plan(opened, machine, Request())["removal"]["trees"]
        for source in ("auto", "wheels"):
            with contextlib.suppress(Fault):
                plan(machine, ledger=opened, source=source, prune=True)
    assert opened_in_all > 20
