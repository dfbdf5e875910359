"""From the path of a project to what it depends on."""

import re
from pathlib import Path

from ...fit import companions, project_frameworks
from ...model.findings import Fault
from ...model.project import Project
from ...model.words import Cause
from ...system import files
from . import conda_file, pyproject, requirements_file
from .collector import Collector, malformed, read_text
from .requested import directory_of

# A directory stands for the first of these that names a framework, and else for the first that it has.
_USUAL_FILES = ("uv.lock", "environment.yml", "environment.yaml", "requirements.txt", "pyproject.toml", "setup.py")


def _candidates(directory: Path) -> list[Path]:
    """The directory's dependency files, the preferred one first. Refuses if there is none, or no clear choice."""
    by_name = {path.name.lower(): path for path in sorted(directory.iterdir(), reverse=True)}
    usual = [by_name[name] for name in _USUAL_FILES if name in by_name]
    usual = [
        path
        for path in usual
        if path.name != "pyproject.toml" or pyproject.lists_dependencies(pyproject.document(path))
    ]
    others = [path for name, path in by_name.items() if re.fullmatch(r"requirements.*\.txt|environment.*\.ya?ml", name)]
    others = sorted([*others, *directory.glob("requirements/*.txt")])
    if usual or len(others) == 1:
        return usual or others
    if others:
        listed = ", ".join(str(path.relative_to(directory)) for path in others[:8])
        raise Fault(Cause.BAD_REQUEST, f"{directory} has several dependency files: {listed}.", "Name one, with -r.")
    evidence = f"{directory} has none of {', '.join(_USUAL_FILES)}."
    raise Fault(Cause.BAD_REQUEST, evidence, "Name its dependency file, with -r.")


def _read_file(directory: Path, file: Path, is_local: bool, python: str) -> Project:
    """Read a dependency file with the reader that its name calls for."""
    collector, name = Collector(directory, file, is_local), file.name.lower()
    try:
        if name.endswith((".yml", ".yaml")):
            conda_file.read(collector, file)
        elif name.endswith(".toml") or name == "uv.lock":
            pyproject.read(collector, file.with_name("pyproject.toml") if name == "uv.lock" else file)
        elif name == "setup.py":
            collector.add_path(file.parent, True, [])
        else:
            requirements_file.read(collector, file)
    except files.MALFORMED as error:
        what = f"it is not laid out as such a file is ({type(error).__name__}: {error})."
        raise malformed(str(file), what, "Check it with the tool that it was written for.") from None
    pinned = directory / ".python-version"
    versions = re.findall(r"(?m)^\s*(3\.\d+)", read_text(pinned)) if pinned.is_file() else []
    if versions and versions[0] in collector.pythons:
        collector.pythons = versions[:1]
    if python:
        collector.pythons = [python]
        collector.conda = [spec for spec in collector.conda if not re.match(r"python[=<>!~]", spec)]
    return collector.project()


def read(path: Path, is_local: bool, python: str = "") -> Project:
    """Read a project's directory or dependency file. `python` is a version that the user asks for."""
    directory, projects = directory_of(path), []
    try:
        candidates = _candidates(path) if path.is_dir() else [path]
    except OSError as error:
        raise Fault(Cause.BAD_REQUEST, f"{path} cannot be read: {error.strerror}.", "Check its rights.") from None
    for file in candidates:
        projects.append(_read_file(directory, file, is_local, python))
        lines = projects[-1].requirements
        if any(project_frameworks.framework_of(line) or line.name in companions.NAMES for line in lines):
            return projects[-1]
    return projects[0]
