"""Root removes what a ledger lists, so a sound one names only places that cudafit writes."""

import os
import re
from typing import Iterator

from ..model.ledger import Ledger
from ..system import paths

_TREE = r"tools|cache|(stacks|envs|wheels|conda|pythons|compilers|modulefiles/cudafit)/[^/]+"
_ROUNDABOUT = re.compile(r"^[^/]|/\.\.?(/|$)")
_KERNEL = r".*/share/jupyter/kernels/cudafit-[^/]+"
_SERVICE = re.compile(r"(nvidia|cudafit)-[\w-]+\.service")
_FILE = re.compile(
    r".*/([^/]*cudafit[^/]*|profile\.(sh|fish|csh))|/etc/apt/sources\.list\.d/cuda-[^/]+\.list"
    r"|/usr/share/keyrings/[^/]+-keyring\.gpg|"
    + "|".join(map(re.escape, (paths.STREAM, paths.PERSISTENCE_ENABLED, paths.FABRIC_ENABLED)))
)


def strange_places(ledger: Ledger) -> Iterator[str]:
    """Yield each path in a ledger that is not as cudafit records it."""
    tree = re.compile(f"{re.escape(ledger.prefix or '?')}/({_TREE})|{_KERNEL}")
    for pattern, places in ((tree, ledger.trees), (_FILE, list(ledger.files))):
        yield from (path for path in places if not pattern.fullmatch(path) or _ROUNDABOUT.search(path))
    yield from (path for path in ledger.edits if path not in (paths.DOCKER, paths.LOCKS))
    for record in ledger.components.values():
        yield from (name for name in record.services if not _SERVICE.fullmatch(name))
    for stack in ledger.stacks:
        yield from (path for path in paths.stack_trees(ledger.root, stack) if path not in ledger.trees)
        if stack.hook and not stack.hook.path.endswith(paths.HOOK):
            yield stack.hook.path
    for move in ledger.aside:
        if not move.aside.startswith("{}/cudafit-aside.{}".format(*os.path.split(move.path))):
            yield move.aside
