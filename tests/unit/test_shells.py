"""The snippets, the launcher and the module file, in real fish, tcsh, sh and Lmod."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from cudafit.stack import activation, profile
from tests.support.planning import planned_stack

NAMES = [
    "plain",
    "with space",
    "it's",
    'say "hi"',
    "$HOME `id` $(id)",
    "[a-z]*?{a,b}",
    "back\\slash",
    "!bang #1",
    "grün",
]
LMOD = "/usr/share/lmod/lmod/libexec/lmod"


def variables(command, **environment):
    if not shutil.which(command[0]):
        pytest.skip(f"{command[0]} is not installed")
    environment = {"PATH": "/usr/bin", "LC_ALL": "C.UTF-8", "HOME": "/nonexistent", **environment}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return dict(line.split("=", 1) for line in done.stdout.split("\0") if line)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    "before", [{}, {"LD_LIBRARY_PATH": ""}, {"LD_LIBRARY_PATH": "/a b:/c*", "TF_FORCE_GPU_ALLOW_GROWTH": "false"}]
)
@pytest.mark.parametrize(("ending", "shell"), [("fish", ["fish", "--no-config"]), ("csh", ["tcsh", "-f"])])
def test_twice_equals_once_and_what_was_there_stays(tmp_path, ending, shell, before, name):
    home = tmp_path / name
    for part in ("bin", "lib64"):
        (home / part).mkdir(parents=True)
    snippet = f"{home}/env.{ending}"
    settings = profile.Settings(str(home), [f"{home}/bin"], [f"{home}/lib64", f"{home}/absent"], memory_growth=True)
    Path(snippet).write_text(profile.text_for(snippet, settings))
    (tmp_path / "login").write_text(f"{profile.login_line(snippet)}\n" * 2 + "/usr/bin/env -0\n")
    found = variables([*shell, tmp_path / "login"], **{**before, "HOME": str(tmp_path)})
    assert (found["CUDA_HOME"], found["PATH"]) == (str(home), f"{home}/bin:/usr/bin")
    assert found["LD_LIBRARY_PATH"] == f"{home}/lib64:{before.get('LD_LIBRARY_PATH', '')}".rstrip(":")
    assert found["TF_FORCE_GPU_ALLOW_GROWTH"] == before.get("TF_FORCE_GPU_ALLOW_GROWTH", "true")


@pytest.mark.parametrize(("shell", "file"), [("/usr/bin/fish", ".config/fish/config.fish"), ("/bin/tcsh", ".login")])
def test_a_login_line_for_them_comes_and_goes(tmp_path, shell, file):
    path = profile.login_file(str(tmp_path), shell)
    assert path == str(tmp_path / file)
    profile.add_line(path, "/p/profile.fish")
    assert profile.has_line(path, "/p/profile.fish")
    profile.remove_line(path, "/p/profile.fish", True, [f"{tmp_path}/.config", f"{tmp_path}/.config/fish"])
    assert os.listdir(tmp_path) == []


@pytest.fixture(params=["/opt/plain", "/opt/it's (all) ours & grün!"])
def stack(request):
    return planned_stack("tensorflow==2.16.1", source="wheels", prefix=request.param)


def test_the_launcher_puts_its_stack_first(tmp_path, stack):
    (tmp_path / "run").write_text(activation.launcher(stack))
    found = variables(["sh", tmp_path / "run", "env", "-0"], LD_LIBRARY_PATH=f"/other:{stack.home}/lib64")
    assert found["LD_LIBRARY_PATH"].startswith(stack.home + "/lib64:/other")
    assert (found["PATH"].split(":")[0], found["CUDA_HOME"]) == (stack.environment.path + "/bin", stack.home)


@pytest.mark.skipif(not os.path.exists(LMOD), reason="Lmod is not installed")
def test_the_module_file_keeps_a_path_as_text(tmp_path, stack):
    (tmp_path / "stack.lua").write_text(activation.module(stack))
    found = variables(["bash", "-c", f'eval "$({LMOD} bash load stack)"; env -0'], MODULEPATH=str(tmp_path))
    assert (found["CUDA_HOME"], found["LD_LIBRARY_PATH"]) == (stack.home, stack.home + "/lib64")
