"""Where a run is caught: after a task, or inside a download, dpkg or the build of an environment."""

import contextlib
import os
import shlex
import time
from dataclasses import dataclass


def wait_for(holds, run):
    deadline = time.time() + 300
    while not holds():
        assert run.poll() is None and time.time() < deadline, "the run never got there"
        time.sleep(0.05)


@dataclass
class Point:
    name: str
    boundary = ""

    def arm(self, host, server):
        """Before the run starts."""

    def await_run(self, host, server, run):
        raise NotImplementedError

    def release(self, host, server):
        """Let a step that has outlived its controller go on."""


@dataclass
class After(Point):
    boundary: str = ""

    def await_run(self, host, server, run):
        wait_for(lambda: os.waitid(os.P_PID, run.pid, os.WSTOPPED | os.WNOHANG), run)


@dataclass
class InDownload(Point):
    pattern: str

    def arm(self, host, server):
        server.fault(self.pattern, "stall", times=1)

    def await_run(self, host, server, run):
        wait_for(server.reached.is_set, run)

    def release(self, host, server):
        server.mend()


@dataclass
class InScript(Point):
    """Such as libcublas-12-5-preinst. The stand-in packages' scripts wait at a gate."""

    script: str

    def arm(self, host, server):
        host.run(f"touch /run/gate-{self.script}")

    def await_run(self, host, server, run):
        wait_for(lambda: host.exists("/run/reached"), run)

    def release(self, host, server):
        host.attempt(f"rm /run/gate-{self.script}")


_FREEZE = """import glob, os, signal, sys, time
while not glob.glob(sys.argv[1]):
    time.sleep(0.001)
for comm in glob.glob("/proc/[0-9]*/comm"):
    try:
        if open(comm).read().startswith(sys.argv[2]):
            os.killpg(int(comm.split("/")[2]), signal.SIGSTOP)
            open("/run/reached", "w").write(comm.split("/")[2])
    except OSError:
        pass
"""


@dataclass
class InBuild(InScript):
    """The program is frozen once a file that matches the pattern in `script` is there."""

    program: str = "uv-"

    def arm(self, host, server):
        host.write("/run/freeze.py", _FREEZE)
        host.run(f"systemd-run --quiet --nice=-15 python3 /run/freeze.py {shlex.quote(self.script)} {self.program}")

    def release(self, host, server):
        with contextlib.suppress(AssertionError):  # the host has been ended
            host.run("kill -CONT -- -$(cat /run/reached)")
