"""The checks that change nothing: the doctor, the proof, and the failures that only a GPU can show."""

import inspect
import os
import pwd
import sys
import time
from typing import Iterator, Optional, Sequence

from ... import frameworks
from ...diagnose import computations, verdict
from ...doctor import examine
from ...model.findings import Fault
from ...model.host import Environment
from ...model.report import Result
from ...model.request import Request
from ...model.words import Cause, Status
from ...probe import runner
from ...survey import accounts, environments
from ...survey import host as survey
from ...system import files
from . import memory, proving, wrong_channels
from .record import Check, skipped

# Written by scripts/update-docs, since reading matrix.yml takes PyYAML.
MATRIX = os.path.join(os.path.dirname(__file__), "matrix.json")
_SECONDS_FOR_PROBES = 240


class Bench:
    """One environment's trials, which share a limit on their time."""

    def __init__(self, python: str) -> None:
        self.python, self.matrix = python, frameworks.matrix_of(files.read_json(MATRIX))
        self.user = pwd.getpwuid(os.geteuid()).pw_name
        self.deadline = time.time() + _SECONDS_FOR_PROBES

    def request(self) -> Request:
        seconds_left = max(int(self.deadline - time.time()), 1)
        return Request([{"python": self.python}], user=self.user, probe_timeout=min(seconds_left, 90))

    def doctor(self, framework: str, quick: bool = False, **variables: str) -> examine.Examination:
        return examine.examine(
            self.request(), self.matrix, {**os.environ, **variables}, examine.Options(quick, framework)
        )


def _first_cause(result: Result) -> Optional[Cause]:
    return result.findings[0].cause if result.findings else None


def _wrong_channels(bench: Bench, environment: Environment) -> Check:
    framework, seconds = frameworks.ALL[environment.framework], bench.request().probe_timeout
    trial = inspect.getsource(wrong_channels)
    run = runner.start(
        framework, environment.python, runner.Trial(), bench.user, dict(os.environ), seconds, other_main=trial
    )
    findings = list(computations.findings(run))
    result = Result(Status.BROKEN if findings else Status.UNPROVEN, findings)
    is_named = _first_cause(result) == Cause.MODEL_SHAPE_MISMATCH and bool(findings[0].gpu)
    return Check(f"a wrong number of channels in {framework.name} is blamed on the model", is_named, result, [run])


def _held_memory(bench: Bench, framework: str, may_fill: bool) -> Check:
    name = "the doctor sees memory that another process holds"
    obstacle = memory.obstacle() if may_fill else "it fills a GPU's memory, which needs --yes"
    if obstacle:
        return skipped(name, obstacle)
    with memory.held() as is_held:
        if not is_held:
            return skipped(name, "the driver gave out no memory")
        result, runs, *_ = bench.doctor(framework)
    return Check(name, _first_cause(result) == Cause.GPU_MEMORY_EXHAUSTED, result, runs)


def _driver_alone(bench: Bench) -> Check:
    request = bench.request()
    # A container is given its GPUs by these.
    inherited = {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES") if name in os.environ}
    runs = runner.run_driver_alone(accounts.survey(bench.user), request, inherited)
    result = verdict.of_driver_alone(verdict.Situation(survey.machine(request)), runs)
    return Check("the driver alone is proven", result.status == Status.READY, result, runs)


def _of_framework(bench: Bench, environment: Environment) -> Iterator[Check]:
    name = environment.framework
    print(f"Probing {name} {environment.version}.", file=sys.stderr, flush=True)
    result, runs, *_ = bench.doctor(name)
    yield Check(f"the doctor proves {name}", result.status == Status.READY, result, runs)
    yield proving.proof(bench.request(), environment, bench.matrix)
    result, runs, *_ = bench.doctor(name, quick=True, CUDA_VISIBLE_DEVICES="-1")
    yield Check(
        f"the doctor sees the GPU hidden from {name}", _first_cause(result) == Cause.DEVICES_HIDDEN, result, runs
    )
    yield _wrong_channels(bench, environment)


def checks(python: str, names: Sequence[str], may_fill_memory: bool) -> Iterator[Check]:
    """Try each of the named frameworks that an environment has, and the driver alone."""
    bench = Bench(python)
    of_each = [environments.find(python, accounts.survey(bench.user), name)[1] for name in names]
    present = [environment for environment in of_each if environment]
    if not present:
        yield _driver_alone(bench)
        yield skipped("the frameworks' probes", f"that Python has none of {', '.join(names)}")
        return
    if bench.user == "root" and present[0].exposure:
        evidence = f"Root runs nothing that a user can write, and {present[0].exposure}."
        raise Fault(Cause.BAD_REQUEST, evidence, f"Run this as {present[0].owner}.")
    for environment in present:
        yield from _of_framework(bench, environment)
    yield _driver_alone(bench)
    yield _held_memory(bench, present[0].framework, may_fill_memory)
