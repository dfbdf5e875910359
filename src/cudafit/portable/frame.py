"""What all commands share. Each exits with 0 (fine, or warnings), 1 (a fault) or 2 (refused)."""

import argparse
import itertools
import json
import os
import sys
from typing import IO, Any, Callable, NamedTuple, NoReturn, Sequence

from ..advice import reader
from ..model import codec
from ..model.findings import FORMAT, Fault
from ..model.matrix import Matrix
from ..model.words import Cause
from . import text

REFUSED = 2


class Answer(NamedTuple):
    exit_status: int
    document: object  # for --json: a record, or plain values
    lines: Sequence[str]  # for a person


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Fault(Cause.BAD_REQUEST, f"{message[0].upper()}{message[1:]}.", f"See `{self.prog} --help`.")


def parser(commands: Sequence[Any]) -> Parser:
    """Make the parser. A command is a module with `add_arguments` and `run`."""
    top = Parser(prog="cudafit", description="Fit the NVIDIA driver, CUDA and cuDNN to TensorFlow, PyTorch or JAX.")
    choices = top.add_subparsers(dest="command")
    choices.required = True
    for command in commands:
        name = command.__name__.rpartition(".")[2]
        sub = choices.add_parser(name, help=command.__doc__, description=command.__doc__)
        sub.add_argument("--json", action="store_true", help="print one JSON document")
        command.add_arguments(sub)
        sub.set_defaults(run=command.run)
    return top


def show(lines: Sequence[str], stream: IO[str]) -> None:
    """Print lines. A log's text need not fit the terminal's encoding."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    whole = text.printable("".join(line + "\n" for line in lines))
    try:
        print(whole.encode(encoding, "replace").decode(encoding), end="", file=stream, flush=True)
    except BrokenPipeError:  # as under `| head`. Python would try again at its exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def serve(commands: Sequence[Any], load_matrix: Callable[[], Matrix], arguments: Sequence[str]) -> int:
    """Run the command that the arguments name, print its answer, and return the exit status."""
    as_json = "--json" in itertools.takewhile("--".__ne__, arguments)
    stream = sys.stdout
    try:
        options = parser(commands).parse_args(arguments)
        options.load_matrix = load_matrix
        status, document, lines = options.run(options)
    except Fault as fault:
        (finding,) = reader.rewrite([fault.finding()], reader.of_this_process()) if fault.command else [fault.finding()]
        status, document = (
            REFUSED,
            {"format": FORMAT, "error": {"cause": fault.cause, "message": str(Fault.of(finding))}},
        )
        lines, stream = list(text.findings([finding])), sys.stdout if as_json else sys.stderr
    except KeyboardInterrupt:
        return 130
    show([json.dumps(codec.dump(document), indent=1)] if as_json else lines, stream)
    return int(status)
