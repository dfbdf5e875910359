"""A fix uses what the log tells, and is written for its reader."""

import re
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest

from cudafit.advice import logs, reader
from cudafit.advice.log_rules import RULES
from cudafit.advice.reader import NO_RIGHTS, ROOT, Reader
from cudafit.controller import variables
from cudafit.controller.cli import main, settings
from cudafit.controller.readers import Start
from cudafit.diagnose.logs import scan
from cudafit.model.causes import CAUSES
from cudafit.model.findings import finding
from cudafit.model.words import Cause
from cudafit.plan import document
from cudafit.portable import frame
from tests.support.planning import MATRIX, host

LOGS = tomllib.loads((Path(__file__).parent / "data" / "logs.toml").read_text())
IN_TORCH = 'File "/opt/my-env/lib/python3.11/site-packages/torch/nn/module.py", line 1\n'
OF_THAT_ENVIRONMENT = "--python /opt/my-env/bin/python --framework torch"


def findings(log, manager="apt"):
    return scan.explain([log.encode()], lambda cause, excerpt: logs.advise(cause, excerpt, manager, MATRIX)).findings


def fix_of(log, **options):
    fix = findings(log, **options)[0].fix
    return f"{fix.text} Run: {fix.command}"


@pytest.mark.parametrize(
    ("log", "words"),
    [
        (IN_TORCH + "OSError: libcudnn.so.9: cannot open shared object file", "cudafit fix " + OF_THAT_ENVIRONMENT),
        ("CUDA capability sm_120 is not compatible with the current PyTorch installation", "is 2.7.0+cu128"),
        ("nvcc fatal   : Unsupported gpu architecture 'compute_35'", "cuda==11.8 --compile"),
        ("nvcc fatal   : Unsupported gpu architecture 'compute_120'", "cuda==12.9 --compile"),
        ("NVRM: supported through the NVIDIA 470.xx Legacy drivers", "cudafit_driver=470"),
        (LOGS["toolkit-mismatch"][0], "cuda==11.8 --compile"),
        (LOGS["host-compiler-unsupported"][1], "install g++-11 && export CC=gcc-11"),
        ("No matching distribution found for torch==1.13.1+cu116", "https://download.pytorch.org/whl/cu116"),
        (
            "nvidia/550.1\nError! Your kernel headers for kernel 5.14.0-427.el9.x86_64",
            "kernel-devel-5.14.0-427.el9.x86_64 ",
        ),
        ("nvidia/550.1\nError! Your kernel headers for kernel 6.8.0-45-generic", "linux-headers-6.8.0-45-generic "),
        ("tensorflow.python.framework.errors_impl.NotFoundError: No algorithm worked!", "TF_FORCE_GPU_ALLOW_GROWTH"),
        (
            "XlaRuntimeError: RESOURCE_EXHAUSTED: Out of memory while trying to allocate",
            "XLA_PYTHON_CLIENT_PREALLOCATE",
        ),
        (LOGS["framework-import-failed"][0], "install 'numpy<2'"),
        (LOGS["framework-import-failed"][2], "install 'numpy<2.6'"),
        ("Could not locate zlibwapi.dll. Please make sure it is in your library path!", "on PATH, ahead of any other"),
    ],
)
def test_a_fix_uses_what_the_log_holds(log, words):
    assert words in fix_of(log)


FAULTS = [log for cause, of_cause in LOGS.items() if cause != "none" for log in of_cause]


def test_a_log_of_pytorchs_gets_no_advice_for_tensorflow_nor_one_of_dnfs_for_apt():
    plain = [
        log
        for log in FAULTS
        if not re.search("tensorflow|algorithm|dso_loader|gpu_device|_bfc|OOM when|Blas|Dst ", log, re.I)
    ]
    assert [log for log in plain if re.search("tensorflow|TF_|keras", fix_of(IN_TORCH + log), re.I)] == []
    of_any_system = [
        log for log in FAULTS if not re.search(r"apt|dpkg|Depends|[EW]: |ubuntu|generic|debian", log, re.I)
    ]
    assert [log for log in of_any_system if re.search(r"\bapt|initramfs -u", fix_of(log, manager="dnf"))] == []


def test_replacing_the_gpu_is_advised_only_for_damaged_memory_and_after_a_check():
    assert {log for log in FAULTS if re.search("replace[d]? (the )?GPU|GPU replaced", fix_of(log))} <= {
        log for log in FAULTS if re.search("ECC|: (48|64|95)", log)
    }
    assert "If `nvidia-smi -q -d ROW_REMAPPER`" in fix_of("NVRM: Xid (PCI:0000:3b:00): 64, pid=1")


