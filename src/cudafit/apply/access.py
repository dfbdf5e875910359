"""Settings with which apt or dnf use the run's proxy, authority and mirror. They go when the run ends.

The host's own settings stay as they are. Only root can read these, since they may hold the proxy's password.
"""

import io
import os

from .. import files, network, paths
from ..index import apt
from ..mirror import layout
from ..request import Request
from ..survey import rpm

_AUTHORITIES = paths.DOWNLOADS + "/authorities.pem"


def _for_apt(request: Request, proxy: str) -> None:
    settings = ""
    if request.mirror_url:
        sandbox = apt.Sandbox(paths.DOWNLOADS + "/apt", "", request)
        sandbox.update(sandbox.host_lists, layout.FIX)
        settings += sandbox.sources_settings
    settings += apt.network_settings(proxy, _AUTHORITIES if request.ca_file else "")
    files.write(paths.APT_SETTINGS, settings, 0o600)


def _for_dnf(request: Request, proxy: str) -> None:
    parser, text = rpm.sections(files.read("/etc/dnf/dnf.conf")), io.StringIO()
    settings = {"proxy": proxy, "sslcacert": _AUTHORITIES if request.ca_file else ""}
    if request.mirror_url:
        settings.update(reposdir=paths.DOWNLOADS + "/repos", cachedir=paths.DOWNLOADS + "/dnf")
        os.makedirs(settings["reposdir"], exist_ok=True)
        for path, content in rpm.repository_files().items():
            rewritten = layout.rpm_repositories(content, request.mirror_url)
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
