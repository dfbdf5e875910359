"""The command's help, its completion in real shells, and its progress."""

import io
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import yaml

from cudafit.controller.cli import events, main, progress
from cudafit.controller.cli.events import Event
from cudafit.controller.cli.meter import Meter, Reading
from cudafit.controller.cli.tracker import Tracker
from cudafit.model.plan import Size, Step
from cudafit.model.request import CHOICES
from cudafit.portable import frame, heartbeat, text
from cudafit.stack import profile
from cudafit.state import own_prefixes
from cudafit.system import paths
from tests.support.hosts import CHECKOUT

PARSER = frame.parser(main.COMMANDS)
COMMANDS = PARSER._subparsers._group_actions[0].choices
STEPS = [
    Step("driver", "", ""),
    Step("cudnn", "", "", size=Size(4000, 9000)),
    Step("framework", "", "", size=Size(1000, 4000)),
]


def test_a_bare_command_shows_help_with_three_examples_that_parse(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert main.main([]) == 0
    lines = capsys.readouterr().out.splitlines()
    examples = [line.strip().partition("  ")[0].split()[1:] for line in lines if line.startswith("  cudafit ")]
    assert [PARSER.parse_args(words).command for words in examples] == ["install", "install", "doctor"]
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize("name", COMMANDS)
def test_each_option_says_what_it_does_and_lists_its_choices(name):
    for action in COMMANDS[name]._actions:
        assert len(action.help.split()) >= 4, action.dest
        if action.dest in CHOICES:
            assert re.findall(r"\w+", action.metavar) == list(CHOICES[action.dest])


def test_the_version_is_that_of_the_package_and_the_collection(capsys):
    with pytest.raises(SystemExit):
        main.main(["--version"])
    of_package = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    assert capsys.readouterr().out == f"cudafit {of_package}\n"
    assert yaml.safe_load((CHECKOUT / "galaxy.yml").read_text())["version"] == of_package


def test_provision_has_help_of_its_own():
    shown = subprocess.check_output([sys.executable, CHECKOUT / "scripts/provision", "--help"], text=True)
    assert ("-e cudafit_frameworks=" in shown, "--vault" in shown) == (True, False)


def completions(shell, typed, tmp_path):
    """Those that a real shell offers, where a stand-in for `cudafit list` names two stacks."""
    real = Path(sys.executable).with_name("cudafit")
    (tmp_path / "cudafit").write_text(f'#!/bin/sh\n[ "$1" = list ] || exec {real} "$@"\nprintf "vision\\nspeech\\n"\n')
    (tmp_path / "cudafit").chmod(0o755)
    scripts = {
        "bash": f'eval "$(cudafit completion bash)"; COMP_WORDS=({typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1));'
        ' $(complete -p cudafit | sed -E "s/.*-F ([^ ]+).*/\\1/"); printf "%s\\n" "${COMPREPLY[@]}"',
        "fish": f"cudafit completion fish | source; complete -C '{typed}'",
    }
    variables = {**os.environ, "PATH": f"{tmp_path}:{os.defpath}", "HOME": str(tmp_path)}
    done = subprocess.run([shell, "-c", scripts[shell]], env=variables, cwd=tmp_path, capture_output=True, text=True)
    return [line.split()[0] for line in done.stdout.splitlines() if line]


@pytest.mark.parametrize("shell", ["bash", "fish"])
def test_a_shell_completes_commands_options_choices_and_stacks(shell, tmp_path):
    if not os.path.exists("/usr/bin/" + shell):
        pytest.skip(f"{shell} is not installed")
    wanted = {"unin": "uninstall", "install --too": "--toolkit", "install --source wh": "wheels", "run vi": "vision"}
    assert {typed: completions(shell, "cudafit " + typed, tmp_path) for typed in wanted} == {
        typed: [word] for typed, word in wanted.items()
    }


def test_zsh_takes_its_script(capsys, tmp_path):
    if not os.path.exists("/usr/bin/zsh"):
        pytest.skip("zsh is not installed")
    main.main(["completion", "zsh"])
    (tmp_path / "script").write_text(capsys.readouterr().out)
    loading = 'autoload -U compinit; compinit -u -D; eval "$(<script)"; $precmd_functions; print $_comps[cudafit]'
    assert subprocess.check_output(["zsh", "-f", "-c", loading], cwd=tmp_path, text=True).strip() == "_shtab_cudafit"


def test_long_lines_are_broken_between_words_and_commands_are_not(monkeypatch):
    monkeypatch.setenv("COLUMNS", "20")
    command = "  Run: cudafit fix --python /home/alice/env"
    assert text.fitted(["  Fix: Have it load them first.", command]) == [
        "  Fix: Have it load",
        "    them first.",
        command,
    ]


def states(*happenings):
    tracker = Tracker(STEPS, Meter("/nowhere", STEPS))
    for kind, step in happenings:
        tracker.take(events.parse(Event(kind, step).line()))
    return {row.step: row.state for row in tracker.rows}


def test_steps_that_are_not_due_change_nothing_and_the_proof_joins_the_list():
    passed = [(events.WORKING, step) for step in ("", "repository", "driver", "fabric", "", "cudnn")]
    assert states(*passed) == {"driver": "done", "cudnn": "working", "framework": "waiting"}
    assert states(*passed, (events.FAILED, ""), (events.ENDED, "")) == {
        "driver": "done",
        "cudnn": "failed",
        "framework": "not run",
    }
    proving = states(*passed, (events.WORKING, "framework"), (events.WORKING, events.PROOF))
    assert list(proving.items())[-2:] == [("framework", "done"), ("proof", "working")]


def test_a_pipe_is_never_silent_for_thirty_seconds(monkeypatch):
    now, stream = [100.0], io.StringIO()
    monkeypatch.setattr(progress.time, "monotonic", lambda: now[0])
    tracker = Tracker(STEPS, Meter("/nowhere", STEPS))
    lines = progress.Lines(tracker, stream)
    lines.update(tracker.take(Event(events.WORKING, "driver")))
    for _ in range(70):
        now[0] += 1
        lines.update([])
    assert [line.split()[0] for line in stream.getvalue().splitlines()] == ["0:00", "0:25", "0:50"]
    assert heartbeat.clock(3725) == "62:05"


def test_the_meter_counts_what_arrives_and_does_not_forget_what_was_used(tmp_path):
    fetched, cache = Path(paths.fetched(str(tmp_path))), Path(paths.cache(str(tmp_path)), "alice")
    for directory in (fetched, cache / "archive-v0/old", cache / ".tmpAbCdEf"):
        directory.mkdir(parents=True)
    (cache / "archive-v0/old/file").write_bytes(bytes(700))
    meter = Meter(str(tmp_path), STEPS)
    (fetched / "cudnn.whl.part").write_bytes(bytes(3000))
    assert meter.read()[:2] == (3000, 5000)
    (fetched / "cudnn.whl.part").rename(fetched / "cudnn.whl")
    (cache / ".tmpAbCdEf/file").write_bytes(bytes(2000))
    assert meter.read().arrived == 3500
    (fetched / "cudnn.whl").unlink()
    (cache / ".tmpAbCdEf").rename(cache / "archive-v0/new")
    assert meter.read().arrived == 3500
    assert str(Reading(500_000_000, 2_100_000_000, 25e6)) == "500 MB of about 2.1 GB, 25 MB/s, 1:04 left"


def test_a_prefix_of_ones_own_is_found_by_its_login_line_or_its_kernel(tmp_path):
    (tmp_path / ".profile").write_text(f"it's broken # cudafit\n{profile.login_line('/data/my gpu/profile.sh')}\n")
    for name, content in {
        "ours": '{"argv": ["/scratch/a/stacks/torch-2.7.1/run"]}',
        "torn": "{",
        "other": '{"argv": ["python"]}',
    }.items():
        (tmp_path / ".local/share/jupyter/kernels" / name).mkdir(parents=True)
        (tmp_path / ".local/share/jupyter/kernels" / name / "kernel.json").write_text(content)
    assert own_prefixes.of(str(tmp_path)) == [f"{tmp_path}/.local/share/cudafit", "/data/my gpu", "/scratch/a"]
