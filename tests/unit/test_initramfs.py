"""cudafit leaves out its own rebuild of the initramfs only where the right image is newer than the blacklist."""

import os
import time

import pytest

from cudafit.apply import initramfs

BEFORE, WRITTEN, AFTER, FUTURE = -300, -200, -100, 3600


def dated(path, offset):
    path.touch()
    os.utime(path, (int(time.time()) + offset,) * 2)
    return str(path)


@pytest.mark.parametrize(
    ("images", "is_rebuilt"),
    [
        ({"6.1.0-61-amd64": AFTER}, True),
        ({"6.1.0-61-amd64": BEFORE}, False),
        ({"6.1.0-61-amd64": FUTURE}, False),
        ({"6.8.0-99-generic": BEFORE, "6.8.0-100-generic": AFTER}, True),
        ({"6.8.0-99-generic": AFTER, "6.8.0-100-generic": BEFORE}, False),
        ({"6.8.0-99-generic": AFTER, "6.8.0-100-generic": None}, False),
        ({"6.8.0-99-generic": AFTER, "6.8.0-99-lowlatency": BEFORE}, False),
        ({"6.1.0-61-amd64": AFTER, "6.1.0-61-cloud-amd64": BEFORE}, False),
        ({}, False),
    ],
)
def test_the_newest_kernels_images_decide(tmp_path, images, is_rebuilt):
    for release, offset in images.items():
        (tmp_path / f"vmlinuz-{release}").touch()
        if offset is not None:
            dated(tmp_path / f"initrd.img-{release}", offset)
    assert initramfs.is_rebuilt_since(dated(tmp_path / "blacklist", WRITTEN), str(tmp_path)) == is_rebuilt
