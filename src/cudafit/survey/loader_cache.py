"""The loader's cache, which ldconfig makes from /etc/ld.so.conf."""

import re
from typing import Dict, List

from ..system import process
from ..system.reader import disk


def read() -> Dict[str, List[str]]:
    """Return the 64-bit copies of each library, in the order in which the loader tries them."""
    disk.rests_on("/etc/ld.so.cache")
    copies: Dict[str, List[str]] = {}
    for name, path in re.findall(r"^\s+(\S+) \([^)]*64[^)]*\) => (.*)$", process.run(["ldconfig", "-p"]).out, re.M):
        copies.setdefault(name, []).append(path)
    return copies
