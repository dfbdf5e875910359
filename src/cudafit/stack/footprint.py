"""The files and directories of a stack on which its proof rests."""

import os
import re
from typing import List, Set

from .. import frameworks
from ..model.codec import Json
from ..system import paths, trust

# A file that is added, removed or replaced shows in its directory's time. These may also be changed in place.
_MATTERS = re.compile(r"\.so(\.\d[\d.]*)?$|\.pth$|\.bc$|cudafit|^pyvenv\.cfg$|^kernel\.json$")


def _tops(prefix: str, stack: Json) -> List[str]:
    environment = stack["environment"]
    tops = [tree for tree in paths.stack_trees(prefix, stack) if tree not in (paths.tools(prefix), paths.cache(prefix))]
    if stack["toolkit"]["source"] == "nvidia":
        tops.append(paths.toolkit(stack["toolkit"]["version"]))
    if not environment["ours"]:
        tops += [environment["site"], f"{environment['site']}/{frameworks.of(stack['framework']).name}"]
    return tops


def of(prefix: str, stack: Json) -> List[str]:
    """List every directory of a stack, with its shared libraries, programs, settings and activation files."""
    programs = os.path.dirname(stack["python"])
    found = {stack["python"], programs, programs + "/activate", os.path.dirname(programs) + "/pyvenv.cfg"}
    for top in _tops(prefix, stack):
        found.add(top)
        for directory, _, names in os.walk(top):
            takes_all = os.path.basename(directory) == "bin" or directory == stack["home"]
            found.add(directory)
            found.update(f"{directory}/{name}" for name in names if takes_all or _MATTERS.search(name))
    return sorted(found)


def ways_in(prefix: str, stack: Json) -> List[str]:
    """List the directories above those. Their mode and owner count, and what else they hold does not."""
    libraries = f"{stack['home']}/lib64"
    linked = [f"{libraries}/{name}" for name in os.listdir(libraries)] if os.access(libraries, os.R_OK) else []
    found: Set[str] = set()
    for path in [*_tops(prefix, stack), stack["python"], *linked]:
        found.update(trust.way_to(path))
    return sorted(found)