def test_every_command_is_sound_for_the_shell_and_for_cudafit():
    commands = {one.fix.command for log in FAULTS for one in findings(IN_TORCH + log) + findings(log)}
    commands = (commands | {cause.command for cause in CAUSES.values()}) - {None}
    subprocess.run(["bash", "-n"], input="\n".join(commands), text=True, check=True)
    for command in (command for command in commands if command.startswith("cudafit ")):
        words = shlex.split(re.sub(r"\$\(.*\)", "12.6", command.split(" && ")[0]))[1:]
        options = frame.parser(main.COMMANDS).parse_args(words)
        if words[0] == "install":
            request = variables.parse(settings.named(options))
            if "cuda==" in command:
                document.describe(request, host().survey.host, {}, MATRIX)


def test_every_value_that_a_rule_names_is_there():
    told = logs.Clues("torch", "apt", "/env/bin/python", False)
    for rule in (rule for rules in RULES.values() for rule in rules):
        values = logs._values(told, dict.fromkeys(re.compile(rule.when).groupindex, "86"), MATRIX)
        assert "{" not in rule.text.format(**values)
        assert (rule.command or "true").format(**values) or "toolkit_for_it" in rule.command


def test_a_path_in_a_log_stays_text():
    log = "/tmp/$(reboot)/x;y/lib/python3.11/site-packages/torch/a.so: libcudnn.so.9: cannot open shared object file"
    assert findings(log)[0].fix.command == "cudafit fix --framework torch"


def test_public_reports(request):
    folder = request.config.getoption("cases") or pytest.skip("--cases names no folder")
    wrong = []
    for case in (case for file in Path(folder).glob("*.toml") for case in tomllib.loads(file.read_text())["case"]):
        named = findings(case["log"])
        cause, fix = (named[0].cause, fix_of(case["log"])) if named else ("none", "")
        says = all(re.search(pattern, fix, re.I) for pattern in case.get("says", []))
        if cause != case["cause"] or not says or any(re.search(one, fix, re.I) for one in case.get("never", [])):
            wrong.append((case.get("report"), cause, fix))
    assert wrong == []


def rewritten(command, who):
    return reader.rewrite([finding(Cause.LIBRARY_MISSING, "Seen.", "Do it.", command)], who)[0].fix


PLAYBOOKS = Reader(playbooks={"site": "play site.yml", "repair": "play repair.yml"})
ONE_FILE = Reader("python3 /home/a/cudafit.pyz", is_portable=True)


@pytest.mark.parametrize(
    ("command", "who", "pasted"),
    [
        ("cudafit fix --python /e", Reader("/src/.venv/bin/cudafit"), "/src/.venv/bin/cudafit fix --python /e"),
        ("cudafit fix", ONE_FILE, "python3 /home/a/cudafit.pyz fix"),
        ("cudafit install cuda==12.6", Reader(rights=NO_RIGHTS), "cudafit install cuda==12.6 --scope user"),
        ("cudafit repair", Reader(scope="user"), "cudafit install --scope user"),
        ("echo a | sudo tee b && sudo c", Reader(rights=ROOT), "echo a | tee b && c"),
        ("cudafit repair", PLAYBOOKS._replace(scope="user"), "play site.yml -e cudafit_scope=user"),
        ("cudafit install -e a=b && sudo c", PLAYBOOKS, "play site.yml -e a=b && sudo c"),
        (
            "cudafit repair --python '/a && b' --adopt",
            PLAYBOOKS,
            """play repair.yml -e cudafit_adopt=true -e '{"cudafit_frameworks": [{"python": "/a && b"}]}'""",
        ),
    ],
)
def test_a_command_is_written_for_its_reader(command, who, pasted):
    assert rewritten(command, who).command == pasted


@pytest.mark.parametrize(
    ("command", "who", "words"),
    [
        ("sudo reboot", Reader(rights=NO_RIGHTS), "send your admin"),
        ("cudafit repair", Reader("/home/a/cudafit", rights=NO_RIGHTS), "send your admin"),
        ("cudafit repair", ONE_FILE, "With the cudafit package"),
        ("cudafit fix", PLAYBOOKS, "On that host"),
    ],
)
def test_a_command_that_its_reader_cannot_run_is_not_offered_to_paste(command, who, words):
    fix = rewritten(command, who)
    assert (fix.command, words in fix.text, fix.text.endswith(": " + command)) == (None, True, True)


def test_a_playbooks_command_keeps_the_inventory_and_the_settings_and_no_secret(monkeypatch):
    monkeypatch.delenv("ANSIBLE_CONFIG", raising=False)
    settings = ["cudafit_prefix=/data", "@lab.yml", "cudafit_proxy=p", "cudafit_repo_url=http://a:b@c", "password=x"]
    options = {"inventory": ["/my lab"], "become_ask_pass": True, "extra_vars": settings}
    for project, playbook in {
        "/src": "/src/playbooks/site.yml",
        "/ansible_collections/c": "cudafit.stack.site",
    }.items():
        words = shlex.split(Start(Path(project), options, "").reader_of(["a", "b"], "system").playbooks["site"])
        assert words[1:] == ["-i", "/my lab", "--limit", "a,b", "-K", "-e", settings[0], "-e", settings[1], playbook]
