"""What a sound ledger looks like. Root removes what one lists, so it must name only places that cudafit writes."""

import os
import re
from typing import Any, Dict, Iterator

from ..model.codec import Json
from ..system import paths

# A shape is a type, None, a tuple of alternatives, a list of one shape, or a dictionary. In that, the key `str`
# stands for every name, and a name that ends in ? may be absent.
_NAMES: Dict[Any, Any] = {str: str}
_BEFORE = ({"kind": "absent"}, {"kind": "link", "target": str}, {"kind": "file", "base64": str, "mode": int})
_WHEEL = {"name": str, "version": str, "sha256": str, "size": int}
_PART = {"source": str, "version": str, "packages": _NAMES, "wheels": [_WHEEL], "conda?": [{**_WHEEL, "build": str}]}
_PLACE = {"path": str, "site": str, "owner": str}
_OURS = {**_PLACE, "ours": True, "python": dict.fromkeys(("source", "version", "path"), str), "requirements": [str]}
_STACK = {
    **dict.fromkeys(("name", "framework", "version", "cuda", "python", "home"), str),
    **dict.fromkeys(("wsl", "memory_growth"), bool),
    **dict.fromkeys(("toolkit", "cudnn"), _PART),
    **dict.fromkeys(("module?", "kernel?"), (None, str)),
    "asked": [str],
    "libraries": {str: (str, int)},
    "needs": dict.fromkeys(("driver", "cudnn_min", "cudnn_below"), str),
    "environment": (_OURS, {**_PLACE, "ours": False}),
    "hook": (None, {"path": str, "owner": str, "conda?": str}),
}
_DRIVER = {
    **dict.fromkeys(("source", "version", "module", "replaced", "boot"), str),
    **dict.fromkeys(("packages", "pins"), _NAMES),
}
_PROFILE = {"path": str, "login": (None, {"path": str, "user": str, "created": bool}), "others?": [str]}
_LINK = (None, {"mode": str, "target": str})
_LEDGER = {
    "format": 1,
    "prefix": (None, str),
    "stacks": [_STACK],
    "driver": (None, _DRIVER),
    "repository": (None, {"url": str, "managed": bool, "sha256": str, "fingerprint": str}),
    "local_repo": (None, {"package": str, "keyring": str}),
    "profile": (None, _PROFILE),
    "cuda_link": _LINK,
    "retired": [{"profile": _PROFILE}],
    "aside": [{"path": str, "aside": str, "owner": str, "base64": (None, str)}],
    "packages": {str: {"root": bool, "purge": bool}},
    **dict.fromkeys(("files", "edits"), {str: _BEFORE}),  # noqa: RUF024 (never changed)
    **dict.fromkeys(("trees", "directories", "settings"), [str]),  # noqa: RUF024
    **dict.fromkeys(("containers", "fabric"), (None, {"source": str, "packages": _NAMES})),
    "health": (None, {"metrics": str}),
    "written": {str: [str]},
    "unfinished": (
        None,
        {"steps": [str], "packages": [str], "stacks": [str], "driver": (None, _DRIVER), "cuda_link": _LINK},
    ),
}
_TREE = r"tools|cache|(stacks|envs|wheels|conda|pythons|modulefiles/cudafit)/[^/]+"
_ROUNDABOUT = re.compile(r"^[^/]|/\.\.?(/|$)")
_KERNEL = r".*/share/jupyter/kernels/cudafit-[^/]+"
_FILE = re.compile(
    r".*/([^/]*cudafit[^/]*|profile\.(sh|fish|csh))|/etc/apt/sources\.list\.d/cuda-[^/]+\.list"
    r"|/usr/share/keyrings/[^/]+-keyring\.gpg|"
    + "|".join(map(re.escape, (paths.STREAM, paths.PERSISTENCE_ENABLED, paths.FABRIC_ENABLED)))
)


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, tuple):
        return any(_fits(value, one) for one in shape)
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    if not isinstance(shape, dict):
        return isinstance(value, shape) if isinstance(shape, type) else repr(value) == repr(shape)
    if not isinstance(value, dict):
        return False
    if str in shape:
        return all(_fits(item, shape[str]) for item in value.values())
    return all(
        _fits(value[name.rstrip("?")], one) if name.rstrip("?") in value else name.endswith("?")
        for name, one in shape.items()
    )


def _strange_places(ledger: Json) -> Iterator[str]:
    tree = re.compile(f"{re.escape(ledger['prefix'] or '?')}/({_TREE})|{_KERNEL}")
    for pattern, places in ((tree, ledger["trees"]), (_FILE, ledger["files"])):
        yield from (path for path in places if not pattern.fullmatch(path) or _ROUNDABOUT.search(path))
    yield from (path for path in ledger["edits"] if path not in (paths.DOCKER, paths.LOCKS))
    for stack in ledger["stacks"]:
        yield from (path for path in paths.stack_trees(ledger["prefix"], stack) if path not in ledger["trees"])
        yield from (hook["path"] for hook in [stack["hook"]] if hook and not hook["path"].endswith(paths.HOOK))
    for move in ledger["aside"]:
        if not move["aside"].startswith("{}/cudafit-aside.{}".format(*os.path.split(move["path"]))):
            yield move["aside"]


def damage(ledger: Any) -> str:
    """What is wrong with it, or nothing."""
    if not isinstance(ledger, dict):
        return "it is not a JSON object"
    for name, shape in _LEDGER.items():
        if not _fits(ledger, {name: shape}):
            return f"its field {name} is missing or malformed"
    return next((f"it names {path!r}, which is not as cudafit records it" for path in _strange_places(ledger)), "")
