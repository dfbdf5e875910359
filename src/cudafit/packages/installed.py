"""The packages and sources of this host, whichever package manager it has."""

from typing import Dict, List

from ..model.host import Package, Source
from ..system import os_release, process
from .apt import database as apt_database
from .dnf import database as dnf_database


def known() -> Dict[str, Package]:
    return dnf_database.known() if os_release.uses_rpm() else apt_database.known()


def present() -> Dict[str, Package]:
    return apt_database.present(known())


def sources() -> List[Source]:
    return dnf_database.sources() if os_release.uses_rpm() else apt_database.sources()


def owner(path: str) -> str:
    """The package that a file belongs to, if any."""
    if os_release.uses_rpm():
        answer = process.run(["rpm", "--query", "--queryformat", r"%{NAME}\n", "--file", "--", path])
        return answer.out.partition("\n")[0] if answer.status == 0 else ""
    return process.run(["dpkg-query", "--search", "--", path, path.replace("/usr/lib/", "/lib/", 1)]).out.partition(
        ":"
    )[0]
