"""Work that is done as another account, in a process of its own."""

import os
import pwd
import select
import signal
import subprocess
import sys
from pathlib import Path

import cudafit

DIES_BEFORE_THE_ANSWER = """
import os, signal, sys
from cudafit.system import process

def work():
    print(os.getpid(), flush=True)
    os.kill(os.getppid(), signal.SIGKILL)
    return "more than a pipe holds" * 100000

process.as_user(sys.argv[1], work)
"""


def test_it_ends_when_nobody_is_left_to_read_its_answer():
    command = [sys.executable, "-c", DIES_BEFORE_THE_ANSWER, pwd.getpwuid(os.geteuid()).pw_name]
    with subprocess.Popen(command, cwd=Path(cudafit.__file__).parents[1], stdout=subprocess.PIPE) as caller:
        worker = int(caller.stdout.readline())
        has_ended = bool(select.select([caller.stdout], [], [], 30)[0])  # its end closes the stream
        if not has_ended:
            os.kill(worker, signal.SIGKILL)
    assert has_ended
