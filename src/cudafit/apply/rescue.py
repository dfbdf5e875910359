"""Keeping what a user added to a stack that is about to be changed or removed."""

import itertools
import os
from typing import Sequence

from ..model.stack import Stack
from ..survey import additions, integrity
from ..system import files, paths, trust


def move(prefix: str, stack: Stack, moving: Sequence[str]) -> None:
    """Move files and directories to the stack's place under `saved`, where none replaces an earlier one."""
    for path in moving:
        place = f"{paths.rescued(prefix, stack)}/{os.path.basename(path)}"
        names = itertools.chain([place], (f"{place}.{number}" for number in itertools.count(1)))
        os.makedirs(os.path.dirname(place), exist_ok=True)
        with trust.beside(path) as name:
            if name:
                os.rename(name, next(free for free in names if not os.path.lexists(free)))


def before_removal(prefix: str, stack: Stack, list_packages: bool) -> None:
    """Save the user's files, and the list of their packages."""
    added = additions.survey(stack)
    if added.packages and list_packages:
        path = paths.rescued(prefix, stack) + additions.PACKAGE_LIST
        lines = sorted({*files.read(path).splitlines(), *added.packages})
        os.makedirs(os.path.dirname(path), exist_ok=True)
        files.write(path, "".join(line + "\n" for line in lines))
    move(prefix, stack, added.files)
    environment = stack.environment
    if environment.ours:
        # If the removal is interrupted, what is left of the environment must not pass for the user's.
        with trust.beside(environment.path + integrity.MARKER) as name:
            if name:
                files.remove(name)
