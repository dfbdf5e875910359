"""Settings with which apt or dnf use the run's proxy, authority and mirror. They go when the run ends.

The host's own settings stay as they are. Only root can read these, since they may hold the proxy's password.
"""

import os

from ..model.request import Request
from ..packages import managers
from ..system import files, network, paths


def prepare(request: Request, manager: str, proxy: str) -> None:
    """Write the settings from the sources as they are now. It is called again after one was added."""
    os.makedirs(paths.DOWNLOADS, exist_ok=True)
    if request.ca_file:
        files.write(paths.AUTHORITIES, files.read_bytes(network.bundle()))
    managers.ALL[manager].prepare_access(request, proxy)
