"""Name the cause of an error in a log. It reads those of frameworks, builds, installers, containers and the kernel."""

import argparse
import shutil
import sys
from typing import List

from ..advice import logs, reader
from ..advice.clues import Excerpt
from ..diagnose.logs import scan, stream
from ..model import codec
from ..model.causes import CAUSES
from ..model.findings import Fault, Fix
from ..model.words import Cause
from . import text
from .frame import Answer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("file", metavar="FILE", help="a log or a notebook, plain or compressed; - for standard input")


def run(options: argparse.Namespace) -> Answer:
    """Read the log, and name its causes."""
    warnings: List[str] = []
    manager = next((name for name in ("dnf", "pacman") if shutil.which(name) and not shutil.which("apt-get")), "apt")

    def advise(cause: Cause, excerpt: Excerpt) -> Fix:
        return logs.advise(cause, excerpt, manager, options.load_matrix())

    try:
        with open(sys.stdin.fileno() if options.file == "-" else options.file, "rb") as file:
            is_empty = not file.peek(1)
            explained = scan.explain(stream.read(file, warnings), advise)
    except OSError as error:
        evidence = f"{options.file} cannot be read: {error.strerror or error}."
        raise Fault(Cause.BAD_REQUEST, evidence, "Name a log file, or - for standard input.") from None
    if explained.findings:
        explained = explained._replace(findings=reader.rewrite(explained.findings, reader.of_this_process()))
    lines = []
    for fault in explained.findings:
        first, *rest = text.findings([fault])
        lines += [first, "  " + CAUSES[fault.cause].meaning, *rest]
    if explained.unrecognised:
        lines.append("The log has errors that cudafit does not recognise. They may have nothing to do with the GPU:")
        lines += ["  " + item.evidence for item in explained.unrecognised]
    if is_empty:
        lines.append("The log is empty. Did the command that was to write it fail?")
    lines = lines or ["The log shows no fault of the GPU stack that cudafit knows."]
    lines += [f"harmless: {item.evidence}\n  {item.why}" for item in explained.harmless]
    lines += [f"warning: {warning}" for warning in warnings]
    return Answer(int(bool(explained.findings)), {**codec.dump(explained), "warnings": warnings}, lines)
