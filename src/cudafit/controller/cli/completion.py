"""Print the script for Tab completion in a shell.

Put `eval "$(cudafit completion bash)"` into ~/.bashrc, the same with zsh into ~/.zshrc after compinit, or
`cudafit completion fish | source` into config.fish.
"""

import argparse
import sys

from ...model.findings import FORMAT
from ...portable.frame import Answer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's options."""
    parser.add_argument("shell", choices=("bash", "zsh", "fish"), help="the shell that is to read it")


def _add_completions(parser: argparse.ArgumentParser, by_form: dict[str, object]) -> None:
    """Tell shtab what each argument takes, from the form that its help shows."""
    for action in parser._actions:
        form = str(action.metavar)
        if isinstance(action.choices, dict):
            for command in action.choices.values():
                _add_completions(command, by_form)
        elif form in by_form:
            vars(action)["complete"] = by_form[form]
        elif form.startswith("{"):
            action.choices = [choice for choice in form.strip("{}").split(",") if choice.islower()]


def run(options: argparse.Namespace) -> Answer:
    """Write the script from the parser itself."""
    import shtab  # no other command is to wait for it

    by_form: dict[str, object] = dict.fromkeys(("FILE", "PATH", "REQUIREMENT"), shtab.FILE)
    by_form.update(DIRECTORY=shtab.DIRECTORY, STACK=shtab.cmd("cudafit list --names"))
    _add_completions(options.parser, by_form)
    script = shtab.complete(options.parser, options.shell)
    if not options.json:
        sys.stdout.write(script + "\n")  # as it is, where a person's lines would be broken to fit the terminal
    return Answer(0, {"format": FORMAT, "script": script}, [])
