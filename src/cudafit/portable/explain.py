"""Name the causes in a log of TensorFlow, PyTorch, JAX, nvidia-smi, the kernel, DKMS or apt, root causes first."""

import argparse
import sys
from typing import List

from ..diagnose.logs import scan, stream
from ..model.causes import CAUSES
from ..model.findings import Fault
from . import text
from .frame import Answer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a log or a notebook, plain or compressed; - for standard input")


def run(options: argparse.Namespace) -> Answer:
    warnings: List[str] = []
    try:
        with open(sys.stdin.fileno() if options.file == "-" else options.file, "rb") as file:
            is_empty = not file.peek(1)
            document = {**scan.explain(stream.read(file, warnings)), "warnings": warnings}
    except OSError as error:
        evidence = f"{options.file} cannot be read: {error.strerror or error}."
        raise Fault("bad-request", evidence, "Name a log file, or - for standard input.") from None
    lines = []
    for found in document["findings"]:
        first, *rest = text.findings([found])
        lines += [first, "  " + CAUSES[found["cause"]].meaning, *rest]
    lines += ["The log is empty. Did the command that was to write it fail?"] * is_empty
    lines = lines or ["The log shows no fault of the GPU stack that cudafit knows."]
    lines += [f"harmless: {item['evidence']}\n  {item['why']}" for item in document["harmless"]]
    lines += [f"warning: {warning}" for warning in warnings]
    return int(bool(document["findings"])), document, lines
