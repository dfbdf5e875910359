"""Answers of the probe. probe-cpu.json is a real run, and those of GPUs are composed from it."""

import copy
import json
from pathlib import Path

from cudafit.model import codec
from cudafit.model.host import Driver
from cudafit.model.probe_run import Event, Run

from .planning import KERNEL

ON_CPU = json.loads(Path(__file__).with_name("probe-cpu.json").read_text())
WORKING = Driver("580.95.05", "580.95.05", "open", "package", [KERNEL])


def on_gpus(count):
    events = [event for event in copy.deepcopy(ON_CPU) if event["subject"] != "cpu"]
    devices = [
        {"name": "A100", "address": f"0000:{0x3B + n:02x}:00.0", "full": False, "ignored": False} for n in range(count)
    ]
    done(events, "driver").update(path="/usr/lib/libcuda.so.1", error=0, cuda="13.0", devices=devices)
    done(events, "devices").update(listed=list(range(count)), usable=list(range(count)))
    for n in range(count):
        moved = {"subject": str(n), "on": [f"GPU:{n}"], "wanted": f"GPU:{n}"}
        events[-1:-1] = [{**event, **moved} for event in ON_CPU if event["subject"] == "cpu"]
    return events


def done(events, rung, subject=None):
    return next(
        event for event in events if (event["rung"], event["subject"], event["state"]) == (rung, subject, "done")
    )


def run_of(events, *more, **named):
    return Run(codec.load_list(Event, events), *more, **named)
