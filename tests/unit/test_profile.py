"""The snippet, in real shells under `set -u`."""

import shlex
import shutil
import subprocess

import pytest

from cudafit.model.findings import Fault
from cudafit.stack import profile

NAMES = ["plain", "with space", "it's", 'say "hi"', "$HOME `id` $(id)", "[a-z]*?", "back\\slash", "!bang", "grün"]


@pytest.fixture(params=["dash", "bash", "zsh"])
def source(request, tmp_path):
    shell = shutil.which(request.param) or pytest.skip(f"{request.param} is not installed")

    def run(text, times=1, before="", **environment):
        (tmp_path / "snippet").write_text(text)
        script = "\n".join(["set -eu", before, *[f". {shlex.quote(str(tmp_path))}/snippet"] * times, "/usr/bin/env -0"])
        done = subprocess.run(
            [shell, "-c", script], env={"PATH": "/usr/bin", **environment}, capture_output=True, text=True
        )
        assert (done.returncode, done.stderr) == (0, "")
        return dict(line.split("=", 1) for line in done.stdout.split("\0") if line)

    return run


def toolkit(tmp_path, name="cuda"):
    home = tmp_path / name
    for part in ("bin", "lib64", "wsl"):
        (home / part).mkdir(parents=True)
    libraries = [f"{home}/lib64", f"{home}/absent", f"{home}/wsl"]
    return home, profile.render(str(home), [f"{home}/bin"], libraries, True)


@pytest.mark.parametrize("name", NAMES)
def test_twice_equals_once_whatever_the_path(source, tmp_path, name):
    home, text = toolkit(tmp_path, name)
    once = source(text)
    assert (once["CUDA_HOME"], once["PATH"]) == (str(home), f"{home}/bin:/usr/bin")
    assert once["LD_LIBRARY_PATH"] == f"{home}/lib64:{home}/wsl"
    assert source(text, times=2) == once


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "{0}/lib64:{0}/wsl"),
        ("/a b:/c", "{0}/lib64:{0}/wsl:/a b:/c"),
        ("/a:{0}/lib64", "{0}/wsl:/a:{0}/lib64"),
        ("{0}/lib64x", "{0}/lib64:{0}/wsl:{0}/lib64x"),
    ],
)
def test_the_users_entries_stay_and_none_is_empty(source, tmp_path, before, after):
    home, text = toolkit(tmp_path)
    assert source(text, LD_LIBRARY_PATH=before.format(home))["LD_LIBRARY_PATH"] == after.format(home)


def test_with_no_path_at_all(source, tmp_path):
    home, text = toolkit(tmp_path)
    assert source(text, before="unset PATH")["PATH"] == f"{home}/bin"


def test_xla_is_told_once_and_keeps_the_users_flags(source):
    text = profile.xla_lines("/it's here")
    assert source(text, times=2, XLA_FLAGS="--a")["XLA_FLAGS"] == '--a --xla_gpu_cuda_data_dir="/it\'s here"'
    assert source(text, XLA_FLAGS="--xla_gpu_cuda_data_dir=/mine")["XLA_FLAGS"] == "--xla_gpu_cuda_data_dir=/mine"


def test_memory_growth_yields_to_the_user(source, tmp_path):
    _, text = toolkit(tmp_path)
    assert source(text)["TF_FORCE_GPU_ALLOW_GROWTH"] == "true"
    assert source(text, TF_FORCE_GPU_ALLOW_GROWTH="false")["TF_FORCE_GPU_ALLOW_GROWTH"] == "false"
    assert not {"TF_FORCE_GPU_ALLOW_GROWTH", "LD_LIBRARY_PATH"} & set(
        source(profile.render("/a", [], ["/absent"], False))
    )


@pytest.mark.parametrize("directory", ["relative", "/a:b", "/a;b", "/a\nb", ""])
def test_what_cannot_be_an_entry_is_refused(directory):
    with pytest.raises(Fault, match="cannot be an entry"):
        profile.render("/cuda", [directory], [], True)


@pytest.mark.parametrize("before", [None, b"", b"a\n", b"no newline", b"crlf\r\n", b"latin \xe9\n\n"])
def test_the_login_line_comes_once_and_goes_to_the_byte(tmp_path, before):
    file, snippet = tmp_path / ".profile", "/it's here/profile.sh"
    if before is not None:
        file.write_bytes(before)
    profile.add_line(str(file), snippet)
    assert profile.has_line(str(file), snippet)
    profile.remove_line(str(file), snippet, created=before is None)
    assert (file.read_bytes() if file.exists() else None) == before


def test_the_login_file_is_the_one_that_the_shell_reads(tmp_path):
    assert profile.login_file(str(tmp_path), "/bin/bash") == f"{tmp_path}/.profile"
    (tmp_path / ".bash_profile").touch()
    found = [profile.login_file(str(tmp_path), "/bin/" + shell).rpartition("/")[2] for shell in ("bash", "zsh", "sh")]
    assert found == [".bash_profile", ".zprofile", ".profile"]


def test_check_mode_writes_nothing(tmp_path):
    path = str(tmp_path / "cudafit.sh")
    assert profile.ensure(path, "text", None, check_mode=True).changed
    assert list(tmp_path.iterdir()) == []
    assert [profile.ensure(path, "text", None, check_mode=False).changed for _ in range(2)] == [True, False]
