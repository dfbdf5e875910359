"""What cudafit's hooks in an environment load ahead of everything else. Their files are read, and never run."""

import ast
import os
import re
from typing import Any, List, Sequence

from .. import frameworks
from ..model import versions
from ..model.host import Environment
from ..system import files, paths


def _arguments(environment: Environment, function: str) -> Sequence[Any]:
    """Read the arguments with which a stack's hook calls a function, if it does."""
    call = re.search(rf"\.{function}(\(.*\))$", files.read(environment.site + paths.HOOK), re.M)
    try:
        return tuple(ast.literal_eval(call.group(1))) if call else ()
    except (SyntaxError, ValueError, TypeError):
        return ()


def compat_directories(environment: Environment, driver: str) -> List[str]:
    """List the directory of cuda-compat, where a stack's hook loads that beside this driver."""
    arguments = _arguments(environment, "use_compat")
    return [arguments[0]] if arguments and versions.major(driver) in arguments[1] else []


def directories(environment: Environment, driver: str) -> List[str]:
    """List the directories whose libraries are loaded first, in that order."""
    package, first = frameworks.of(environment.framework).package, compat_directories(environment, driver)
    if os.path.exists(paths.own_hook(environment.site, package)):
        first.append(paths.own_libraries(environment.site, package) + "/lib64")
    arguments = _arguments(environment, "install")
    if arguments:
        first += [arguments[0] + "/lib64", *([paths.WSL_LIBRARIES] if arguments[1] else [])]
    return first
