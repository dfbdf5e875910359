"""The `cudafit` command. It exits with 0 (fine, or warnings), 1 (a fault) or 2 (refused)."""

import argparse
import io
import itertools
import json
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from ..findings import FORMAT, Fault
from ..report import text
from . import doctor, explain, plan, report, run

REFUSED = 2


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Fault("bad-request", f"{message[0].upper()}{message[1:]}.", f"See `{self.prog} --help`.")


def parser() -> Parser:
    top = Parser(prog="cudafit", description="Fit the NVIDIA driver, CUDA and cuDNN to TensorFlow, PyTorch or JAX.")
    commands = top.add_subparsers(dest="command", required=True)
    for command in (plan, doctor, explain, run, report):
        name = command.__name__.rpartition(".")[2]
        sub = commands.add_parser(name, help=command.__doc__, description=command.__doc__)
        sub.add_argument("--json", action="store_true", help="print one JSON document")
        command.add_arguments(sub)
        sub.set_defaults(run=command.run)
    return top


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a log's text need not fit the terminal's encoding
    try:
        options = parser().parse_args(arguments)
        status, document, lines = options.run(options)
    except Fault as fault:
        if "--json" in itertools.takewhile("--".__ne__, arguments):
            print(json.dumps({"format": FORMAT, "error": {"cause": fault.cause, "message": str(fault)}}, indent=1))
        else:
            print("\n".join(text.findings([fault.finding()])), file=sys.stderr)
        return REFUSED
    try:
        print(json.dumps(document, indent=1) if options.json else text.printable("\n".join(lines)), flush=True)
    except BrokenPipeError:  # as under `| head`. Python would try again at its exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return int(status)
