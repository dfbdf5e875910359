"""Telling what a user added to an environment, in one that the real uv filled."""

import json
import subprocess
import sys
import zipfile

from cudafit.model.stack import StackEnvironment
from cudafit.survey import additions
from tests.support.planning import planned_stack

PROJECTS = {
    "frame": ["core>=1", "plug[on_gpu] ; extra == 'cuda'", 'plots ; extra == "all"'],
    "plug": ["kernels ; extra == 'on-gpu'"],
    **{name: [] for name in ("core", "kernels", "plots", "vision")},
}


def write_wheel(directory, name):
    info = f"{name}-1.dist-info"
    headers = ["Metadata-Version: 2.1", f"Name: {name}", "Version: 1"]
    headers += [f"Provides-Extra: {extra}" for extra in ("cuda", "all", "on-gpu")]
    contents = {
        f"{name}.py": "",
        f"{info}/METADATA": "\n".join(headers + [f"Requires-Dist: {line}" for line in PROJECTS[name]]) + "\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    contents[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in [*contents, f"{info}/RECORD"])
    with zipfile.ZipFile(directory / f"{name}-1-py3-none-any.whl", "w") as wheel:
        for path, text in contents.items():
            wheel.writestr(path, text)


def test_a_dependency_is_no_addition_and_a_package_of_an_unasked_extra_is_one(tmp_path, monkeypatch):
    monkeypatch.setattr(additions.home, "additions", lambda _: [])
    top = tmp_path / "env"
    for name in PROJECTS:
        write_wheel(tmp_path, name)
    uv = [sys.executable, "-m", "uv", "-q", "--no-cache"]
    subprocess.run([*uv, "venv", "--python", sys.executable, top], check=True)
    install = [*uv, "pip", "install", "--python", top, "--no-index", "--find-links", tmp_path]
    subprocess.run([*install, "frame[cuda]==1"], check=True)
    site = next(top.glob("lib/*/site-packages"))
    (site / "frame.libs").mkdir()
    (top / "cudafit.json").write_text(json.dumps(["frame[cuda]==1"]))
    stack = planned_stack("tensorflow")._replace(environment=StackEnvironment(True, str(top), str(site), "root"))
    assert additions.survey(stack) == ([], [])

    subprocess.run([*install, "plots", "vision"], check=True)
    (site / "frame.libs/mine.so").touch()
    assert additions.survey(stack) == (["plots==1", "vision==1"], [f"{site}/frame.libs"])
