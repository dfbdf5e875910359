"""What the page shows of a fleet, worked out from the hosts' entries."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ...model.findings import Finding, Fix
from ...model.report import Result
from ...model.words import FAILING, PROVEN, Cause, Status

# A GPU counts as slow below this share of its model's median, if there are enough to compare it with.
SLOW_SHARE, FEWEST_PEERS = 0.8, 3


class Row(NamedTuple):
    name: str
    status: Status
    rank: int
    order: int
    last: tuple[Status, int, str] | None  # the last verdict's status, rank and time, where this run has none
    time: str
    driver: str
    gpus: str
    stacks: dict[str, tuple[Status, int]]
    causes: str
    slices: str


class SharedCause(NamedTuple):
    severity: str
    cause: Cause
    host_count: int
    fixes: dict[Fix, dict[str, str]]  # for each, the evidence by host


class Difference(NamedTuple):
    part: str
    usual: str
    usual_count: int
    version: str
    hosts: list[str]


class Point(NamedTuple):
    host: str
    address: str
    gflops: float
    share: float = 1.0
    slow: bool = False


class Speeds(NamedTuple):
    model: str
    framework: str
    median: float
    points: list[Point]


class Overview(NamedTuple):
    rows: list[Row]
    totals: Counter[tuple[Status, int]]
    frameworks: list[str]
    causes: list[SharedCause]
    differences: list[Difference]
    speeds: list[Speeds]
    slow_share: float = SLOW_SHARE


def _rank(status: Status) -> int:
    if status in FAILING:
        return 0
    return 2 if status in (*PROVEN, Status.ABSENT) else 1


def verdict(entry: Result) -> Result:
    """Return the entry that says how the host is: after a run that changed nothing, the last real one."""
    return entry.last_verdict or entry


def shown_rank(entry: Result) -> int:
    """Return 0 for a host that fails, 1 for one that waits, and 2 for one that is fine."""
    return min(_rank(entry.status), _rank(verdict(entry).status))


def _findings(entry: Result) -> list[Finding]:
    return [*entry.findings, *(entry.last_verdict.findings if entry.last_verdict else [])]


def versions_of(entry: Result) -> dict[str, str]:
    """List a host's driver, and each stack's CUDA and cuDNN, as far as they are known."""
    entry = verdict(entry)
    by_part = {"driver": entry.driver.version if entry.driver else None}
    for stack in entry.stacks or []:
        for name, title in (("cudart", "CUDA"), ("cudnn", "cuDNN")):
            by_part[f"{title} of {stack.framework}"] = stack.version_of(name)
    return {name: version for name, version in by_part.items() if version}


def _causes(hosts: dict[str, Result]) -> list[SharedCause]:
    groups: dict[tuple[str, Cause], dict[Fix, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for name, entry in hosts.items():
        for one in _findings(entry):
            groups[one.severity, one.cause][one.fix].setdefault(name, one.evidence)
    shared = [
        SharedCause(severity, cause, len({name for named in fixes.values() for name in named}), fixes)
        for (severity, cause), fixes in groups.items()
    ]
    return sorted(shared, key=lambda group: (group.severity != "error", -group.host_count))


def _differences(hosts: dict[str, Result]) -> Iterator[Difference]:
    named: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, entry in hosts.items():
        for part, version in versions_of(entry).items():
            named[part][version].append(name)
    for part, by_version in named.items():
        (usual, most), *others = sorted(by_version.items(), key=lambda pair: (-len(pair[1]), pair[0]))
        for version, names in others:
            yield Difference(part, usual, len(most), version, names)


def _speeds(hosts: dict[str, Result]) -> Iterator[Speeds]:
    """By model and stack, since frameworks differ in speed too."""
    measured = defaultdict(list)
    for name, entry in hosts.items():
        for stack in verdict(entry).stacks or []:
            for device in stack.proof.devices if stack.proof else []:
                if device.model and device.matmul_gflops and device.matmul_gflops > 0:
                    address = device.device.rpartition(" at ")[2]
                    measured[device.model, stack.framework].append(Point(name, address, device.matmul_gflops))
    for (model, framework), points in sorted(measured.items()):
        median = statistics.median(point.gflops for point in points)
        has_peers = len(points) >= FEWEST_PEERS
        compared = [
            one._replace(share=one.gflops / median, slow=has_peers and one.gflops / median < SLOW_SHARE)
            for one in points
        ]
        yield Speeds(model, framework, median, sorted(compared, key=lambda point: point.share))


def _slices(entry: Result) -> Counter[str]:
    """Count a host's MIG slices by profile, as the doctor has listed them or a proof has computed on them."""
    proofs = [entry.driver.proof if entry.driver else None, *(stack.proof for stack in entry.stacks or [])]
    models = next(([device.model for device in proof.devices] for proof in proofs if proof), [])
    proven = [model.partition(" MIG ")[2] for model in models if " MIG " in model]
    return Counter([profile for gpu in entry.gpus or [] for profile in gpu.mig] or proven)


def _row(name: str, entry: Result) -> Row:
    last = verdict(entry)
    gpus = Counter(gpu.name for gpu in last.gpus or [])
    return Row(
        name=name,
        status=entry.status,
        rank=_rank(entry.status),
        order=shown_rank(entry),
        last=None if last is entry else (last.status, _rank(last.status), last.time),
        time=entry.time,
        driver=versions_of(entry).get("driver", ""),
        gpus=", ".join(f"{count} x {model}" for model, count in gpus.items()),
        stacks={stack.framework: (stack.status, _rank(stack.status)) for stack in last.stacks or []},
        causes=", ".join(dict.fromkeys(one.cause for one in _findings(entry))),
        slices=", ".join(f"{count} x {profile}" for profile, count in _slices(last).items()),
    )


def overview(hosts: dict[str, Result]) -> Overview:
    """Work out every part of the page."""
    rows = sorted((_row(name, entry) for name, entry in hosts.items()), key=lambda row: (row.order, row.name))
    return Overview(
        rows=rows,
        totals=Counter((row.status, row.rank) for row in rows),
        frameworks=sorted({framework for row in rows for framework in row.stacks}),
        causes=_causes(hosts),
        differences=list(_differences(hosts)),
        speeds=list(_speeds(hosts)),
    )
