"""What the page shows of a fleet, worked out from the hosts' entries."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Iterator

from ...model.codec import Json
from ...model.findings import FAILING

# A GPU counts as slow below this share of its model's median, if there are enough to compare it with.
SLOW_SHARE, FEWEST_PEERS = 0.8, 3


def _rank(status: str) -> int:
    return 0 if status in FAILING else 2 if status in ("ready", "no-gpu", "absent") else 1


def verdict(entry: Json) -> Json:
    """Return the entry that says how the host is: after a run that changed nothing, the last real one."""
    last: Json = entry.get("last_verdict", entry)
    return last


def shown_rank(entry: Json) -> int:
    """0 for a host that fails, 1 for one that waits, and 2 for one that is fine."""
    return min(_rank(entry["status"]), _rank(verdict(entry)["status"]))


def _findings(entry: Json) -> list[Json]:
    return [*entry.get("findings", []), *entry.get("last_verdict", {}).get("findings", [])]


def versions_of(entry: Json) -> dict[str, str]:
    entry = verdict(entry)
    found = {"driver": (entry.get("driver") or {}).get("version")}
    for stack in entry.get("stacks", []):
        for name, title in (("cudart", "CUDA"), ("cudnn", "cuDNN")):
            found[f"{title} of {stack['framework']}"] = stack.get("libraries", {}).get(name, {}).get("version")
    return {name: version for name, version in found.items() if version}


def _causes(hosts: Json) -> list[Json]:
    groups: dict[tuple[str, str], Json] = {}
    for name, entry in hosts.items():
        for found in _findings(entry):
            group = groups.setdefault((found["severity"], found["cause"]), {**found, "fixes": defaultdict(dict)})
            group["fixes"][found["fix"]["text"], found["fix"]["command"]].setdefault(name, found["evidence"])
    for group in groups.values():
        group["count"] = len({name for named in group["fixes"].values() for name in named})
    return sorted(groups.values(), key=lambda group: (group["severity"] != "error", -group["count"]))


def _differences(hosts: Json) -> Iterator[Json]:
    named: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, entry in hosts.items():
        for part, version in versions_of(entry).items():
            named[part][version].append(name)
    for part, by_version in named.items():
        (usual, most), *others = sorted(by_version.items(), key=lambda pair: (-len(pair[1]), pair[0]))
        for version, names in others:
            yield {"part": part, "usual": usual, "usual_count": len(most), "version": version, "hosts": names}


def _speeds(hosts: Json) -> Iterator[Json]:
    """By model and stack, since frameworks differ in speed too."""
    measured = defaultdict(list)
    for name, entry in hosts.items():
        for stack in verdict(entry).get("stacks", []):
            for device in (stack.get("proof") or {}).get("devices", []):
                model, _, address = device["device"].rpartition(" at ")
                if model and device["matmul_gflops"]:
                    point = {"host": name, "address": address, "gflops": device["matmul_gflops"]}
                    measured[model, stack["framework"]].append(point)
    for (model, framework), points in sorted(measured.items()):
        median = statistics.median(point["gflops"] for point in points)
        for point in points:
            point["share"] = point["gflops"] / median
            point["slow"] = point["share"] < SLOW_SHARE and len(points) >= FEWEST_PEERS
        points.sort(key=lambda point: point["share"])
        yield {"model": model, "framework": framework, "median": median, "points": points}


def _row(name: str, entry: Json) -> Json:
    last = verdict(entry)
    gpus = Counter(gpu["name"] for gpu in last.get("gpus", []))
    return {
        "name": name,
        "status": entry["status"],
        "rank": _rank(entry["status"]),
        "order": shown_rank(entry),
        "last": None if last is entry else (last["status"], _rank(last["status"]), last.get("time", "")),
        "time": entry.get("time", ""),
        "driver": versions_of(entry).get("driver", ""),
        "gpus": ", ".join(f"{count} x {model}" for model, count in gpus.items()),
        "stacks": {stack["framework"]: (stack["status"], _rank(stack["status"])) for stack in last.get("stacks", [])},
        "causes": ", ".join(dict.fromkeys(found["cause"] for found in _findings(entry))),
    }


def overview(hosts: Json) -> Json:
    rows = sorted((_row(name, entry) for name, entry in hosts.items()), key=lambda row: (row["order"], row["name"]))
    return {
        "rows": rows,
        "totals": Counter((row["status"], row["rank"]) for row in rows),
        "frameworks": sorted({framework for row in rows for framework in row["stacks"]}),
        "causes": _causes(hosts),
        "differences": list(_differences(hosts)),
        "speeds": list(_speeds(hosts)),
        "slow_share": SLOW_SHARE,
    }
