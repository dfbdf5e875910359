import os
import shutil
from pathlib import Path

import pytest

from tests.support import disguises, light, rpm_mirror
from tests.support.hosts import STATE, Host
from tests.support.mirror import Server

from . import archives, dressing


@pytest.fixture(scope="session")
def lists(request):
    """The folder that --ubuntu-lists names, or None."""
    named = request.config.getoption("ubuntu_lists")
    return Path(named) if named else None


@pytest.fixture(scope="session")
def origin(lists):
    """Serves Ubuntu's archives, NVIDIA's repositories and the light stack's wheels."""
    fingerprint, served = archives.build(), STATE / f"served-{os.getpid()}"
    served.mkdir()
    for name, target in {"apt": archives.ROOT, "dnf": rpm_mirror.ROOT, "light": light.ROOT}.items():
        (served / name).symlink_to(target)
    for file in lists.glob("*.Packages") if lists else []:
        (served / "lists" / file.stem).mkdir(parents=True)
        (served / "lists" / file.stem / "Packages").write_text(archives.completed_list(file.stem, file))
    server = Server(f"gallery-{os.getpid()}").start(served)
    server.request = {
        **light.variables(server.root + "/light"),
        "cudafit_repo_url": server.root + "/apt/repos",
        "cudafit_keyring_fingerprint": fingerprint,
        "cudafit_toolkit": "runtime",
    }
    yield server
    server.stop()
    shutil.rmtree(served)


@pytest.fixture(scope="session")
def plain_host():
    host = Host(f"gallery-template-{os.getpid()}").create("bookworm")
    dressing.prepare(host)
    host.run("cp /etc/apt/sources.list /etc/apt/debian.list")
    yield light.prepare(host)
    host.destroy()


@pytest.fixture
def make(plain_host, origin):
    """Boots a machine of the gallery. Its `request` has the variables for a run."""
    host = Host(f"gallery-{os.getpid()}")

    def dress_rocky(machine):
        repositories = origin.root + "/dnf"
        host.request.update(cudafit_keyring_fingerprint=rpm_mirror.build(), cudafit_repo_url=repositories + "/repos")
        host.request.update(cudafit_source="wheels")
        host.run("cp /etc/apt/debian.list /etc/apt/sources.list")
        disguises.enterprise_linux(host, machine.system, repositories)
        host.run("dnf -y -q install epel-release " + " ".join(machine.wanted_packages()))
        host.run(f"sed -i 's|^mirrorlist=.*|baseurl={repositories}/epel|' /etc/yum.repos.d/epel.repo")
        host.write("/usr/sbin/dracut", "#!/bin/sh\n", "755")

    def dress(machine, from_lists=False, debians=()):
        host.create(system=machine.system, like=plain_host)
        host.request = {**origin.request, "cudafit_driver": machine.driver}
        if debians:
            host.run("cp /etc/apt/debian.list /etc/apt/sources.list")
            host.install(*debians)
        if machine.system.startswith("rocky"):
            dress_rocky(machine)
        else:
            archive = f"{origin.root}/{'lists' if from_lists else 'apt/ubuntu'}/{machine.release}"
            dressing.install_packages(host, machine, archive, has_files=not from_lists)
        dressing.boot(host, machine)
        return host

    yield dress
    host.destroy()
