"""Kill runs on real test hosts, and see that a rerun and an uninstall reach the right state from there.

Run it as `python -m tests.faults.interrupt`. Inside a step the controller is killed, and then the host. At task
boundaries, where those differ in the lease alone, they take turns, and the next --seed swaps them.
"""

import argparse
import contextlib
import fnmatch
import io
import json
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.support import light, snapshot
from tests.support.faulty import FaultyServer
from tests.support.hosts import CHECKOUT, Host, ansible_environment, children

from .points import After
from .scenarios import HOME_PREFIX, SCENARIOS

ENDINGS = ("controller", "host")
PLACES = ("/home/alice", "/var/lib/cudafit", "/var/lib/prometheus")
# A clone's identity, and what holds times, boots or random names. The ledger is compared by its content.
VARYING = (
    *("/etc/hostname", "/etc/hosts", "/etc/ssh/sshd_config.d/test.conf", "/etc/.updated", "/etc/machine-id"),
    *("/opt/cudafit/cache/*", "/var/lib/cudafit/settled.json", "/var/lib/prometheus/*/cudafit.prom"),
    HOME_PREFIX + "/cache/*",
)
PRESENT_ONLY = (
    "*.pyc",
    "/var/lib/cudafit/*.json*",
    HOME_PREFIX + "/state/*",
    "*/tools-1.0.dist-info/*",
    "*/conda-meta/*",
)


def state(host):
    found = snapshot.take(host, *PLACES)
    facts = {
        path: "there" if any(fnmatch.fnmatch(path, one) for one in PRESENT_ONLY) else fact
        for path, fact in found["files"].items()
        if not any(fnmatch.fnmatch(path, one) for one in [*VARYING, *snapshot.EXCUSED])
    }
    stored = host.run(f"cat /var/lib/cudafit/ledger.json || cat {HOME_PREFIX}/state/ledger.json || echo {{}}")
    ledger = json.loads(re.sub(r'"boot": "[^"]*"', '"boot": ""', stored))
    ledger.pop("written", None)  # a history of contents
    return {
        **facts,
        **{f"package {name}": version for name, version in found["packages"].items()},
        **{f"mark {name}": "manual" for name in found["manual"]},
        **{f"ledger {name}": sorted(part) if name == "trees" else part for name, part in ledger.items()},
        "lease": host.exists("/run/cudafit.lease"),
        "loader": host.run("ldconfig -p | grep -E 'libcu(da|dnn|blas)'; true"),
    }


def compare(found, wanted):
    differing = sorted(name for name in {*found, *wanted} if found.get(name) != wanted.get(name))
    assert not differing, [(name, found.get(name), wanted.get(name)) for name in differing[:8]]


