"""Report entries of a made-up fleet, in the shapes that real runs give."""

import random

from cudafit.controller.report import store
from cudafit.model import causes, codec
from cudafit.model.findings import finding
from cudafit.model.report import Result


def entry(status, gpus=(), driver="580.95.05", findings=()):
    """`gpus` are pairs of a model and a speed."""
    addresses = [f"0000:{0x3B + slot:02x}:00.0" for slot in range(len(gpus))]
    devices = [
        {"device": f"{model} at {address}", "convolution_error": 3e-7, "xla_error": 1e-7, "matmul_gflops": gflops}
        for (model, gflops), address in zip(gpus, addresses, strict=True)
    ]
    libraries = {"cudart": {"version": "12.5"}, "cudnn": {"version": "9.3.0"}}
    common = {
        "status": status,
        "python": "/opt/cudafit/envs/x/bin/python",
        "activate": "source activate",
        "libraries": libraries,
    }
    stacks = [{**common, "framework": "tensorflow==2.18.1", "proof": {"reused": False, "devices": devices}}]
    return {
        "status": status,
        "time": "2026-12-25T12:00:00Z",
        "driver": {"version": driver} if gpus else None,
        "gpus": [{"name": model} for model, _ in gpus],
        "stacks": stacks if gpus else [],
        "steps": [],
        "findings": codec.dump(findings),
    }


def hosts(count):
    """gpu7 has a slow GPU, gpu9 an old driver, gpu3 and gpu10 are broken, and gpu12 does not answer."""
    chance = random.Random(0)
    made = {}
    for number in range(1, count + 1):
        model, speed = ("NVIDIA H100", 48_000) if number % 3 else ("NVIDIA A100", 17_000)
        gpus = [(model, round(speed * chance.uniform(0.95, 1.04), 1)) for _ in range(8)]
        made[f"gpu{number}"] = entry("ready", gpus, "570.195.03" if number == 9 else "580.95.05")
    made["gpu7"]["stacks"][0]["proof"]["devices"][2]["matmul_gflops"] = 20_000
    for name in ("gpu3", "gpu10"):
        found = causes.known_finding("library-missing", "libcudnn.so.9 does not load.")
        made[name] = entry("broken", [("NVIDIA H100", None)], findings=[found])
    made["gpu12"] = entry("unreachable", findings=[finding("host-unreachable", "No route to host.", "Check ssh.")])
    return made


def records(entries):
    return {name: codec.load(Result, one) for name, one in entries.items()}


def save(directory, entries):
    return store.save(directory, records(entries))
