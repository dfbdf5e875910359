"""The installed packages and dnf's repositories, on RHEL and its relatives."""

import configparser
import contextlib
import os
import re
import shutil
import tempfile
from typing import Dict, List, Set

from ...model import architectures
from ...model.findings import Fault
from ...model.host import Package, Source
from ...model.words import Cause
from ...system import files, os_release, paths, process
from ...system.reader import disk

REPOSITORIES = "/etc/yum.repos.d"
# Those of which several versions are installed at once. They go by the name that selects one.
_SIDE_BY_SIDE = re.compile(r"kernel(-(rt|64k|debug))?(-(core|devel|modules(-\w+)?))?")
_FIELDS = r"%{NAME}\t%{EPOCHNUM}:%{VERSION}-%{RELEASE}\t%{ARCH}\t%{SIZE}\t[%{REQUIRENAME},]\t[%{PROVIDENAME},]\n"
# In dnf's history: the actions that leave a package installed, and the reasons dependency and weak dependency.
_HISTORY = """SELECT name, reason IN (1, 4) FROM trans_item JOIN rpm USING (item_id)
              WHERE action IN (1, 2, 4, 6, 9, 11) ORDER BY trans_item.id"""


def key_of(name: str, version: str, architecture: str) -> str:
    """Name a package as the survey does: with its version if several are installed at once."""
    if name == "gpg-pubkey":
        return f"{name}-{version.rpartition(':')[2].partition('-')[0]}"
    if _SIDE_BY_SIDE.fullmatch(name):
        return f"{name}-{version}.{architecture}"
    return name if architecture in ("noarch", architectures.own()) else f"{name}.{architecture}"


def _automatic() -> Set[str]:
    history = disk.glob("/var/lib/dnf/history.sqlite*")
    if not history or not disk.access(history[0], os.R_OK):
        return set()
    import sqlite3  # which dnf needs too, and a Python of another system may lack

    # From a copy, since even a reader makes files beside such a database.
    with tempfile.TemporaryDirectory(prefix="cudafit-") as scratch, contextlib.suppress(OSError, sqlite3.Error):
        for path in history:
            shutil.copy(path, scratch)
        with contextlib.closing(sqlite3.connect(scratch + "/history.sqlite")) as database:
            return {name for name, automatic in dict(database.execute(_HISTORY).fetchall()).items() if automatic}
    return set()


def their_locks(text: str) -> List[str]:
    """List the entries of a versionlock list, less cudafit's."""
    lines = (line.strip() for line in files.without_block(text).splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _alternatives(requirement: str) -> List[str]:
    """Only a name, or a choice between names, can be judged here. dnf's own simulation sees the rest."""
    if requirement.startswith(("/", "rpmlib(")):
        return []
    if not requirement.startswith("("):
        return [requirement]
    return (
        []
        if re.search(r" (and|if|unless|with|without) ", requirement)
        else re.findall(r"(?:^\(| or )([^\s()]+)", requirement)
    )


def known() -> Dict[str, Package]:
    """Ask rpm for the installed packages."""
    disk.rests_on("/var/lib/rpm/rpmdb.sqlite", "/var/lib/rpm/Packages")
    answer = process.run(["rpm", "--query", "--all", "--nosignature", "--nodigest", "--queryformat", _FIELDS], 120)
    if answer.status not in (0, 127):  # an image may have been stripped of rpm
        evidence = f"rpm cannot list the packages of {os_release.name()}: {answer.last_words() or 'it hangs'}"
        raise Fault(Cause.SURVEY_FAILED, evidence, "Mend its database.", "sudo rpm --rebuilddb")
    automatic = _automatic()
    locked = {re.sub(r"^\d+:", "", line).rsplit("-", 2)[0] for line in their_locks(files.read(paths.LOCKS))}
    packages = {}
    for name, version, architecture, size, needs, provides in (line.split("\t") for line in answer.out.splitlines()):
        version = re.sub("^0:", "", version)
        packages[key_of(name, version, architecture)] = Package(
            version,
            name in automatic or name == "gpg-pubkey",
            name in locked,
            depends=[group for group in map(_alternatives, filter(None, needs.split(","))) if group],
            provides=list(filter(None, provides.split(","))),
            disk=int(size),
        )
    return packages


def sections(text: str) -> configparser.RawConfigParser:
    """Parse a repository file."""
    parser = configparser.RawConfigParser(strict=False)
    with contextlib.suppress(configparser.Error):  # dnf skips such a file too
        parser.read_string(text.lstrip("\ufeff"))
    return parser


def repository_files() -> Dict[str, str]:
    """Read each repository file, by its path."""
    return {path: files.read(path) for path in sorted(disk.glob(REPOSITORIES + "/*.repo"))}


def sources() -> List[Source]:
    """List the addresses of the enabled repositories."""
    major = os_release.name().partition(":")[2].partition(".")[0]
    return [
        Source(path, url.replace("$basearch", architectures.own()).replace("$releasever", major))
        for path, text in repository_files().items()
        for section in sections(text).values()
        if section.get("enabled", "1").lower() not in ("0", "no", "false", "off")
        for url in section.get("baseurl", "").replace(",", " ").split()
    ]
