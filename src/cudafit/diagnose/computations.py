"""Judging the upper rungs of the probe: did the framework use every GPU, and get the right answers?"""

import signal
from typing import Iterator

from ..model.causes import known_finding
from ..model.codec import Json
from ..model.probe_run import COMPUTATIONS, Run
from . import errors

# Relative to the largest reference value. TF32's rounding is 5e-4, and a wrong kernel is off by about 1.
TOLERANCE = 5e-3


def _place(run: Run, event: Json) -> str:
    subject = run.gpu(event["subject"]) or event["subject"]
    return f"the {event['rung']} step" + (f" ({subject})" if subject else "")


def _of_event(run: Run, event: Json) -> Iterator[Json]:
    gpu, place = run.gpu(event["subject"]), _place(run, event)
    if event["state"] == "failed" and event["rung"] == "build":
        yield known_finding(
            errors.of_text(event["error"], "framework-import-failed"), f"{run.title} does not import: {event['error']}"
        )
    elif event["state"] == "failed" and event["rung"] in ("driver", "devices", *COMPUTATIONS):
        evidence = f"{run.title} failed in {place}: " + " ".join(event["error"].split())
        yield known_finding(errors.of_text(event["error"]), evidence, gpu=gpu)
    elif event["state"] == "done" and event["rung"] in COMPUTATIONS:
        if event["on"] != [event["wanted"]]:
            evidence = f"{run.title} ran {place} on {', '.join(event['on'])}, not on {event['wanted']}."
            yield known_finding("probe-failed", evidence, gpu=gpu)
        elif not event["error_rate"] <= TOLERANCE:
            evidence = f"The result of {place} is off the reference by {event['error_rate']:.2g} of its size."
            cause = "gpu-hardware-fault" if gpu else "probe-failed"
            yield known_finding(cause, evidence, gpu=gpu)


def _unlisted(run: Run) -> Iterator[Json]:
    listed = run.done("devices")
    for device in run.devices():
        if listed and int(device["subject"]) not in listed["listed"]:
            evidence = f"The driver offers {device['label']}, and {run.title} does not list it. It would use the CPU."
            cause = "library-missing" if "dlopen" in run.log else "gpu-unsupported"
            yield known_finding(cause, evidence, gpu=device["label"])


def _sudden_end(run: Run) -> Iterator[Json]:
    if run.done("end"):
        return
    place = _place(run, run.events[-1]) if run.events else "its start"
    gpu = run.gpu(run.events[-1]["subject"]) if run.events else None
    if run.status is None:
        yield known_finding("probe-timeout", f"The probe hung in {place}, and was ended.", gpu=gpu)
        return
    words = " ".join(run.log.strip().splitlines()[-2:])[-600:]
    how = {-member.value: member.name for member in signal.Signals}.get(run.status, f"exit status {run.status}")
    cause = errors.of_text(words, "probe-crashed")
    yield known_finding(cause, f"The probe died in {place} with {how}. {words}".strip(), gpu=gpu)


def findings(run: Run) -> Iterator[Json]:
    for event in run.events:
        yield from _of_event(run, event)
    yield from _unlisted(run)
    yield from _sudden_end(run)


def measurements(run: Run) -> Iterator[Json]:
    for subject in [device["subject"] for device in run.devices()] or ["cpu"]:
        convolution, xla, elementwise, fit, matmul = (run.done(rung, subject) for rung in COMPUTATIONS)
        if convolution:
            yield {
                "device": run.gpu(subject) or "CPU",
                "convolution_error": convolution["error_rate"],
                "xla_error": xla.get("error_rate"),
                "elementwise_error": elementwise.get("error_rate"),
                "fit_error": fit.get("error_rate"),
                "matmul_gflops": matmul.get("gflops"),
            }
