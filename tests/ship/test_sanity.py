"""ansible-test sanity on the built collection. tests/sanity/ignore.txt explains each exception."""

import re
import shutil
import subprocess
import tarfile

import pytest

from cudafit.system import network
from tests.support import ansibles
from tests.support.hosts import CHECKOUT, STATE, ansible_environment

GET_PIP = """import subprocess, sys
subprocess.check_call([sys.executable, "-m", "ensurepip"])
subprocess.check_call([sys.executable, "-m", "pip", "install", *(word for word in sys.argv[1:] if "==" in word)])
"""


# The pylint of 2.22 needs an unreleased dill from GitHub, and the tests rest on package registries alone.
@pytest.mark.parametrize(("core", "pip", "has_pylint"), [("2.22", "25_2", False), ("2.19", "24_2", True)])
def test_ansible_test_sanity(dist, tmp_path, core, pip, has_pylint):
    programs = ansibles.programs(core)
    python = next(programs.parent.glob("lib/python3.*")).name.removeprefix("python")
    top = tmp_path / "ansible_collections/cudafit/stack"
    with tarfile.open(next(dist.glob("*.tar.gz"))) as archive:
        archive.extractall(top, filter="tar")
    # ansible-test follows no link, and would see no module.
    for link, place in (("modules", "library"), ("module_utils", "src")):
        (top / "plugins" / link).unlink()
        (top / place).rename(top / "plugins" / link)
    (top / "src").symlink_to("plugins/module_utils")
    shutil.copy(CHECKOUT / "galaxy.yml", top)
    exceptions = []
    for line in (CHECKOUT / "tests/sanity/ignore.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            test, *patterns = line.replace("PACKAGE", "plugins/module_utils/cudafit").replace("PYTHON", python).split()
            found = [path for one in patterns for path in sorted(top.glob(one))]
            exceptions += [f"{path.relative_to(top)}{'/' if path.is_dir() else ''} {test}\n" for path in found]
    (top / "tests/sanity").mkdir(parents=True)
    settings = {
        name: value for name, value in ansible_environment().items() if name not in ("ANSIBLE_CONFIG", "PYTHONPATH")
    }
    # Its environments get pip from a script on Ansible's CI server, or from this place. Python's own pip does as well.
    home = STATE / "sanity"
    (home / ".ansible/test/cache").mkdir(parents=True, exist_ok=True)
    (home / f".ansible/test/cache/get_pip_{pip}.py").write_text(GET_PIP)
    (home / ".pip").mkdir(exist_ok=True)
    (home / ".pip/pip.conf").write_text(f"[global]\ncert = {network.bundle()}\n")
    settings["HOME"] = str(home)
    settings["PATH"] = f"{programs}:{settings['PATH']}"
    command = [programs / "ansible-test", "sanity", "--color", "no", "--python", python]
    if not has_pylint:
        command += ["--skip-test", "pylint"]

    def sanity(ignored, *options):
        (top / f"tests/sanity/ignore-{core}.txt").write_text("".join(ignored))
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        return subprocess.run([*command, *options], cwd=top, env=settings, text=True, **streams)

    # An exception may name a whole directory, and ansible-test objects to each file there that has no need of it.
    said = sanity(exceptions, "--test", "import", "--test", "pylint").stdout
    needless = {int(number) for number in re.findall(r"ignore-[\d.]+txt:(\d+):.* is unnecessary", said)}
    done = sanity(line for number, line in enumerate(exceptions, 1) if number not in needless)
    assert done.returncode == 0, done.stdout
