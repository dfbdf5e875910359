"""From each of these states, running again is enough."""

import json
import os
import signal
import subprocess
from pathlib import Path

from tests.support import light
from tests.support.hosts import CHECKOUT, ansible_environment

ENV = "/opt/cudafit/envs/tensorflow-2.18.0"
SITE = ENV + "/lib/python3.11/site-packages"


def test_a_file_that_is_damaged_in_uvs_cache_too_is_fetched_again(host, play):
    play(source="wheels")
    assert host.run(f"stat -c %h {SITE}/tensorflow/__init__.py") == "2"
    host.run(f"truncate -s 10 {SITE}/tensorflow/__init__.py && rm -r {ENV}")
    assert play().status == "no-gpu"


def test_the_account_that_owned_the_environment_is_gone(host, play):
    host.run("useradd -m bob")
    own = {"source": "wheels", "env_owner": "user", "profile": "user"}
    assert play(user="bob", **own).status == "no-gpu"
    host.run("userdel -r bob")
    run = play(user="alice", **own)
    assert (run.status, "bob's account is gone" in run.stdout) == ("no-gpu", True)
    assert host.run(f"find {ENV} ! -user alice; find /opt/cudafit -nouser") == ""
    assert play(user="alice", **own).report["steps"] == []
    assert host.uninstall().report["status"] == "absent"


def test_the_run_that_loses_a_race_is_refused(host, server, play):
    """It has made its plan when the other takes the host."""
    command = host.playbook_command("site.yml", {**light.variables(server.url), "cudafit_source": "wheels"})
    variables = {**ansible_environment(), "PYTHONUNBUFFERED": "1"}
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen(command, cwd=CHECKOUT, env=variables, **options) as loser:
        try:
            assert any("Show what is due" in line for line in loser.stdout)
            os.killpg(loser.pid, signal.SIGSTOP)
            assert play(source="wheels").status == "no-gpu"
        finally:
            os.killpg(loser.pid, signal.SIGCONT)
        print(loser.stdout.read())
    assert (host.report()["status"], host.report()["findings"][0]["cause"]) == ("refused", "host-busy")
    assert play().report["steps"] == []


def test_a_ledger_that_lacks_optional_fields_is_run_from(host, play):
    play(jupyter=False)
    ledger = json.loads(host.run("cat /var/lib/cudafit/ledger.json"))
    (stack,) = ledger["stacks"]
    for record, name in [
        (stack, "kernel"),
        (stack, "requirement"),
        (stack["toolkit"], "kind"),
        (stack["toolkit"], "asked"),
    ]:
        del record[name]
    host.write("/var/lib/cudafit/ledger.json", json.dumps(ledger))
    assert [play(jupyter=False, **more).status for more in ({"parts": "verify"}, {"source": "wheels"})] == [
        "no-gpu"
    ] * 2


def test_an_environment_under_a_prefix_with_an_exclamation_mark_activates_in_csh(host, play):
    host.write("/usr/bin/tcsh", Path("/usr/bin/tcsh").read_bytes(), "755")
    assert play(source="wheels", prefix="/opt/it's new!stuff").status == "no-gpu"
    host.write(
        "/var/tmp/try.csh", "source /opt/it*/envs/*/bin/activate.csh\npython -c 'import sys; print(sys.prefix)'\n"
    )
    assert host.run("tcsh -f /var/tmp/try.csh", user="alice") == "/opt/it's new!stuff/envs/tensorflow-2.18.0"
