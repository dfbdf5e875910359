"""Seeded properties: the planner, the ordering of versions, the snippet and the ledger."""

import copy
import json
import os
import random
import shutil
import subprocess

import pytest

from cudafit.fit import hardware, requirement
from cudafit.model import versions
from cudafit.model.findings import Fault
from cudafit.model.host import Driver, Package
from cudafit.model.request import Request
from cudafit.packages import managers
from cudafit.packages.kinds import DRIVER_PACKAGE
from cudafit.stack import profile
from cudafit.state import ledger_store
from tests.support.carrying_out import applied
from tests.support.planning import KERNEL, MATRIX, ROWS, host, plan, uninstall_plan

GPUS = ("K80", "GTX 980", "GTX 1080 Ti", "V100", "T4", "A100", "H100", "B200", "RTX 5090")


def plans(seed, count):
    """Random requests on random hosts, less those that are refused, each of which must say what to do."""
    chance = random.Random(seed)
    for _ in range(count):
        driver = chance.choice(["", "", "470.82", "535.104.05", "580.95.05"])
        facts = {"driver": Driver(driver, driver, "proprietary", "runfile", [KERNEL])} if driver else {}
        held = {"libcudnn8": Package("8.9.7.29-1+cuda11.8", held=True)} if chance.random() < 0.2 else {}
        gpus = chance.sample(GPUS, chance.randint(0, 2))
        machine = host(*gpus, packages=held, wsl=chance.random() < 0.2, systemd=True, **facts)
        names = chance.choices(["tensorflow", "tensorflow", "torch", "jax"], k=chance.randint(1, 3))
        asked = [name + chance.choice(["==", "<=", ">="]) + chance.choice(sorted(ROWS[name])) for name in names]
        variables = {
            "source": chance.choice(["auto", "nvidia", "wheels", "conda"]),
            "profile": chance.choice(["system", "none"]),
            "driver": chance.choice(["auto", "auto", "skip", "570"]),
            **{name: chance.random() < 0.3 for name in ("health", "containers", "jupyter")},
        }
        try:
            yield machine, asked, variables, plan(machine, *asked, **variables)
        except Fault as fault:
            assert fault.fix, fault


def test_every_plan_meets_every_constraint():
    made_in_all = 0
    for machine, asked, variables, made in plans(1, 250):
        made_in_all += 1
        cards, driver = hardware.identify(machine.gpus, MATRIX), made["driver"]
        for wanted in map(requirement.parse, asked):
            its = [stack for stack in made["verify"] if stack["framework"].startswith(wanted.name)]
            assert any(wanted.admits(stack["version"]) for stack in its)
        for stack in made["verify"]:
            assert versions.major(stack["toolkit"]["version"]) == versions.major(stack["cuda"])
            assert versions.within(
                stack["cudnn"]["version"], stack["needs"]["cudnn_min"], stack["needs"]["cudnn_below"]
            )
            assert not (cards and driver["version"]) or versions.within(driver["version"], stack["needs"]["driver"])
            for row in (card.generation for card in cards):
                assert versions.within(stack["cuda"], "0", row.cuda_below)
                assert versions.within(stack["cudnn"]["version"], "0", row.cudnn_below)
        for row in (card.generation for card in cards if driver["action"] == "install"):
            assert versions.major(driver["version"]) <= (row.max_branch or 999)
            assert driver["module"] == (row.module or driver["module"])
        claimed = made["ledger"]["packages"]
        assert not set(claimed) & set(machine.packages)
        if machine.wsl or machine.driver.origin or variables["driver"] == "skip":
            assert not any(map(DRIVER_PACKAGE.match, claimed))
    assert made_in_all > 80


def test_every_ledger_that_a_plan_makes_is_sound_and_an_uninstall_takes_all_that_it_lists():
    for machine, _, _, made in plans(2, 120):
        after, stored = applied(machine, made)
        assert ledger_store.damage({**stored, "unfinished": made["ledger"]["unfinished"]}) == ""
        going = uninstall_plan(stored, after, Request())["removal"]
        for name, part in (("purge", "packages"), ("trees", "trees"), ("files", "files"), ("edits", "edits")):
            assert set(going[name]) == set(stored[part])


def damaged(value, chance):
    """A copy in which one thing, at any depth, is gone or is something else."""
    if isinstance(value, dict | list) and value and chance.random() < 0.85:
        changed = copy.copy(value)
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if chance.random() < 0.15:
            taken = changed.pop(key)
            if isinstance(value, dict) and chance.random() < 0.5:
                changed[chance.choice(["/etc/passwd", "/usr/bin/sudo"])] = taken
        else:
            changed[key] = damaged(value[key], chance)
        return changed
    return chance.choice([None, 0, True, "", "/", "/usr", "/opt/cudafit/../../etc", "/home", [], ["/etc"], {}])


