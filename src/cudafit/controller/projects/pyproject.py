"""pyproject.toml, with uv's settings in it and uv.lock beside it."""

import tomllib
from pathlib import Path

from packaging.utils import canonicalize_name

from ...model.codec import Json
from . import local_sources
from .collector import Collector, malformed, parse_line, read_text

# The packages whose index cudafit chooses itself.
_OF_TORCH = ("torch", "torchvision", "torchaudio")


def document(file: Path) -> Json:
    """Read a TOML file."""
    try:
        return tomllib.loads(read_text(file))
    except tomllib.TOMLDecodeError as error:
        raise malformed(str(file), f"{error}.") from None


def _holds_on_x86(source: Json, where: str) -> bool:
    """A source that belongs to an extra or a group is not in use."""
    line = parse_line(f"any; {source['marker']}" if "marker" in source else "any", where)
    is_optional = "extra" in source or "group" in source
    return bool(line and not is_optional and (not line.only_on or any("x86_64" in one for one in line.only_on)))


def _git_address(source: Json, commit: str) -> str:
    revision = commit or source.get("rev") or source.get("tag") or source.get("branch")
    address: str = "git+" + source["git"].removeprefix("git+") + (f"@{revision}" if revision else "")
    return address + (f"#subdirectory={source['subdirectory']}" if "subdirectory" in source else "")


def _member(file: Path, settings: Json, name: str) -> Path:
    """Find the directory of a package of the workspace."""
    patterns = settings.get("workspace", {}).get("members", [])
    for member in (path for pattern in patterns for path in file.parent.glob(pattern + "/pyproject.toml")):
        if canonicalize_name(document(member).get("project", {}).get("name", "")) == name:
            return member.parent
    raise malformed(str(file), f"{name} is not in the workspace.")


def _add_dependency(collector: Collector, text: str, file: Path, settings: Json, commits: dict[str, str]) -> None:
    """Take one dependency, from the path, address or index that uv's sources name for it."""
    where = str(file)
    line = parse_line(text, where)
    if not line:
        return
    listed = {str(canonicalize_name(name)): its for name, its in settings.get("sources", {}).items()}.get(line.name, [])
    sources = [one for one in (listed if isinstance(listed, list) else [listed]) if _holds_on_x86(one, where)]
    source = sources[0] if sources else {}
    named, marker = line.name + (f"[{','.join(line.extras)}]" if line.extras else ""), text.partition(";")[2]
    if "path" in source or source.get("workspace"):
        path = file.parent / source["path"] if "path" in source else _member(file, settings, line.name)
        collector.add_path(path, source.get("editable", "workspace" in source), line.extras)
    elif "git" in source or "url" in source:
        address = source.get("url") or _git_address(source, commits.get(line.name, ""))
        collector.add(f"{named} @ {address}" + (f" ; {marker}" if marker else ""), file.parent, where)
    else:
        collector.add(text, file.parent, where)
    for index in (index for index in settings.get("index", []) if index.get("name") == source.get("index", "?")):
        if line.name in _OF_TORCH or "download.pytorch.org" not in index["url"]:
            collector.add_index("--index", index["url"], where)


def _read_lock(collector: Collector, file: Path) -> dict[str, str]:
    """Add the locked versions, which uv then keeps wherever they still fit. Returns the commit of each repository."""
    commits = {}
    for package in document(file).get("package", []):
        source, markers = package.get("source", {}), package.get("resolution-markers", [])
        if "git" in source:
            commits[package["name"]] = source["git"].rpartition("#")[2]
        elif "registry" in source:
            marker = "; " + " or ".join(f"({one})" for one in markers) if markers else ""
            collector.add_to(collector.locked, f"{package['name']}=={package['version']}{marker}", str(file))
    return commits


def lists_dependencies(whole: Json) -> bool:
    """Say whether a pyproject.toml describes a project. Many hold only the settings of tools."""
    return "project" in whole or "poetry" in whole.get("tool", {})


def read(collector: Collector, file: Path) -> None:
    """Read a project's dependencies, less its extras and groups. As with uv, one that is a package is installed too."""
    whole, where, lock = document(file), str(file), file.with_name("uv.lock")
    if not lists_dependencies(whole):
        raise malformed(where, "it has no [project] table.", "Name the file that lists the dependencies, with -r.")
    project, settings = whole.get("project", {}), whole.get("tool", {}).get("uv", {})
    commits = _read_lock(collector, lock) if lock.exists() else {}
    collector.limit_python(project.get("requires-python", ""), where)
    for index in (index for index in settings.get("index", []) if not index.get("explicit")):
        collector.add_index("--index", index["url"], where)
    for text in project.get("dependencies", []):
        _add_dependency(collector, text, file, settings, commits)
    for text in settings.get("constraint-dependencies", []):
        collector.add_to(collector.constraints, text, where)
    for text in settings.get("override-dependencies", []):
        collector.add_to(collector.overrides, text, where)
    # Poetry's own table, or a build's, is read by the project's build backend.
    is_static = "project" in whole and "dependencies" not in project.get("dynamic", [])
    if settings.get("package", "build-system" in whole) or not is_static:
        itself = local_sources.describe(file.parent, True, collector.is_local)
        name = canonicalize_name(project["name"]) if is_static else ""
        collector.sources.append(itself._replace(name=name, dependencies_known=is_static))
