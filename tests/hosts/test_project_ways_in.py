"""Two more ways to a project: `cudafit install .` on the machine itself, and a mirror for a host with no network."""

import json
import shlex
import subprocess

from cudafit.model.request import Request
from cudafit.system.tools import UV_VERSION
from tests.support import light, projects, torch_index
from tests.support.faulty import FaultyServer
from tests.support.hosts import gateway
from tests.support.mirror import Server

PYPROJECT = """
[build-system]
requires = ["setuptools"]

[project]
name = "ours"
version = "1"
dependencies = ["trainer"]

[tool.setuptools]
py-modules = ["ours"]
"""


def test_a_user_without_root_installs_the_directory_that_she_is_in(new_host):
    host = light.prepare(new_host("in-place"))
    host.add_checkout("/home/alice/cudafit")
    host.run("chown -R alice: /home/alice")
    host.run("cd cudafit/scripts && python3 -c 'import bootstrap; bootstrap.ensure()'", user="alice")
    host.write("/home/alice/ours/pyproject.toml", PYPROJECT, user="alice")
    host.write("/home/alice/ours/ours.py", "ANSWER = 41", user="alice")
    with FaultyServer(projects.index()) as server:
        cudafit = "cd ours && ../cudafit/.venv/bin/cudafit"
        # With no conda channel she gets the host's Python, which has the NumPy of the light stack.
        settings = (
            f"--scope user -e cudafit_index_url={server.url}/simple -e cudafit_conda_url={server.url}/none --json"
        )
        entry = json.loads(host.run(f"{cudafit} install . --yes {settings}", user="alice"))
        assert (entry["status"], entry["stacks"][0]["name"]) == ("no-gpu", "ours")
        host.write("/home/alice/ours/ours.py", "ANSWER = 4200", user="alice")
        server.fault("", 503)
        assert (json.loads(host.run(f"{cudafit} plan . {settings}", user="alice"))["steps"], server.met) == ([], 0)
    assert host.run(f"{cudafit} run ours -- python -I -c 'import ours; print(ours.ANSWER)'", user="alice") == "4200"
    host.run(f"{cudafit} uninstall --scope user --yes", user="alice")
    assert (host.exists("/home/alice/.local/share/cudafit"), host.exists("/home/alice/ours/ours.py")) == (False, True)


def test_a_mirror_carries_a_project_and_pytorchs_own_build(new_host, tmp_path):
    host, server = new_host("mirrored", isolated=1), Server("projects")
    (directory := host.directory / "mirror").mkdir()
    project = projects.write(
        tmp_path / "ours",
        {
            "environment.yml": "dependencies: [python=3.11, jq, pip: [torch==2.7.1+cu126, docopt, ./own]]",
            "own/setup.py": "import setuptools; setuptools.setup(name='own', py_modules=['own'])",
            "own/own.py": "",
        },
    )
    server.start(directory, gateway(1))
    try:
        with FaultyServer(torch_index.build()) as origin:
            request = {
                "cudafit_frameworks": [{"project": str(project)}, "torch==2.7.1+cu126"],
                "cudafit_packages": ["torchvision"],
                "cudafit_user": "alice",
                "cudafit_jupyter": False,
                "cudafit_torch_index_url": origin.url,
                "cudafit_mirror_url": server.root,
                "cudafit_mirror_dir": str(directory),
            }
            assert host.play(request, playbook="playbooks/mirror.yml").report["status"] == "mirrored"
        subprocess.run(["sha256sum", "--check", "--quiet", "SHA256SUMS"], cwd=directory, check=True)
        run = host.play(request)
        assert [(one["framework"], one["status"]) for one in run.report["stacks"]] == [
            ("torch==2.7.1+cu126", "no-gpu")
        ] * 2
        host.run("/opt/cudafit/envs/ours/bin/python -c 'import own, docopt, torchvision'", user="alice")
        assert not host.play(request).changed
        lost = host.run("ls /opt/cudafit/envs/*/lib/python3.11/site-packages/torch/lib/libtorch_cuda.so").split()
        host.run("rm " + shlex.join(lost))
        assert [one["status"] for one in host.play(request).report["stacks"]] == ["no-gpu"] * 2
        assert list(map(host.exists, lost)) == [True, True]
        projects.write(project, {"own/own.py": "CHANGED = True"})
        assert "Run playbooks/mirror.yml" in host.play(request).report["findings"][0]["fix"]["text"]
    finally:
        server.stop()


def test_a_conda_project_gets_its_lost_files_back_and_keeps_a_users_wheel(new_host, tmp_path):
    host, top = light.prepare(new_host("conda-drift")), "/opt/cudafit/envs/ours"
    site = top + "/lib/python3.11/site-packages"
    text = "dependencies: [python=3.11, numpy=1.26, jq, six, idna, pip: [trainer, setuptools]]"
    with FaultyServer(projects.index()) as server:
        request = {
            "cudafit_frameworks": {"project": str(projects.write(tmp_path / "ours", {"environment.yml": text}))},
            "cudafit_user": "alice",
            "cudafit_source": "wheels",
            "cudafit_index_url": server.url + "/simple",
            "cudafit_conda_url": Request().conda_url,
        }
        assert host.play(request).report["status"] == "no-gpu"
        uv = f"/opt/cudafit/tools/uv-{UV_VERSION} pip install --system-certs --python {top}/bin/python"
        host.run(f"{uv} --index-url {Request().index_url} idna==3.4", user="alice")
        assert host.play(request).report["steps"] == []
        # A program, the interpreter, a file of a package for any Python, and one of a package that is compiled.
        host.run(f"rm {top}/bin/jq {top}/bin/python3.11 {site}/six.py {site}/numpy/version.py", user="alice")
        assert host.play(request).report["status"] == "no-gpu"
        code = "import idna, numpy, six, trainer; print(idna.__version__)"
        assert host.run(f"{top}/bin/jq -n empty && {top}/bin/python -c '{code}'", user="alice") == "3.4"
        assert not host.play(request).changed
