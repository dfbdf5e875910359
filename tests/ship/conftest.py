import subprocess
import sys

import pytest

from tests.support import light
from tests.support.hosts import CHECKOUT, Host


@pytest.fixture(scope="session")
def dist(tmp_path_factory):
    directory = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, CHECKOUT / "scripts/build", directory], check=True)
    return directory


@pytest.fixture(scope="session")
def template(dist):
    """With what was built in /srv/dist, a git repository of the project in /srv/git, and Ansible in /srv/ansible."""
    host = Host("ship")
    light.prepare(host.create("bookworm", "ubuntu:22.04"), "git", "python3-venv")
    for file in dist.glob("cudafit*"):
        host.write(f"/srv/dist/{file.name}", file.read_bytes())
    host.add_checkout("/srv/git")
    host.run("cd /srv/git && git init -q && git add . && git -c user.name=test -c user.email=test@test commit -qm all")
    host.write("/etc/pip.conf", "[global]\ncert = /etc/ssl/certs/ca-certificates.crt\n")
    host.run("python3 -m venv /srv/ansible && /srv/ansible/bin/pip -q install ansible-core && chown -R admin: /srv")
    yield host
    host.destroy()
