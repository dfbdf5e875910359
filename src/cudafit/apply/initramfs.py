"""Whether the initramfs already holds a file of /etc/modprobe.d, all of which each rebuild copies."""

import glob
import os
import time
from typing import List

from ..model import versions


def _newest_images(boot: str) -> List[str]:
    """Name the image that `update-initramfs -u` rebuilds: the newest kernel's, in each of its flavours."""
    releases = [os.path.basename(path)[len("vmlinuz-") :] for path in glob.glob(glob.escape(boot) + "/vmlinuz-*")]
    newest = max(map(versions.digits, releases), default=())
    return [f"{boot}/initrd.img-{release}" for release in releases if versions.digits(release) == newest]


def is_rebuilt_since(path: str, boot: str = "/boot") -> bool:
    """Say whether the newest kernel's initramfs was rebuilt after a file was written. In any doubt it was not."""
    images = _newest_images(boot)
    if not images or not all(map(os.path.exists, [path, *images])):
        return False
    # A date in the future is from before the clock was set back.
    return all(os.path.getmtime(path) < os.path.getmtime(image) <= time.time() for image in images)
