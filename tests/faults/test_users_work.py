"""No run takes away what someone is using, or has added."""

import pytest

from tests.support import disguises, snapshot

OLD = "/opt/cudafit/envs/tensorflow-2.18.0"
HOME = "/opt/cudafit/stacks/tensorflow-2.18.0"
SITE = OLD + "/lib/python3.11/site-packages"
SAVED = "/opt/cudafit/saved/tensorflow-2.18.0"
UPGRADE = {"frameworks": "tensorflow==2.18.1", "prune": True, "source": "wheels"}
UNINSTALL = "playbooks/uninstall.yml"


@pytest.fixture
def installed(host, play):
    assert play(source="wheels").status == "no-gpu"


def start_job(host):
    host.run(f"systemd-run -q --unit job --uid alice {OLD}/bin/python -c 'import time; time.sleep(3000)'")


@pytest.mark.sample
def test_an_old_stack_stays_until_the_new_one_is_proven_and_its_job_has_ended(host, play, installed):
    run = play("--skip-tags", "verify", **UPGRADE)
    assert (run.status, run.causes, host.exists(OLD)) == ("unproven", ["stack-kept"], True)

    start_job(host)
    run = play(**UPGRADE)
    assert (run.status, "in use by python" in run.told, host.exists(OLD)) == ("no-gpu", True, True)

    host.run("systemctl stop job")
    assert (play(**UPGRADE).causes, host.exists(OLD)) == ([], False)


def test_it_stays_while_the_new_driver_waits_for_a_reboot(host, play, installed):
    disguises.bare_metal(host, disguises.T4)
    host.run("echo updates/dkms/nvidia.ko: > /lib/modules/$(uname -r)/modules.dep")
    run = play(**UPGRADE)
    assert (run.status, "stack-kept" in run.causes, host.exists(OLD + "/bin/python")) == ("reboot-needed", True, True)


def test_a_stack_that_is_named_by_its_interpreter_or_borrowed_from_is_not_pruned(host, play, installed):
    run = play(frameworks={"python": OLD + "/bin/python"}, prune=True)
    assert (run.status, run.report["steps"]) == ("no-gpu", [])

    borrow = f"python3 -m venv --without-pip env && ln -s {SITE}/tensorflow* env/lib/python3.11/site-packages"
    host.run(borrow, user="alice")
    run = play(frameworks={"python": "/home/alice/env/bin/python"}, user="alice", adopt=True, prune=True)
    assert (run.status, run.causes, host.exists(SITE + "/tensorflow/__init__.py")) == ("no-gpu", ["stack-kept"], True)


def test_what_was_added_is_named_in_the_plan_and_kept(host, play, installed):
    record = "torchvision/__init__.py,,0\n"
    for name, text in {"INSTALLER": "pip\n", "RECORD": record, "../torchvision/__init__.py": ""}.items():
        host.write(f"{SITE}/torchvision-0.22.1.dist-info/{name}", text)
    host.write(OLD + "/notes.ipynb", "my notes")
    host.write(SITE + "/mine.py", "my code")
    host.write(HOME + "/lib64/libmine.so", "my library")
    run = play("--check", **UPGRADE)
    assert [
        name for name in ("torchvision==0.22.1", "notes.ipynb", "mine.py", "libmine.so") if name not in run.told
    ] == []

    assert (play(**UPGRADE).causes, host.exists(OLD)) == (["work-saved", "work-saved"], False)
    kept = host.run(f"cd {SAVED} && grep -r . | sort").splitlines()
    assert kept == [
        *("added-packages.txt:torchvision==0.22.1", "libmine.so:my library", "mine.py:my code", "notes.ipynb:my notes")
    ]


def test_a_rerun_keeps_files_in_a_stack_and_saves_one_that_is_in_the_way(host, play, installed):
    host.write(HOME + "/lib64/libmine.so", "my library")
    host.run(f"cd {HOME}/lib64 && ln -s $(readlink libcusolver.so.11) libcusolver.so.10")
    assert play().report["steps"] == []

    host.run(f"cd {HOME}/lib64 && rm libcufft.so.11 && echo my build > libcufft.so.11")
    run = play()
    assert (run.status, run.causes, host.run(f"cat {SAVED}/libcufft.so.11")) == ("no-gpu", ["file-edited"], "my build")
    assert host.exists(HOME + "/lib64/libmine.so") and host.exists(HOME + "/lib64/libcusolver.so.10")


def test_an_uninstall_warns_that_it_is_not_narrowed_and_waits_for_a_job(host, play):
    before = snapshot.take(host)
    play(frameworks=["tensorflow==2.18.0", "tensorflow==2.18.1"])
    start_job(host)
    run = play(playbook=UNINSTALL)
    assert run.stdout.index("does not narrow an uninstall") < run.stdout.index("List what nothing needs any more")
    assert (run.status, run.causes) == ("deferred", ["bad-request", "stack-kept"])
    assert "name them in cudafit_uninstall_stacks" in run.stdout
    assert host.run("ls /opt/cudafit/envs") == "tensorflow-2.18.0"
    host.run(f"{OLD}/bin/python -c 'import tensorflow, ctypes; ctypes.CDLL(\"libcudnn.so.9\")'", user="alice")

    host.run("systemctl stop job")
    assert (play(playbook=UNINSTALL).status, snapshot.differences(host, before)) == ("absent", [])
