"""What a killed controller leaves on a host. A module at work is waited for, and one that never began is not."""

import json
import socket
import subprocess
import time

import pytest

from cudafit.model import codec
from cudafit.state.lease import Lease, RunId
from cudafit.system import paths

from .points import wait_for

# As in Ansible's payload, the archive stands on one line, which is longer than a pipe holds.
HALF_A_MODULE = "zip_data='" + "UEsDBBQA" * 25_000
WHOLE_MODULE = "import time; time.sleep(600)\n"
MODULES = "pgrep -f '^/usr/bin/python3$'"


@pytest.fixture
def send_and_die(host, tmp_path):
    """Pipes text into a step's Python as Ansible does, and kills that ssh. The shared connection outlives it."""
    shared = ("-o", f"ControlPath={tmp_path}/ssh")
    dead_run = RunId(socket.gethostname(), 1, "not when that process started")
    host.write(paths.LEASE, json.dumps(codec.dump(Lease(dead_run, time.time()))))

    def send(text):
        command = [*host.ssh("admin", *shared), "sudo CUDAFIT_STEP=1 /usr/bin/python3"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as client:
            client.stdin.write(text)
            client.stdin.flush()
            wait_for(lambda: host.attempt(MODULES).returncode == 0, client)
            client.kill()
            client.wait()

    with subprocess.Popen(host.ssh("admin", *shared, "-M", "-N"), stdin=subprocess.DEVNULL) as connection:
        try:
            wait_for((tmp_path / "ssh").exists, connection)
            yield send
        finally:
            connection.terminate()


@pytest.mark.sample
def test_a_module_that_came_only_in_part_does_not_keep_the_host_busy(host, play, send_and_die):
    send_and_die(HALF_A_MODULE)
    run = play(frameworks="none", driver="skip", lock_timeout=2)
    assert (run.returncode, run.causes.count("host-busy")) == (0, 0)
    assert host.run(MODULES)  # which still stands there, so the run did meet it


def test_a_module_that_is_at_work_keeps_the_host_busy(play, send_and_die):
    send_and_die(WHOLE_MODULE)
    run = play(lock_timeout=2)
    assert (run.status, run.causes) == ("refused", ["host-busy"])
    assert "still at work" in run.told
