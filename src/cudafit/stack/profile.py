"""The shell snippet that sets CUDA_HOME, PATH and LD_LIBRARY_PATH, and the line that sources it at login."""

import os
import shlex
from typing import List, NamedTuple, Optional, Sequence

from ..model.findings import Fault
from ..model.host import LoginFile
from ..model.words import Cause
from ..system import files, process
from ..system.reader import disk
from . import shells

HEADER = shells.HEADER
MARK = "# cudafit"


class Settings(NamedTuple):
    """What a snippet sets."""

    cuda_home: str
    programs: Sequence[str]  # for PATH
    libraries: Sequence[str]  # for LD_LIBRARY_PATH
    memory_growth: bool


def _prepend(variable: str, directory: str) -> List[str]:
    # ld.so splits at semicolons too.
    if not directory.startswith("/") or set(directory) & set(":;\n\0"):
        raise Fault(
            Cause.BAD_REQUEST,
            f"{directory!r} cannot be an entry of {variable}.",
            "Use an absolute path with no colon, semicolon or line break.",
        )
    quoted = "'" + directory.replace("'", "'\\''") + "'"
    return [
        f"if [ -d {quoted} ]; then",
        f'    case ":${{{variable}:-}}:" in',
        f"        *:{quoted}:*) ;;",
        f'        *) {variable}={quoted}"${{{variable}:+:${variable}}}" ;;',
        "    esac",
        f"    export {variable}",
        "fi",
    ]


def render(cuda_home: str, programs: Sequence[str], libraries: Sequence[str], memory_growth: bool) -> str:
    """Write POSIX shell that puts each existing directory in front, in order, unless it is there already."""
    lines = [f"CUDA_HOME={shlex.quote(cuda_home)}", "export CUDA_HOME"] if cuda_home else []
    for variable, directories in (("PATH", programs), ("LD_LIBRARY_PATH", libraries)):
        for directory in reversed(directories):
            lines += _prepend(variable, directory)
    if memory_growth:
        lines += ['TF_FORCE_GPU_ALLOW_GROWTH="${TF_FORCE_GPU_ALLOW_GROWTH-true}"', "export TF_FORCE_GPU_ALLOW_GROWTH"]
    return HEADER + "\n".join(lines) + "\n"


def text_for(path: str, settings: Settings) -> str:
    """Return the snippet in the language that the file's ending names."""
    text, shell = render(*settings), shells.of_file(path)  # which also checks the directories
    return shell.render(*settings) if shell else text


def xla_flag(cuda_home: str) -> str:
    """Return the flag that tells XLA where libdevice is."""
    return f'--xla_gpu_cuda_data_dir="{cuda_home}"'


def xla_lines(cuda_home: str) -> str:
    """Write shell that points XLA at libdevice, unless the user has. In a profile it would bind every stack."""
    flag = shlex.quote(xla_flag(cuda_home))
    return (
        'case "${XLA_FLAGS:-}" in\n'
        "    *xla_gpu_cuda_data_dir*) ;;\n"
        f'    *) XLA_FLAGS="${{XLA_FLAGS:+$XLA_FLAGS }}"{flag} ;;\n'
        "esac\n"
        "export XLA_FLAGS\n"
    )


def login_file(home: str, shell: str) -> str:
    """Name the file that an account's login shell reads. bash reads only the first of its three that exists."""
    name = os.path.basename(shell)
    other = {"zsh": ".zprofile", "fish": ".config/fish/config.fish", "csh": ".login"}
    if name == "zsh" or shells.ending(shell) != "sh":
        return os.path.join(home, other.get(name, other["csh"]))
    own = [os.path.join(home, file) for file in (".bash_profile", ".bash_login") if name == "bash"]
    return next((path for path in own if disk.exists(path)), os.path.join(home, ".profile"))


def login_line(snippet: str) -> str:
    """Write the line with which a login file sources a snippet."""
    shell = shells.of_file(snippet)
    command = shell.source(snippet) if shell else "if [ -r {0} ]; then . {0}; fi".format(shlex.quote(snippet))
    return f"{command} {MARK}"


def has_line(path: str, snippet: str) -> bool:
    """Say whether a login file has that line."""
    return login_line(snippet) in files.read(path).splitlines()


def add_line(path: str, snippet: str) -> None:
    """Append in place, which keeps a dotfile that is a link. A last line with no newline is left with none."""
    text = files.read(path)
    line = login_line(snippet)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "ab") as file:
        file.write((line + "\n" if text.endswith("\n") or not text else "\n" + line).encode("utf-8"))


def remove_line(path: str, snippet: str, created: bool, directories: Sequence[str] = ()) -> None:
    """Undo `add_line` to the byte. A file that held nothing else goes too, if cudafit created it."""
    if not has_line(path, snippet):
        return
    line = login_line(snippet).encode("utf-8")
    whole = files.read_bytes(path)
    rest = b"\n".join(other for other in whole.split(b"\n") if other.rstrip(b"\r") != line)
    # Either way, a login never meets half a file.
    if whole.startswith(rest):
        os.truncate(path, len(rest))
    else:
        files.write(disk.realpath(path), rest, disk.stat(path).st_mode & 0o7777)
    if created and not rest:
        os.unlink(path)
        files.remove_empty(directories)


class Diff(NamedTuple):
    """A change of a file, as Ansible's --diff shows it."""

    before_header: str
    after_header: str
    before: str
    after: str


class Written(NamedTuple):
    changed: bool
    diff: Diff


def ensure(path: str, text: str, login: Optional[LoginFile], check_mode: bool) -> Written:
    """Write a snippet, and have a login file source it."""
    before = files.read(path)
    if before != text and not check_mode:
        files.write(path, text)

    def ensure_line(file: str) -> bool:
        missing = not has_line(file, path)
        if missing and not check_mode:
            add_line(file, path)
        return missing

    added = login is not None and process.as_user(login.user, lambda: ensure_line(login.path))
    return Written(before != text or added, Diff(path, path, before, text))
