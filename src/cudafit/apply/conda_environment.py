"""A project's conda environment, made by its owner from the very files that the plan chose."""

import contextlib
import glob
import os
import shlex
from typing import Dict, Iterator, List

from ..model.stack import StackEnvironment
from ..survey import conda_packages
from ..system import files, paths, process, tools

# conda's own activation needs conda. This one does as much, and can be undone as that of a virtual environment.
_ACTIVATE = """# Written by cudafit. With conda at hand, `conda activate` and this directory does the same.
if command -v deactivate > /dev/null && [ -n "${{VIRTUAL_ENV:-}}${{_CUDAFIT_OLD_PATH:-}}" ]; then deactivate; fi
_CUDAFIT_OLD_PATH="$PATH"
_CUDAFIT_OLD_PREFIX="${{CONDA_PREFIX:-}}"
export CONDA_PREFIX={root}
export PATH="$CONDA_PREFIX/bin:$PATH"
_cudafit_source_all() {{
    [ -n "$(ls "$1" 2> /dev/null)" ] || return 0
    for _cudafit_script in "$1"/*; do
        case "$_cudafit_script" in *.sh) . "$_cudafit_script" ;; esac
    done
}}
_cudafit_source_all "$CONDA_PREFIX/etc/conda/activate.d"
deactivate() {{
    _cudafit_source_all "$CONDA_PREFIX/etc/conda/deactivate.d"
    PATH="$_CUDAFIT_OLD_PATH"
    CONDA_PREFIX="$_CUDAFIT_OLD_PREFIX"
    [ -n "$CONDA_PREFIX" ] || unset CONDA_PREFIX
    unset _CUDAFIT_OLD_PATH _CUDAFIT_OLD_PREFIX
    unset -f deactivate _cudafit_source_all
}}
"""


def _forget_damaged(record: StackEnvironment, wanted: List[str]) -> None:
    """Remove the records of the packages that have lost a file, as micromamba would take those for whole."""
    for stem in conda_packages.damaged(record.path, record.site, wanted):
        files.remove(conda_packages.record_of(record.path, stem))


@contextlib.contextmanager
def _pip_hidden(record: StackEnvironment) -> Iterator[None]:
    """Hide pip's record in a block. Where micromamba sees one, it first runs the Python that may be the damaged part.

    After an interruption the record is missing, so the next run installs pip again.
    """

    def hide() -> Dict[str, str]:
        texts = {path: files.read(path) for path in glob.glob(glob.escape(record.path) + "/conda-meta/pip-[0-9]*.json")}
        for path in texts:
            files.remove(path)
        return texts

    def show() -> None:
        for path, text in hidden.items():
            files.write(path, text)

    hidden = process.as_user(record.owner, hide)
    try:
        yield
    finally:
        process.as_user(record.owner, show)


def ensure(prefix: str, record: StackEnvironment, wanted: List[str], conda_url: str) -> None:
    """Install the packages that the environment lacks, or has in part. Their scripts run as its owner."""
    cache = f"{paths.cache(prefix)}/{record.owner}/conda"
    process.as_user(record.owner, lambda: _forget_damaged(record, wanted))
    due = conda_packages.not_installed(record.path, wanted)

    def prepare() -> None:
        # micromamba installs only into what looks like an environment already.
        for directory in (cache, record.path + "/conda-meta", record.path + "/bin"):
            os.makedirs(directory, exist_ok=True)
        with open(record.path + "/conda-meta/history", "a"):
            pass
        files.write_json(record.path + conda_packages.MARKER, wanted)
        files.write(cache + "/wanted.txt", "@EXPLICIT\n" + "".join(f"{conda_url}/{file}\n" for file in due))
        if not files.read(record.path + "/bin/activate"):
            files.write(record.path + "/bin/activate", _ACTIVATE.format(root=shlex.quote(record.path)))

    process.as_user(record.owner, prepare)
    if due:
        program = tools.micromamba(paths.tools(prefix), conda_url)
        arguments = ["install", "--prefix", record.path, "--file", cache + "/wanted.txt"]
        with _pip_hidden(record):
            result = tools.try_micromamba(program, arguments, conda_url, cache, record.owner)
        tools.succeed(f"Getting packages from {conda_url}", result)
    process.as_user(record.owner, lambda: files.remove(cache))
