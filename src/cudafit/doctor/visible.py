"""CUDA_VISIBLE_DEVICES, as CUDA reads it."""

import re
from typing import Iterator, List, Optional, Sequence, Tuple

from ..model.causes import known_finding
from ..model.findings import Finding
from ..model.words import Cause

ANY_COUNT = 1024


def parse(setting: str, count: int, uuids: Sequence[str] = ()) -> Tuple[List[str], Optional[str]]:
    """List the entries that name a GPU, and the one at which CUDA stops reading.

    A number is read as by strtoul, so spaces before it and anything after it do no harm. A UUID may be cut short
    while it stays unique. A GPU that is named twice hides them all.
    """
    seen: List[str] = []
    by_uuid = setting.startswith(("GPU-", "MIG-"))
    for entry in setting.split(","):
        number = re.match(r"\s*\+?0*([0-9]{1,30})", entry)
        if by_uuid and entry.startswith(setting[:4]):
            fitting = (
                [uuid for uuid in uuids if uuid.startswith(entry)] if uuids and entry.startswith("GPU-") else [entry]
            )
        else:
            fitting = [str(int(number.group(1)))] if number and not by_uuid and int(number.group(1)) < count else []
        if len(fitting) != 1:
            return seen, entry if entry.strip() or not seen else None
        if fitting[0] in seen:
            return [], entry
        seen += fitting
    return seen, None


def findings(setting: Optional[str], count: int, uuids: Sequence[str]) -> Iterator[Finding]:
    """Yield a finding if the setting hides GPUs by mistake."""
    seen, stop = parse(setting, count, uuids) if setting is not None and count else ([], None)
    shown = f"CUDA_VISIBLE_DEVICES={setting!r}"
    there = "" if count == ANY_COUNT else f", and the host has {count}"
    if stop is not None and not seen:
        yield known_finding(Cause.DEVICES_HIDDEN, f"{shown} hides every GPU: CUDA stops at {stop!r}{there}.")
    elif stop is not None:
        evidence = f"{shown} shows only {', '.join(seen)}: CUDA stops at {stop!r}{there}."
        yield known_finding(Cause.DEVICES_HIDDEN, evidence, severity="warning")
