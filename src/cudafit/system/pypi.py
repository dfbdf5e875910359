"""A Python package index, through its simple API in JSON (PEP 691) or HTML (PEP 503)."""

import html
import json
import re
import urllib.parse
from typing import IO, Any, List, Optional

from ..model import versions
from ..model.codec import Json
from ..model.findings import Unreachable
from ..model.host import Host
from ..model.offers import Wheel
from . import download

SETTING = "cudafit_index_url"
_ACCEPT = {"Accept": "application/vnd.pypi.simple.v1+json, text/html;q=0.1"}
_WHEEL = re.compile(r"[^-]+-(\d+(?:\.\d+)*(?:\.post\d+)?)-.*-(manylinux[\w.]*_(x86_64|aarch64)|any)\.whl")
_GLIBC_OF_TAG = {"manylinux1": "2.5", "manylinux2010": "2.12", "manylinux2014": "2.17"}


def least_glibc(platforms: str) -> str:
    """Return the glibc that platform tags such as manylinux2014_x86_64.manylinux_2_17_x86_64 need."""
    named = [_GLIBC_OF_TAG[tag] for tag in re.findall(r"manylinux(?:1|2010|2014)(?=_)", platforms)]
    return versions.oldest(*named + [f"2.{minor}" for minor in re.findall(r"manylinux_2_(\d+)", platforms)] or ["0"])


def _from_html(page: str) -> List[Json]:
    entries = []
    for attributes, name in re.findall(r"<a\s((?:[^>\"]|\"[^\"]*\")*)>\s*([^<\s]+)", page):
        link = re.search(r'href="([^"#]*)(?:#sha256=(\w+))?', attributes)
        if link:
            hashes = {"sha256": link.group(2)}
            yanked = "data-yanked" in attributes
            entries.append({"filename": name, "url": html.unescape(link.group(1)), "hashes": hashes, "yanked": yanked})
    return entries


def _listed(answer: Any) -> List[Wheel]:
    page = answer.read().decode("utf-8", "replace")
    usable = []
    for file in json.loads(page)["files"] if page.lstrip().startswith("{") else _from_html(page):
        match = _WHEEL.fullmatch(file["filename"])
        if match and not file.get("yanked") and file["hashes"].get("sha256"):
            url = urllib.parse.urljoin(answer.geturl(), file["url"])
            runs_on = (match.group(3) or "", least_glibc(match.group(2)))
            usable.append(Wheel(match.group(1), file.get("size") or 0, file["hashes"]["sha256"], url, *runs_on))
    return usable


def wheels(index_url: str, project: str) -> Optional[List[Wheel]]:
    """List a project's final Linux wheels that have a checksum, or None where the index lacks the project."""
    return download.receive(f"{index_url}/{project}/", SETTING, _listed, lambda: _ACCEPT)


def running_on(listed: List[Wheel], host: Host) -> List[Wheel]:
    """Pick the wheels for a host's processor and glibc."""
    here = [wheel for wheel in listed if wheel.architecture in ("", host.architecture)]
    return [wheel for wheel in here if versions.within(host.glibc, wheel.glibc)]


def file_names(url: str, setting: str) -> List[str]:
    """List the files that a page of an index links to. A page that does not exist has none."""
    page = (download.fetch(url, setting) or b"").decode("utf-8", "replace")
    return [urllib.parse.unquote(file["url"].rpartition("/")[2]) for file in _from_html(page)]


def url_of(index_url: str, project: str, version: str, sha256: str) -> str:
    """Find the address of the wheel that has this checksum."""
    url = next((wheel.url for wheel in wheels(index_url, project) or [] if wheel.sha256 == sha256), None)
    if url is None:
        raise Unreachable(f"{index_url} lacks the wheel of {project} {version}.", f"Add it there, or change {SETTING}.")
    return url


def save(index_url: str, project: str, version: str, sha256: str, into: IO[bytes]) -> None:
    """Download that wheel."""
    download.save(url_of(index_url, project, version, sha256), SETTING, into, sha256)
