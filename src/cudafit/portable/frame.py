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
from ..model.release import VERSION
from ..model.words import Cause
from . import text

REFUSED = 2
PORTABLE_EXAMPLES = """\
  cudafit doctor               say why the active environment cannot use the GPU
  cudafit fix                  mend that environment, without root
  cudafit explain train.log    name the cause of an error in a log
"""


class Answer(NamedTuple):
    exit_status: int
    document: object  # for --json: a record, or plain values
    lines: Sequence[str]  # for a person


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Fault(Cause.BAD_REQUEST, f"{message[0].upper()}{message[1:]}.", f"See `{self.prog} --help`.")


class _Layout(argparse.HelpFormatter):
    """Fills a text to the terminal's width, unless it has lines of its own, as the examples have."""

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return text if "\n" in text else super()._fill_text(text, width, indent)


def parser(commands: Sequence[Any], examples: str = PORTABLE_EXAMPLES) -> Parser:
    """Make the parser. A command is a module with `add_arguments` and `run`, and its docstring is its help."""
    top = Parser(
        prog="cudafit",
        usage="cudafit COMMAND [options]",
        description="Get TensorFlow, PyTorch or JAX to run on an NVIDIA GPU, and check that it does.",
        epilog=f"examples:\n{examples}\n`cudafit COMMAND --help` lists a command's options.",
        formatter_class=_Layout,
    )
    top.add_argument("--version", action="version", version=f"cudafit {VERSION}", help="show the version and exit")
    choices = top.add_subparsers(dest="command", title="commands", prog="cudafit")
    choices.required = True
    for command in commands:
        name, description = command.__name__.rpartition(".")[2], " ".join(command.__doc__.split())
        summary = description.partition(". ")[0].rstrip(".")
        sub = choices.add_parser(name, help=summary, description=description, formatter_class=_Layout)
        command.add_arguments(sub)
        sub.add_argument("--json", action="store_true", help="print the result as one JSON document")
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


def say(lines: Sequence[str], stream: IO[str]) -> None:
    """Print lines for a person. On a terminal they are broken between words."""
    show(text.fitted(lines) if stream.isatty() else lines, stream)


def serve(
    commands: Sequence[Any],
    load_matrix: Callable[[], Matrix],
    arguments: Sequence[str],
    examples: str = PORTABLE_EXAMPLES,
) -> int:
    """Run the command that the arguments name, print its answer, and return the exit status."""
    top = parser(commands, examples)
    if not arguments:
        show(top.format_help().splitlines(), sys.stdout)
        return 0
    as_json = "--json" in itertools.takewhile("--".__ne__, arguments)
    stream = sys.stdout
    try:
        options = top.parse_args(arguments)
        options.load_matrix, options.parser, options.typed = load_matrix, top, list(arguments)
        status, document, lines = options.run(options)
    except Fault as fault:
        (finding,) = reader.rewrite([fault.finding()], reader.of_this_process()) if fault.command else [fault.finding()]
        status, document = (
            REFUSED,
            {"format": FORMAT, "error": {"cause": fault.cause, "message": str(Fault.of(finding))}},
        )
        lines, stream = list(text.findings([finding])), sys.stderr
    except KeyboardInterrupt:
        return 130
    if as_json:
        show([json.dumps(codec.dump(document), indent=1)], sys.stdout)
    else:
        say(lines, stream)
    return int(status)