class Bench:
    """One scenario's host as it starts, with the states that an unbroken run and an uninstall must leave."""

    def __init__(self, name, server, stack):
        self.scenario, self.server = SCENARIOS[name], server
        settings = {
            "ANSIBLE_CALLBACK_PLUGINS": str(Path(__file__).with_name("callback")),
            "PACKED_MODULES": stack.enter_context(tempfile.TemporaryDirectory()),
        }
        self.start, self.host, self.restarted = (Host(f"{name}-{os.getpid()}-{part}", **settings) for part in "abc")
        for host in (self.start, self.host, self.restarted):
            stack.callback(host.destroy)
        light.prepare(self.start.create("bookworm", "ubuntu:22.04"))
        for command in self.scenario.commands:
            command(self.start, server.url)
        self.before = state(self.start)
        common = self.scenario.addresses(server.url)
        if self.scenario.installed:
            assert self.start.play({**common, **self.scenario.installed}).returncode == 0
        if self.scenario.in_service:
            self.start.run("touch /var/tmp/in-service")
        self.variables = {**common, **self.scenario.variables}
        run = self.launch(self.boot(self.host, self.start), "")
        output = run.communicate()[0]
        self.after, self.status, self.returncode = state(self.host), self.host.report()["status"], run.returncode
        # Behind a disguise there is no GPU, so there the proof fails, as the last task.
        assert run.returncode == 0 or (self.scenario.disguise and self.host.report()["stacks"]), output
        tasks = re.findall(r"^boundary: (.*)", output, re.M)
        self.points = [
            After(f"after {task!r}", str(number))
            for number, task in enumerate(tasks, 1)
            if re.search(self.scenario.boundaries, task)
        ]
        self.points += self.scenario.inside

    def boot(self, host, like):
        host.create(like=like)
        if self.variables.get("cudafit_scope") == "user":
            host.run("hostname node")  # by which a user's ledger tells the nodes that share it apart
        if self.scenario.disguise:
            self.scenario.disguise(host)
        return host

    def launch(self, host, boundary):
        return subprocess.Popen(
            host.playbook_command(self.scenario.playbook, self.variables, user=self.scenario.user),
            cwd=CHECKOUT,
            env={**ansible_environment(), **host.settings, "BOUNDARY": boundary},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def interrupt(self, point, ending):
        host = self.boot(self.host, self.start)
        point.arm(host, self.server)
        with self.launch(host, point.boundary) as run:
            try:
                point.await_run(host, self.server, run)
                check_login(host)
                if ending == "host":
                    host.cut_power()
                    self.server.mend()
                    os.killpg(run.pid, signal.SIGCONT)
                    output = run.communicate(timeout=300)[0]
                    assert "Traceback" not in output, output
                    assert host.report()["status"] in ("unreachable", "broken", self.status)
            finally:
                # Each worker of Ansible's leads a session of its own.
                for group in [*children(run.pid), run.pid] if run.poll() is None else []:
                    with contextlib.suppress(ProcessLookupError):
                        os.killpg(group, signal.SIGKILL)
        return host

    def rerun(self, host):
        run = host.play(self.variables, playbook=self.scenario.playbook, user=self.scenario.user)
        assert (run.returncode, run.report["status"]) == (self.returncode, self.status), run.report["findings"]
        assert host.exists("/var/tmp/in-service") == self.scenario.in_service
        compare(state(host), self.after)

    def uninstall(self, host):
        host.run("rm -f /var/tmp/in-service")
        scope = {"cudafit_scope": self.variables.get("cudafit_scope", "system")}
        run = host.uninstall(variables=scope, user=self.scenario.user)
        assert (run.returncode, run.report["status"], run.causes) == (0, "absent", []), run.report["findings"]
        compare(state(host), self.before)

    def try_point(self, point, ending):
        ways_on = [self.uninstall] if "uninstall" in self.scenario.playbook else [self.uninstall, self.rerun]
        ended = self.interrupt(point, ending) if ending == "host" else None
        for go_on in ways_on:
            host = self.boot(self.restarted, ended) if ended else self.interrupt(point, ending)
            check_login(host)
            # The next run starts while the killed one's step is still at work.
            late = threading.Timer(0 if ended else 4, point.release, [host, self.server])
            late.start()
            try:
                go_on(host)
            except AssertionError as error:
                raise AssertionError(f"{go_on.__name__}: {error}") from None
            finally:
                late.join()
            check_login(host)
        self.restarted.destroy()


def check_login(host):
    done = host.attempt("echo in && ls / > /dev/null", user="alice", login=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "in\n", "")


def try_scenario(name, options):
    """The outcome at each point."""
    outcomes = []
    with contextlib.ExitStack() as stack:
        bench = Bench(name, stack.enter_context(FaultyServer(SCENARIOS[name].served())), stack)
        points = [
            (point, ending)
            for point in bench.points
            for turn, ending in enumerate(ENDINGS)
            if not point.boundary or (int(point.boundary) + turn + options.seed) % 2
        ]
        points = [(point, ending) for point, ending in points if re.search(options.at, f"{ending} ended, {point.name}")]
        number, count = map(int, options.share.split("/"))
        points = points[number - 1 :: count]
        if options.sample:
            chance = random.Random(f"{options.seed} {name}")
            kinds = ([one for one in points if bool(one[0].boundary) == kind] for kind in (True, False))
            points = [one for kind in kinds for one in chance.sample(kind, options.sample)]
        for point, ending in points:
            log, problem = io.StringIO(), ""
            try:
                with contextlib.redirect_stdout(log):
                    bench.try_point(point, ending)
            except (AssertionError, OSError, subprocess.TimeoutExpired) as error:
                problem = f"{str(error)[:1500]}\n{log.getvalue()[-options.tail :]}"
                bench.server.mend()
            print(f"{'FAILED' if problem else 'passed'}: {name}, {ending} ended, {point.name} {problem}", flush=True)
            outcomes.append((bool(point.boundary), bool(problem)))
    return outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=list(SCENARIOS), help=", ".join(SCENARIOS))
    parser.add_argument("--sample", type=int, help="so many boundaries and so many inner points of each scenario")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--at", default="", help="only the points whose ending and name match this expression")
    parser.add_argument("--share", default="1/1", metavar="K/N", help="only every Nth point, from the Kth on")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--tail", type=int, default=3000, help="how much of a failed point's output to show")
    options = parser.parse_args()
    with ProcessPoolExecutor(options.jobs) as pool:
        results = list(pool.map(try_scenario, options.scenarios, [options] * len(options.scenarios)))
    print("| Run | At task boundaries | Inside long steps | Failed |\n|---|---|---|---|")
    for name, outcomes in zip(options.scenarios, results, strict=True):
        boundaries, failed = (sum(outcome[part] for outcome in outcomes) for part in (0, 1))
        print(f"| {name} | {boundaries} | {len(outcomes) - boundaries} | {failed} |")
    return int(not any(results) or any(failed for outcomes in results for _, failed in outcomes))


if __name__ == "__main__":
    sys.exit(main())
