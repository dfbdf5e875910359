"""The packages and sources of this host, whichever package manager it has."""

from typing import Dict, List

from .. import process
from . import packages, rpm, system
from .packages import Package, Source


def known() -> Dict[str, Package]:
    return rpm.known() if system.uses_rpm() else packages.known()


def present() -> Dict[str, Package]:
    return packages.present(known())


def sources() -> List[Source]:
    return rpm.sources() if system.uses_rpm() else packages.sources()


def owner(path: str) -> str:
    """The package that a file belongs to, if any."""
    if system.uses_rpm():
        answer = process.run(["rpm", "--query", "--queryformat", r"%{NAME}\n", "--file", "--", path])
        return answer.out.partition("\n")[0] if answer.status == 0 else ""
    return process.run(["dpkg-query", "--search", "--", path, path.replace("/usr/lib/", "/lib/", 1)]).out.partition(
        ":"
    )[0]
