"""From `cudafit_*` variables, as people write them in YAML, INI and -e, to a checked Request."""

import difflib
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import yaml

from .. import frameworks
from ..fit import requirement
from ..model.findings import Fault, redacted
from ..model.request import CHOICES, PARTS, Request
from ..model.words import Cause
from ..system import network

PREFIX = "cudafit_"
MOST_ITEMS = 200
LONGEST_TEXT = 4096
_TRUE, _FALSE = ("true", "yes", "on", "y", "1"), ("false", "no", "off", "n", "0")
_NO_PREFIXES = ("", "~", "bin", "etc", "home", "lib", "opt", "root", "srv", "tmp", "usr", "usr/local", "var")
_PACKAGE = re.compile(r"[A-Za-z0-9][\w.-]*\s*(\[[\w.,\s-]*\])?\s*(([<>=!~]=|[<>])\s*[\w.*+!-]+\s*,?\s*)*(;[^\n]+)?")


class _Wrong(Exception):
    """A value is not of the kind that the message names."""


def _suggestion(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(known), 1)
    return f"Did you mean {close[0]}? " if close else ""


def _text(value: Any) -> str:
    if isinstance(value, bool | list | Mapping) or len(str(value)) > LONGEST_TEXT:
        raise _Wrong(f"one line of text, of at most {LONGEST_TEXT} characters")
    text = str(value).strip().lstrip("\ufeff")
    if not text.isprintable():
        raise _Wrong("one line of text")
    return text


