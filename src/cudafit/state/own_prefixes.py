"""Where an account has stacks of its own: in the usual place, or where its login line and its kernels lead."""

import contextlib
import glob
import re
import shlex
from typing import Iterator, List

from ..model.request import USER_PREFIX, Request
from ..stack import profile
from ..system import files, paths
from ..system.reader import disk

_LOGIN_SHELLS = ("bash", "sh", "zsh", "fish", "csh")
_IN_PREFIX = re.compile(r"(/.+)/(?:stacks/[^/]+/run|profile\.\w+;?)")


def _named_paths(home: str) -> Iterator[str]:
    """Yield the words of cudafit's lines in the login files, and the program of each Jupyter kernel."""
    for shell in _LOGIN_SHELLS:
        for line in files.read(profile.login_file(home, shell)).splitlines():
            with contextlib.suppress(ValueError):  # someone has edited its quotes
                yield from shlex.split(line) if line.endswith(profile.MARK) else []
    for path in disk.glob(glob.escape(paths.kernels(Request(scope="user"), home)) + "/*/kernel.json"):
        with contextlib.suppress(*files.MALFORMED):
            yield str(files.read_json(path)["argv"][0])


def of(home: str) -> List[str]:
    """List the prefixes that may hold an account's stacks, the usual one first."""
    named = [match[1] for match in map(_IN_PREFIX.fullmatch, _named_paths(home)) if match]
    return list(dict.fromkeys([home.rstrip("/") + USER_PREFIX[1:], *named]))
