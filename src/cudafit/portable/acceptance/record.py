"""The record of an acceptance run, and what it shows."""

import time
from typing import Dict, List, NamedTuple, Optional, Sequence

from ...doctor import bundle
from ...model import codec
from ...model.codec import Json, Rest, omitting
from ...model.findings import FORMAT
from ...model.host import Host
from ...model.probe_run import Run
from ...model.report import Result
from ...model.stack import Stack
from ...model.words import Status
from . import raw


class Check(NamedTuple):
    name: str
    passed: bool
    result: Result
    runs: Sequence[Run] = ()  # which tests replay
    skipped: str = ""  # why it was not tried
    stack: Optional[Stack] = None  # that the runs were judged by
    rest: Rest = omitting("skipped", "stack")


class Record(NamedTuple):
    format: int
    kind: str  # probe or acceptance
    date: str
    passed: bool
    system: str
    setting: str
    architecture: str
    checks: Sequence[Check]
    raw: Json


class Proven(NamedTuple):
    frameworks: List[str]
    gpus: List[str]
    drivers: List[str]


def skipped(name: str, why: str) -> Check:
    """Describe a check that could not be tried."""
    return Check(name, False, Result(Status.UNPROVEN), skipped=why)


def make(kind: str, host: Host, checks: Sequence[Check], variables: Dict[str, str]) -> Record:
    """Make the record, with the raw answers, and with no user or host name, address, UUID or secret."""
    tried = [check for check in checks if not check.skipped]
    passed = bool(tried) and all(check.passed for check in tried)
    setting = "WSL2" if host.wsl else "a container" if host.container else "a machine"
    record = Record(
        FORMAT, kind, time.strftime("%Y-%m-%d"), passed, host.system, setting, host.architecture, checks, raw.answers()
    )
    return codec.load(Record, bundle.redactor(variables)(codec.dump(record)))


def proven(record: Record) -> Proven:
    """Name the frameworks whose convolution was right on a GPU, with those GPUs and their drivers."""
    results = [check.result for check in record.checks if check.result.status == Status.READY]
    proofs = {one.framework: one.proof for result in results for one in result.stacks or [] if one.proof}
    for result in results:
        proofs.update({one.framework: one.proof for one in result.environments or [] if one.framework and one.proof})
    models = {device.model for proof in proofs.values() for device in proof.devices}
    drivers = {result.driver.version or result.driver.loaded for result in results if result.driver}
    return Proven(sorted(proofs), sorted(models), sorted(filter(None, drivers)))
