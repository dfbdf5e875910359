"""Downloading packages with apt while earlier steps are at work, and then giving them to the install."""

import glob
import os
import shlex
import shutil
from typing import Sequence

from ...model.plan import DebFile
from ...system import files, process

_DOWNLOADER = "_apt"  # the account to which apt leaves the network, if that may write the files


def download(debs: Sequence[DebFile], directory: str, settings: str) -> bool:
    """Fetch packages into a directory, and say whether all have come with their checksums.

    apt's helper goes by the host's settings and logins, and then by `settings`. It needs no lock and no package lists,
    so it can start before NVIDIA's source is added.
    """
    os.makedirs(directory, exist_ok=True)
    files.write(directory + ".conf", settings, 0o600)  # they may hold the proxy's password
    command = ["/usr/lib/apt/apt-helper", "-qq", "-c", directory + ".conf", "download-file"]
    for deb in debs:
        command += [deb.url, os.path.join(directory, deb.name), "SHA256:" + deb.sha256]
    shutil.chown(directory, _DOWNLOADER)
    status = process.run(command, None).status
    shutil.chown(directory, "root")
    return status == 0


def hand_over(directory: str) -> None:
    """Move the packages to where apt looks before it downloads."""
    setting = process.run(["apt-config", "shell", "archives", "Dir::Cache::archives/d"]).out
    archives = shlex.split(setting)[0].partition("=")[2]
    for path in glob.glob(glob.escape(directory) + "/*.deb"):
        shutil.move(path, os.path.join(archives, os.path.basename(path)))
