"""A host that a release installed is taken over by today's code. The release comes from git's history."""

import io
import shutil
import subprocess
import tarfile

import pytest

from tests.faults import interrupt
from tests.faults.scenarios import WHOLE
from tests.support import light
from tests.support.hosts import CHECKOUT

from . import interface

ENVIRONMENT = "/opt/cudafit/envs/tensorflow-2.18.0"
# Inodes and times, so that a file that was written again with the same content shows too.
PACKAGES = (
    f"find {ENVIRONMENT}/lib -type f ! -name '*cudafit*' ! -name '*.pyc' -printf '%p %i %T@\\n' | sort | sha256sum"
)


@pytest.fixture(params=["9d00e8d"])
def release(request, tmp_path):
    tree = subprocess.run(["git", "archive", request.param], cwd=CHECKOUT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(tree)) as archive:
        archive.extractall(tmp_path, filter="tar")
    return tmp_path


@pytest.mark.parametrize("request_made", [WHOLE, {"cudafit_source": "wheels"}], ids=["packages", "wheels"])
def test_its_environments_stay_and_an_uninstall_then_leaves_nothing(host, server, release, request_made):
    before, variables = interrupt.state(host), {**light.variables(server.url), **request_made}
    old = host.play(variables, checkout=release)
    assert (old.returncode, old.report["status"]) == (0, "no-gpu")
    host.write(ENVIRONMENT + "/lib/python3.11/site-packages/mine.py", "WORK = 1\n")
    packages, installed = host.run(PACKAGES), host.packages()

    new = host.play(variables)
    assert (new.returncode, new.report["status"]) == (0, "no-gpu")
    assert (host.run(PACKAGES), host.packages()) == (packages, installed)
    assert host.run(f"{ENVIRONMENT}/bin/python -Bc 'import mine, tensorflow; print(mine.WORK)'", user="alice") == "1"
    assert set(interface.fields(old.report, "report")) <= set(interface.fields(new.report, "report"))
    assert not host.play(variables).changed

    host.run(f"rm {ENVIRONMENT}/lib/python3.11/site-packages/mine.py")
    gone = host.uninstall()
    assert (gone.returncode, gone.report["status"], gone.causes) == (0, "absent", [])
    interrupt.compare(interrupt.state(host), before)


def test_its_checkout_keeps_its_ansible_through_an_update_until_the_venv_is_removed(release):
    def ansible_version():
        return subprocess.check_output(
            [release / "scripts/provision", "--version"], stdin=subprocess.DEVNULL, text=True
        )

    assert "[core 2.19." in ansible_version()
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=CHECKOUT)
    tree = subprocess.check_output(["tar", "-c", "--null", "--files-from=-"], cwd=CHECKOUT, input=tracked)
    for old in release.iterdir():
        if old.is_dir() and old.name != ".venv":
            shutil.rmtree(old)
    subprocess.run(["tar", "-x"], cwd=release, input=tree, check=True)

    assert "[core 2.19." in ansible_version()
    assert "0.2." in subprocess.check_output([release / "scripts/cudafit", "--version"], text=True)
    shutil.rmtree(release / ".venv")
    assert "[core 2.22." in ansible_version()
