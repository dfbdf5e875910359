"""Settings with which apt or dnf use the run's proxy, authority and mirror. They go when the run ends.

The host's own settings stay as they are. Only root can read these, since they may hold the proxy's password.
"""

import io
import os

from ..model.request import Request
from ..packages import mirror_layout
from ..packages.apt import sandbox as apt_sandbox
from ..packages.dnf import database as dnf_database
from ..system import files, network, paths

_AUTHORITIES = paths.DOWNLOADS + "/authorities.pem"


def _for_apt(request: Request, proxy: str) -> None:
    settings = ""
    if request.mirror_url:
        sandbox = apt_sandbox.Sandbox(paths.DOWNLOADS + "/apt", "", request)
        sandbox.update(sandbox.host_lists, mirror_layout.FIX)
        settings += sandbox.sources_settings
    settings += apt_sandbox.network_settings(proxy, _AUTHORITIES if request.ca_file else "")
    files.write(paths.APT_SETTINGS, settings, 0o600)


def _for_dnf(request: Request, proxy: str) -> None:
    parser, text = dnf_database.sections(files.read("/etc/dnf/dnf.conf")), io.StringIO()
    settings = {"proxy": proxy, "sslcacert": _AUTHORITIES if request.ca_file else ""}
    if request.mirror_url:
        settings.update(reposdir=paths.DOWNLOADS + "/repos", cachedir=paths.DOWNLOADS + "/dnf")
        os.makedirs(settings["reposdir"], exist_ok=True)
        for path, content in dnf_database.repository_files().items():
            rewritten = mirror_layout.rpm_repositories(content, request.mirror_url)
            files.write(f"{settings['reposdir']}/{os.path.basename(path)}", rewritten, 0o600)
    parser.read_dict({"main": {name: value for name, value in settings.items() if value}})
    parser.write(text)
    files.write(paths.DNF_SETTINGS, text.getvalue(), 0o600)


def prepare(request: Request, manager: str, proxy: str) -> None:
    """From the sources as they are now, so it is called again after one was added."""
    os.makedirs(paths.DOWNLOADS, exist_ok=True)
    if request.ca_file:
        files.write(_AUTHORITIES, files.read_bytes(network.bundle()))
    (_for_dnf if manager == "dnf" else _for_apt)(request, proxy)