def _boolean(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in _TRUE + _FALSE:
        raise _Wrong("true or false")
    return word in _TRUE


def _matching(pattern: str, kind: str, tidy: Callable[[str], str] = str) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        text = tidy(str(value).strip())
        if len(text) > LONGEST_TEXT or not re.fullmatch(pattern, text):
            raise _Wrong(kind)
        return text

    return read


def _choice(choices: tuple[str, ...]) -> Callable[[Any], str]:
    def read(value: Any) -> str:
        word = str(value).strip().lower()
        if word not in choices:
            raise _Wrong(f"one of {', '.join(choices)}. {_suggestion(word[:40], choices)}".rstrip(". "))
        return word

    return read


def _items(value: Any) -> list[Any]:
    """A list; one item in its place; or text that holds several, as -e and INI deliver them."""
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        raise _Wrong(f"a list, or text of at most {LONGEST_TEXT} characters")
    if isinstance(value, str) and value.strip().startswith(("[", "{")):
        try:
            value = yaml.safe_load(value)
        except yaml.YAMLError:
            raise _Wrong("a list. Quote each item that has a comma or a bracket") from None
    elif isinstance(value, str):
        # A comma before a name starts another item. One in brackets or before a version clause does not.
        value = [item for item in re.split(r"[\r\n]+|,(?=\s*\w)(?![^\[]*\])", value) if item.strip()]
    items = list(value) if isinstance(value, list | tuple) else [value]
    if len(items) > MOST_ITEMS:
        raise _Wrong(f"a list of at most {MOST_ITEMS} items")
    return items


def _framework(item: Any) -> Any:
    if re.fullmatch(r"[\d.]+", str(item)):
        raise _Wrong("a name with its version, such as tensorflow==2.10.1. YAML reads a bare 2.10 as 2.1")
    if not isinstance(item, Mapping):
        return str(requirement.parse(_text(item)))
    if list(item) != ["python"] or not _text(item["python"]).startswith(("/", "~/")):
        raise _Wrong("a list of requirements, or of {python: PATH} with an absolute path")
    return {"python": _text(item["python"])}


def _package(item: Any) -> str:
    text = _text(item)
    if not _PACKAGE.fullmatch(text):
        raise _Wrong("a list of requirements such as pandas or scikit-learn>=1.4")
    if re.match(r"tensorflow\s*($|[\[<>=!~;])", text, re.I):
        raise _Wrong("a list of other packages. Name TensorFlow in cudafit_frameworks")
    return text


def _list(read: Callable[[Any], Any]) -> Callable[[Any], list[Any]]:
    return lambda value: [read(item) for item in _items(value)]


def _seconds(value: Any) -> int:
    return int(_matching(r"[1-9]\d{0,5}", "a whole number of seconds")(value))


def _prefix(value: Any) -> str:
    # The loader splits at colons and semicolons and expands dollar signs, and activate scripts do not quote the rest.
    path = os.path.normpath(_matching(r"~?/[^:;$`\"\\]*", 'an absolute path without : ; $ ` " or \\')(_text(value)))
    if path.strip("/") in _NO_PREFIXES:
        raise _Wrong("a directory of cudafit's own, such as /opt/cudafit")
    return path if path.startswith("~/") else "/" + path.lstrip("/")


def _driver(value: Any) -> str:
    """YAML reads 550.120 as the number 550.12."""
    kind = 'auto, skip, a branch such as 580, or a quoted version such as "580.95.05"'
    return _matching(r"auto|skip|[1-9]\d\d(\.\d+){0,2}", kind, str.lower)("" if isinstance(value, float) else value)


def _parameters(value: Any) -> list[str]:
    """NVreg_RegistryDwords takes a quoted list with semicolons."""
    items = [f"{name}={setting}" for name, setting in value.items()] if isinstance(value, Mapping) else _items(value)
    read = _matching(r'\w+=([\w.:,/-]+|"[\w.:,/;=-]*")', "a list such as [NVreg_RestrictProfilingToAdminUsers=0]")
    return [read(word) for item in items for word in str(item).split()]


def _persistence(value: Any) -> str:
    """YAML reads a bare on or off as a boolean."""
    word = str(value).strip().lower()
    return "on" if word in _TRUE else "off" if word in _FALSE else _choice(CHOICES["persistence"])(value)


def _proxy(value: Any) -> str:
    kind = "an address such as http://user:password@proxy:3128, with any @ / # ? or quote of the password as %XX"
    return redacted(_matching(r"https?://([\w.~%!$&()*+,;=:-]+@)?[\w.:\[\]-]+/?", kind)(value))


def _hosts(value: Any) -> str:
    listed = value.split(",") if isinstance(value, str) else _items(value)
    return ",".join(_matching(r"[\w.:*/\[\]-]+", "a list of host names")(item) for item in listed if str(item).strip())


def _authority(value: Any) -> str:
    """The content of a file that the controller has. Any other path is the host's."""
    path = _text(value)
    return network.certificates(path) if os.path.isfile(os.path.expanduser(path)) else path


_URL = _matching(
    r"https?://[\w.:\[\]-]+(/[\w.~%+/-]*)?",
    "an http or https address with no password or query",
    lambda text: text.rstrip("/"),
)
_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(Request._fields, _text),
    **{name: _choice(choices) for name, choices in CHOICES.items()},
    **{name: _boolean for name, default in Request._field_defaults.items() if isinstance(default, bool)},
    "frameworks": _list(_framework),
    "packages": _list(_package),
    "ignore_gpus": _list(
        _matching(
            r"([0-9a-f]{4,8}:)?[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]",
            "a list of quoted PCI addresses such as '0000:3b:00.0'",
            str.lower,
        )
    ),
    "driver": _driver,
    "repo_url": _URL,
    "index_url": _URL,
    "conda_url": _URL,
    "mirror_url": _URL,
    "proxy": _proxy,
    "gpu_count": lambda value: int(_matching(r"\d{1,3}", "a number of GPUs")(value)),
    "metrics_dir": _matching(r"/[\w./-]+", "an absolute path of letters, digits and . _ -", os.path.normpath),
    "batch_size": _matching(r"[1-9]\d{0,4}|([1-9]\d?|100)%", "a number of nodes, or a share such as 10%"),
    "failure_budget": _matching(r"\d{1,5}|(\d\d?|100)%", "a number of nodes, or a share such as 5%"),
    "drain_timeout": _seconds,
    "no_proxy": _hosts,
    "ca_file": _authority,
    "keyring_checksum": _matching(
        r"[0-9a-f]{64}", "a SHA-256 of 64 hex digits", lambda text: text.lower().removeprefix("sha256:")
    ),
    "keyring_fingerprint": _matching(
        r"[0-9A-F]{40}", "a fingerprint of 40 hex digits", lambda text: "".join(text.upper().split())
    ),
    "probe_timeout": _seconds,
    "lock_timeout": _seconds,
    "network_timeout": _seconds,
    "module_parameters": _parameters,
    "persistence": _persistence,
    "parts": _list(_choice(PARTS)),
    "prefix": _prefix,
}


