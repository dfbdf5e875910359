"""The gallery's archives: Ubuntu's and NVIDIA's as empty packages, or a folder of Ubuntu's own lists."""

import hashlib
import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from cudafit.packages.apt.database import paragraphs
from tests.support import light, mirror, nvidia_packages
from tests.support.hosts import STATE, locked
from tests.support.nvidia_packages import Package

from . import ubuntu_packages
from .machines import RELEASES

_RECIPE = Path(__file__).read_bytes() + Path(ubuntu_packages.__file__).read_bytes() + light.ROOT.name.encode()
ROOT = STATE / f"gallery-{hashlib.sha1(_RECIPE).hexdigest()[:10]}"
# Of the light stack's packages, those of TensorFlow 2.18.
_LIBRARIES = ("*-12-5*.deb", "cuda-toolkit*-config-common_12.5*.deb", "libcudnn9-cuda-12_9.3*.deb")


def _publish(signer, directory, packages):
    directory.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda package: mirror.build_deb(package, directory), packages))
    signer.publish(directory)


def _publish_ubuntu(directory, packages):
    """Unsigned, since `Signer.publish` would give it NVIDIA's label, by which cudafit's pins go."""
    directory.mkdir(parents=True)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda package: mirror.build_deb(package, directory), packages))
    (directory / "Packages").write_bytes(subprocess.check_output(["apt-ftparchive", "packages", "."], cwd=directory))


def build():
    """Returns the fingerprint of the key that stands in for NVIDIA's."""
    libraries = {file for pattern in _LIBRARIES for file in (light.build() / mirror.REPOSITORY).glob(pattern)}
    with locked("gallery"):
        if not (ROOT / "trust.json").exists():
            for stale in STATE.glob("gallery-*"):
                shutil.rmtree(stale)
            with mirror.Signer() as signer:
                for release in RELEASES:
                    drivers, name = list(ubuntu_packages.drivers(release)), "ubuntu" + release.replace(".", "")
                    rest = [*ubuntu_packages.kernels(release, drivers), *ubuntu_packages.others()]
                    _publish_ubuntu(ROOT / "ubuntu" / release, drivers + rest)
                    nvidias = ROOT / f"repos/{name}/x86_64"
                    nvidias.mkdir(parents=True)
                    for file in libraries:
                        os.link(file, nvidias / file.name)
                    keyring = nvidia_packages.keyring(signer.keys, name)
                    _publish(signer, nvidias, [keyring, *ubuntu_packages.nvidias_drivers(release)])
            (ROOT / "trust.json").write_text(json.dumps(signer.fingerprint))
    return json.loads((ROOT / "trust.json").read_text())


def _stanza(fields):
    """With the fields of a file, which a list from debian/control lacks."""
    of_file = {"Architecture": "amd64", "Filename": "./none.deb", "Size": "1", "SHA256": "0" * 64}
    whole = {"Package": fields["Package"], **of_file, **fields}
    return "".join(f"{name}: {value}\n" for name, value in whole.items() if value)


def completed_list(release, file):
    """Return the text of a `Packages` file, with the kernels and the other packages that it does not have itself."""
    listed = list(paragraphs(file.read_text()))
    names = {fields["Package"] for fields in listed}
    drivers = [Package(one["Package"], one["Version"], one.get("Depends", "").split(", ")) for one in listed]
    added = [one for one in ubuntu_packages.others() if one.name not in names]
    if "linux-image-generic" not in names:
        added += ubuntu_packages.kernels(release, drivers)
    listed += [
        {"Package": one.name, "Version": one.version, "Depends": ", ".join(one.depends), **one.fields} for one in added
    ]
    return "\n".join(map(_stanza, listed))
