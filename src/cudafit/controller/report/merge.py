"""Merging reports without losing a host: which entries are of one machine, and which of those is the latest."""

import time
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ...model.report import Result
from ...model.words import FAILING
from . import fleet, store

# Every machine that runs cudafit for itself has one of these names in its own report.
_LOCAL_NAMES = ("localhost", "127.0.0.1", "::1")
_CLOCKS_MAY_DIFFER = 600


class Gathered(NamedTuple):
    name: str
    entry: Result
    source: str  # the report that it was first read from


class Merged(NamedTuple):
    hosts: dict[str, Result]
    clashes: list[str]


def gathered(hosts: dict[str, Result], path: str) -> list[Gathered]:
    """List a report's entries. One from an earlier merge remembers its `host` and `source`."""
    return [Gathered(entry.host or name, entry, entry.source or path) for name, entry in hosts.items()]


def _latest(entries: list[Gathered], clashes: list[str]) -> Gathered:
    first, *others = sorted(entries, key=lambda one: one.entry.time)
    for later in others:
        entry = store.succeeding(first.entry, later.entry)
        was, now = fleet.verdict(first.entry).status, fleet.verdict(entry).status
        if was in FAILING and now not in FAILING:
            clashes.append(f"{first.name} was {was} in {first.source}, and is {now} in the later {later.source}.")
        first = later._replace(entry=entry)
    return first


def merge(entries: Iterable[Gathered], now: float) -> Merged:
    """Keep each host's latest entry. Those that may be of two machines, or that cannot be ordered, all stay."""
    horizon = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(now + _CLOCKS_MAY_DIFFER))
    groups: dict[str, dict[str, list[Gathered]]] = defaultdict(lambda: defaultdict(list))
    for one in entries:
        if one.entry.time > horizon:
            groups[one.name][f"dated in the future, in {one.source}"].append(one)
        else:
            groups[one.name][one.source if one.name in _LOCAL_NAMES else ""].append(one)
    hosts: dict[str, Result] = {}
    clashes: list[str] = []
    for name, by_label in groups.items():
        shown = {label: f"{name} ({label})" if label and len(by_label) > 1 else name for label in by_label}
        if len(shown) > 1:
            clashes.append(f"{name} is in several reports that cannot be merged: {', '.join(shown.values())}.")
        for label, alike in by_label.items():
            latest = _latest(alike, clashes)
            hosts[shown[label]] = latest.entry._replace(host=name, source=latest.source) if label else latest.entry
    return Merged(hosts, clashes)
