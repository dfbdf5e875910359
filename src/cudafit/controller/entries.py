"""The items of cudafit_frameworks and cudafit_packages, as people write them."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..fit import requirement
from ..model.codec import Json
from ..model.project import PYTHONS
from ..model.request import NO_FRAMEWORK
from .projects import requested
from .values import Wrong, items_of, list_of, matching, one_line, suggestion

_PACKAGE = re.compile(r"[A-Za-z0-9][\w.-]*\s*(\[[\w.,\s-]*\])?\s*(([<>=!~]=|[<>])\s*[\w.*+!-]+\s*,?\s*)*(;[^\n]+)?")
# The keys that may stand beside each kind of item.
_KINDS = {
    "framework": ("name", "python_version", "packages"),
    "project": ("name", "python_version", "packages"),
    "cuda": ("cudnn", "name"),
    "python": (),
}
_CUDA_OR_CUDNN = re.compile(r"(cuda|cuda-?toolkit|cudnn)\s*(?:==?\s*(\d[\d.]*?)(?:\.\*)?)?", re.I)


def is_path(word: str) -> bool:
    """Say whether a word stands for a project. A bare name is always a package's."""
    return word in (".", "..") or ("/" in word and "://" not in word)


def package(item: Any) -> str:
    """Read a requirement for the environment, beside its framework."""
    text = one_line(item)
    if not _PACKAGE.fullmatch(text):
        raise Wrong("a list of requirements such as pandas or scikit-learn>=1.4")
    return text


def package_for_all(item: Any) -> str:
    """Read an item of cudafit_packages."""
    if re.match(r"tensorflow\s*($|[\[<>=!~;])", package(item), re.I):
        raise Wrong("a list of other packages. Name TensorFlow in cudafit_frameworks")
    return package(item)


def _requirement(value: Any) -> str:
    if re.fullmatch(r"[\d.]+", str(value)):
        raise Wrong("a name with its version, such as tensorflow==2.10.1. YAML reads a bare 2.10 as 2.1")
    wanted = requirement.parse(one_line(value))
    if wanted.name == "cuda":
        raise Wrong('a list in which CUDA has one version, as in cuda==12.3 or {cuda: "12.3"}')
    return str(wanted)


def _interpreter(value: Any) -> str:
    if not one_line(value).startswith(("/", "~/")):
        raise Wrong("a list of requirements, or of {python: PATH} with an absolute path")
    return one_line(value)


def _python_version(value: Any) -> str:
    version = ".".join(str(value).strip().split(".")[:2])
    if version not in PYTHONS:
        raise Wrong('a list whose python_version is from "3.7" to "3.15", in quotes: YAML reads a bare 3.10 as 3.1')
    return version


def _cudnn(value: Any) -> str:
    kind = 'a list whose cudnn is a quoted version such as "8" or "9.10"'
    return matching(r"[89](\.\d{1,3}){0,3}", kind)("" if isinstance(value, float) and value > 9 else value)


_READERS: Json = {
    "framework": _requirement,
    "project": lambda value: os.path.realpath(os.path.expanduser(one_line(value))),
    "cuda": matching(r"\d\d(\.\d{1,2}){0,2}", 'a list whose cuda is a version such as "12.3"'),
    "python": _interpreter,
    "cudnn": _cudnn,
    "name": matching(
        r"[a-z0-9][a-z0-9._-]{0,63}", "a list whose names have letters, digits and . _ - alone", str.lower
    ),
    "python_version": _python_version,
    "packages": list_of(package),
}


def _mapping(given: Mapping[Any, Any]) -> Json | str:
    """An item that was written as a mapping, with its keys checked and its values read."""
    item = {str(key).lower(): value for key, value in given.items() if value not in (None, "", [])}
    kinds = [kind for kind in _KINDS if kind in item]
    if kinds[1:] == ["python"] and not str(item["python"]).startswith(("/", "~")):
        raise Wrong("a list whose items name their Python in python_version")
    if len(kinds) != 1:
        raise Wrong(f"a list of requirements, or of items that each have one of {', '.join(_KINDS)}")
    allowed = (kinds[0], *_KINDS[kinds[0]])
    unknown = [key for key in item if key not in allowed]
    if unknown:
        raise Wrong(f"a list whose item has only {', '.join(allowed)}. {suggestion(unknown[0], allowed)}".rstrip(". "))
    entry = {key: _READERS[key](item[key]) for key in allowed if key in item}
    if "project" in entry:
        entry.setdefault("name", requested.default_name(Path(entry["project"])))
    return entry["framework"] if list(entry) == ["framework"] else entry


def gathered(items: list[Any]) -> list[Any]:
    """Turn paths into projects, and `cuda==12.3` with the `cudnn==8` beside it into one item."""
    result: list[Any] = []
    cudnns = []
    for item in items:
        match = _CUDA_OR_CUDNN.fullmatch(item.strip()) if isinstance(item, str) else None
        if match and not match[2]:
            raise Wrong("a list in which CUDA and cuDNN have versions, as in cuda==12.3 cudnn==8")
        if match and match[1].lower() == "cudnn":
            cudnns.append(match[2])
        elif match:
            result.append({"cuda": match[2]})
        else:
            result.append({"project": item} if isinstance(item, str) and is_path(item.strip()) else item)
    toolkits = [item for item in result if isinstance(item, dict) and list(item) == ["cuda"]]
    if cudnns and len(cudnns) != len(toolkits):
        raise Wrong("a list in which each cuDNN has its CUDA, as in cuda==12.3 cudnn==8. A framework gets its own")
    for toolkit, cudnn in zip(toolkits, cudnns, strict=False):
        toolkit["cudnn"] = cudnn
    return result


def frameworks(value: Any) -> list[Any]:
    """Read cudafit_frameworks."""
    items = items_of(value)
    if any(isinstance(item, str) and item.strip().lower() == NO_FRAMEWORK for item in items):
        if len(items) > 1:
            raise Wrong("either none, for the driver alone, or a list of frameworks")
        return [NO_FRAMEWORK]
    return [_mapping(item) if isinstance(item, Mapping) else _requirement(item) for item in gathered(items)]
