"""The light stack with a driver, a toolkit and a cuDNN that are large enough to be fetched ahead."""

import dataclasses
import hashlib
import json
import os
import shutil
from pathlib import Path

from . import light, mirror, nvidia_packages
from .hosts import locked

_RECIPE = hashlib.sha1(Path(__file__).read_bytes()).hexdigest()[:10]
ROOT = light.ROOT.with_name(f"{light.ROOT.name}-padded-{_RECIPE}")
PADDED = ("libnvidia-compute-570", "libcublas-12-5", "libcudnn9-cuda-12")
_PADDING = bytes(6_000_000)


def _pad_cudnn_wheel():
    files = {f"nvidia/cudnn/lib/{soname}": (light.ROOT / "parts" / soname).read_bytes() for soname in light.CUDNN}
    version = light.BUILD["wheels"]["nvidia-cudnn-cu12"]
    light.wheel("nvidia-cudnn-cu12", version, {**files, "nvidia/cudnn/padding": _PADDING}, root=ROOT)


def build():
    light.build()
    with locked("padded"):
        if (ROOT / "trust.json").exists():
            return ROOT
        shutil.rmtree(ROOT, ignore_errors=True)
        replaced = shutil.ignore_patterns(
            "trust.json", "Packages", "*Release", "nvidia?cudnn*", mirror.KEYRING, *(f"{n}_*" for n in PADDED)
        )
        shutil.copytree(light.ROOT, ROOT, copy_function=os.link, ignore=replaced)
        _pad_cudnn_wheel()
        with mirror.Signer() as signer:
            packages = [nvidia_packages.keyring(signer.keys)]
            for package in (package for package in nvidia_packages.everything() if package.name in PADDED):
                texts = {**package.texts, f"/usr/share/doc/{package.name}/padding": _PADDING}
                packages.append(dataclasses.replace(package, texts=texts))
            for package in packages:
                mirror.build_deb(light._package(package, light.ROOT / "parts"), ROOT / mirror.REPOSITORY)
            signer.publish(ROOT / mirror.REPOSITORY)
        (ROOT / "trust.json").write_text(json.dumps({"fingerprint": signer.fingerprint}))
    return ROOT


def variables(url):
    fingerprint = json.loads((ROOT / "trust.json").read_text())["fingerprint"]
    return {**light.variables(url), "cudafit_keyring_fingerprint": fingerprint, "cudafit_driver": "570"}