def test_a_damaged_ledger_stops_the_run_or_removes_nothing_more(tmp_path):
    machine, chance, refused = host("T4", systemd=True), random.Random(3), 0
    after, stored = applied(machine, plan(machine, "tensorflow==2.16.1", "torch", health=True))
    sound = uninstall_plan(stored, after, Request())["removal"]
    for _ in range(1500):
        (tmp_path / "ledger.json").write_text(json.dumps(damaged(stored, chance)))
        try:
            opened = ledger_store.load(str(tmp_path / "ledger.json"))
        except Fault as fault:
            refused += 1
            assert (fault.cause, "move it aside" in fault.fix) == ("ledger-unreadable", True)
            continue
        going = uninstall_plan(opened, after, Request())["removal"]
        for name in ("purge", "remove", "trees", "files"):
            assert set(going[name]) <= set(sound[name])
    assert 700 < refused < 1500


def random_version(chance, signs):
    def part():
        return chance.choice("0129") + "".join(
            chance.choices(["0", "1", "10", "a", "B", *signs], k=chance.randint(0, 4))
        )

    return chance.choice(["", "", "0:", "1:"]) + part() + "-" + part()


def dpkg_says(pairs):
    script = "while read a b; do if dpkg --compare-versions $a lt $b; then echo -1; else "
    script += "dpkg --compare-versions $a eq $b; echo $?; fi; done"
    return subprocess.check_output(["sh", "-c", script], input="".join(f"{a} {b}\n" for a, b in pairs), text=True)


def rpm_says(pairs):
    listed = ",".join(f'{{"{a}","{b}"}}' for a, b in pairs)
    lua = f'%{{lua: for _, pair in ipairs({{{listed}}}) do print(rpm.vercmp(pair[1], pair[2]) .. " ") end}}'
    return subprocess.check_output(["rpm", "--eval", lua], text=True)


@pytest.mark.parametrize(
    ("manager", "tool", "says", "signs"), [("apt", "dpkg", dpkg_says, "..+~"), ("dnf", "rpm", rpm_says, ".._~^")]
)
def test_versions_are_ordered_as_the_package_manager_orders_them(manager, tool, says, signs):
    if not shutil.which(tool):
        pytest.skip(f"{tool} is not installed")
    chance, pairs = random.Random(4), []
    for _ in range(600):
        one, other = (random_version(chance, signs) for _ in range(2))
        near = one + chance.choice(["", "0", "~1", ".0", "a", signs[-1]])
        pairs.append((one, chance.choice([other, near, one.partition("-")[0] + "-" + other.partition("-")[2]])))
    keys = [[managers.ALL[manager].version_key(version) for version in pair] for pair in pairs]
    ours = [(one > other) - (one < other) for one, other in keys]
    assert list(zip(pairs, ours, strict=True)) == list(zip(pairs, map(int, says(pairs).split()), strict=True))


@pytest.mark.parametrize(
    ("shell", "ending"), [("dash", "sh"), ("bash", "sh"), ("zsh", "sh"), ("fish", "fish"), ("tcsh", "csh")]
)
def test_the_snippet_keeps_any_directory_as_text_and_adds_it_once(tmp_path, shell, ending):
    if not shutil.which(shell):
        pytest.skip(f"{shell} is not installed")
    chance, file = random.Random(5), tmp_path / f"snippet.{ending}"
    words = [*" '\"\\$`*?[]{}()<>|&#!~%=,-\té", "$(touch x)", "a"]
    for _ in range(25):
        ours, theirs = (f"{tmp_path}/{side}" + "".join(chance.choices(words, k=6)) for side in "ab")
        os.mkdir(ours)
        before = chance.choice([[], [theirs], [theirs, ours], [ours + "x"]])
        settings = profile.Settings(ours, [], [ours], memory_growth=False)
        file.write_text(profile.text_for(str(file), settings))
        source = "." if ending == "sh" else "source"
        script = f"{source} {file}\n{source} {file}\nprintenv CUDA_HOME\nprintenv LD_LIBRARY_PATH\n"
        variables = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(tmp_path),
            "LC_ALL": "C.UTF-8",
            "LD_LIBRARY_PATH": ":".join(before),
        }
        done = subprocess.run([shell], input=script, env=variables, cwd=tmp_path, capture_output=True, text=True)
        expected = ":".join(before if ours in before else [ours, *before])
        assert (done.stdout, done.stderr, (tmp_path / "x").exists()) == (f"{ours}\n{expected}\n", "", False)