def is_ours(name: str) -> bool:
    """Say whether a variable is meant for cudafit, even if it is misspelt."""
    return name.lower().replace("-", "_").startswith(PREFIX)


def check_unsplit(ours: Mapping[str, Any], variables: Mapping[str, Any]) -> None:
    """Raise where Ansible has split `-e NAME=tensorflow == 2.16.1` at its spaces, and left us a bare name."""
    scraps = [name for name in variables if re.fullmatch(r"_raw_params|[\w.\[\],-]*[=<>!~]", name)]
    scraps += [name for name in frameworks.ALL if str(variables.get(name)).startswith("=")]
    for name in (PREFIX + field for field in ("frameworks", "packages")):
        if scraps and isinstance(ours.get(name), str):
            evidence = f"{name} is {ours[name][:60]!r}, and Ansible has split more words off an -e at its spaces."
            raise Fault(Cause.BAD_REQUEST, evidence, "Write the value without spaces, with commas between its items.")


def narrowed(request: Request, tags: Iterable[str], skipped: Iterable[str]) -> Request:
    """Cut a request down to the parts that --tags and --skip-tags choose. Other tags leave them all."""
    chosen = (set(tags) & set(PARTS) if "all" not in tags else None) or set(PARTS)
    return request._replace(parts=[part for part in request.parts if part in chosen and part not in skipped])


def parse(variables: Mapping[str, Any]) -> Request:
    """Check the variables and make the request. An empty value means the default, except where `none` is a choice."""
    values = {}
    known = [PREFIX + field for field in Request._fields]
    for name, value in variables.items():
        if name not in known:
            raise Fault(
                Cause.BAD_REQUEST,
                f"{name} is not a cudafit variable.",
                _suggestion(name, known) + "docs/variables.md lists them.",
            )
        field = name.removeprefix(PREFIX)
        if value == "" or (value is None and "none" not in CHOICES.get(field, ())):
            continue
        try:
            values[field] = _READERS[field](value)
        except _Wrong as wrong:
            shown = "not valid" if field == "proxy" else re.sub(r"://.*@", "://***@", repr(value)[: 2 * LONGEST_TEXT])
            shown = shown if len(shown) < 80 else shown[:77] + "..."
            raise Fault(
                Cause.BAD_REQUEST,
                f"{name} is {shown}.",
                f"It must be {wrong}" + ("" if str(wrong).endswith("?") else "."),
            ) from None
    request = Request(**values)
    if request.prefix.startswith("~") and request.scope != "user":
        fix = "Give an absolute path, or set cudafit_scope: user."
        raise Fault(Cause.BAD_REQUEST, f"cudafit_prefix is {request.prefix}, and cudafit_scope is system.", fix)
    if not (request.drain_command and request.resume_command) and any(
        values.get(name + "_command") for name in ("drain", "resume", "idle", "drained")
    ):
        fix = "Give both cudafit_drain_command and cudafit_resume_command."
        raise Fault(Cause.BAD_REQUEST, "Only some of a scheduler's commands are given.", fix)
    return request
