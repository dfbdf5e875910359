"""Downloading packages with apt while dpkg is at work, and then giving them to the install."""

import glob
import os
import shlex
import shutil
from typing import Dict, Sequence

from ...system import process

_DOWNLOADER = "_apt"  # the account to which apt leaves the network, if that may write the files


def download(specs: Sequence[str], directory: str, environment: Dict[str, str]) -> bool:
    """Fetch packages into a directory, and say whether all have come. apt checks them, and takes no lock for it."""
    os.makedirs(directory, exist_ok=True)
    shutil.chown(directory, _DOWNLOADER)
    # The cache that has dpkg's state stays in memory, as an install may be changing that state.
    command = ["apt-get", "-qq", "-o", "Dir::Cache::pkgcache=", "download", *specs]
    status = process.run(command, None, process.environment(**environment), cwd=directory).status
    shutil.chown(directory, "root")
    return status == 0


def hand_over(directory: str) -> None:
    """Move the packages to where apt looks before it downloads."""
    setting = process.run(["apt-config", "shell", "archives", "Dir::Cache::archives/d"]).out
    archives = shlex.split(setting)[0].partition("=")[2]
    for path in glob.glob(glob.escape(directory) + "/*.deb"):
        shutil.move(path, os.path.join(archives, os.path.basename(path)))
