"""From `cudafit_*` variables, as people write them in YAML, INI and -e, to a checked Request."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from .. import frameworks
from ..model.findings import Fault, redacted
from ..model.request import CHOICES, PARTS, TORCH_INDEX, Request
from ..model.words import Cause
from ..system import network
from . import entries
from .values import FALSE, LONGEST_TEXT, TRUE, Wrong, boolean, choice, items_of, list_of, matching, one_line, suggestion

PREFIX = "cudafit_"
_NO_PREFIXES = ("", "~", "bin", "etc", "home", "lib", "opt", "root", "srv", "tmp", "usr", "usr/local", "var")


def _seconds(value: Any) -> int:
    return int(matching(r"[1-9]\d{0,5}", "a whole number of seconds")(value))


def _prefix(value: Any) -> str:
    # The loader splits at colons and semicolons and expands dollar signs, and activate scripts do not quote the rest.
    path = os.path.normpath(matching(r"~?/[^:;$`\"\\]*", 'an absolute path without : ; $ ` " or \\')(one_line(value)))
    if path.strip("/") in _NO_PREFIXES:
        raise Wrong("a directory of cudafit's own, such as /opt/cudafit")
    return path if path.startswith("~/") else "/" + path.lstrip("/")


def _driver(value: Any) -> str:
    """YAML reads 550.120 as the number 550.12."""
    kind = 'auto, skip, a branch such as 580, or a quoted version such as "580.95.05"'
    return matching(r"auto|skip|[1-9]\d\d(\.\d+){0,2}", kind, str.lower)("" if isinstance(value, float) else value)


def _parameters(value: Any) -> list[str]:
    """NVreg_RegistryDwords takes a quoted list with semicolons."""
    items = [f"{name}={setting}" for name, setting in value.items()] if isinstance(value, Mapping) else items_of(value)
    read = matching(r'\w+=([\w.:,/-]+|"[\w.:,/;=-]*")', "a list such as [NVreg_RestrictProfilingToAdminUsers=0]")
    return [read(word) for item in items for word in str(item).split()]


def _persistence(value: Any) -> str:
    """YAML reads a bare on or off as a boolean."""
    word = str(value).strip().lower()
    return "on" if word in TRUE else "off" if word in FALSE else choice(CHOICES["persistence"])(value)


def _proxy(value: Any) -> str:
    kind = "an address such as http://user:password@proxy:3128, with any @ / # ? or quote of the password as %XX"
    return redacted(matching(r"https?://([\w.~%!$&()*+,;=:-]+@)?[\w.:\[\]-]+/?", kind)(value))


def _hosts(value: Any) -> str:
    listed = value.split(",") if isinstance(value, str) else items_of(value)
    return ",".join(matching(r"[\w.:*/\[\]-]+", "a list of host names")(item) for item in listed if str(item).strip())


def _authority(value: Any) -> str:
    """The content of a file that the controller has. Any other path is the host's."""
    path = one_line(value)
    return network.certificates(path) if os.path.isfile(os.path.expanduser(path)) else path


_URL = matching(
    r"https?://[\w.:\[\]-]+(/[\w.~%+/-]*)?",
    "an http or https address with no password or query",
    lambda text: text.rstrip("/"),
)


def _torch_index(value: Any) -> str:
    if re.search(r"/(cu\d+|cpu)$", _URL(value)):
        raise Wrong(f"the address above its builds, such as {TORCH_INDEX}. Name a build as in torch==2.5.1+cu118")
    return _URL(value)


def _compile(value: Any) -> str:
    word = str(value).strip().lower()
    if word in TRUE + FALSE:
        return "true" if word in TRUE else "false"
    return choice(("auto", "true", "false"))(value)


_READERS: dict[str, Callable[[Any], Any]] = {
    **dict.fromkeys(Request._fields, one_line),
    **{name: choice(choices) for name, choices in CHOICES.items()},
    **{name: boolean for name, default in Request._field_defaults.items() if isinstance(default, bool)},
    "frameworks": entries.frameworks,
    "packages": list_of(entries.package_for_all),
    "ignore_gpus": list_of(
        matching(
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
    "torch_index_url": _torch_index,
    "compile": _compile,
    "proxy": _proxy,
    "gpu_count": lambda value: int(matching(r"\d{1,3}", "a number of GPUs")(value)),
    "metrics_dir": matching(r"/[\w./-]+", "an absolute path of letters, digits and . _ -", os.path.normpath),
    "batch_size": matching(r"[1-9]\d{0,4}|([1-9]\d?|100)%", "a number of nodes, or a share such as 10%"),
    "failure_budget": matching(r"\d{1,5}|(\d\d?|100)%", "a number of nodes, or a share such as 5%"),
    "drain_timeout": _seconds,
    "no_proxy": _hosts,
    "ca_file": _authority,
    "keyring_checksum": matching(
        r"[0-9a-f]{64}", "a SHA-256 of 64 hex digits", lambda text: text.lower().removeprefix("sha256:")
    ),
    "keyring_fingerprint": matching(
        r"[0-9A-F]{40}", "a fingerprint of 40 hex digits", lambda text: "".join(text.upper().split())
    ),
    "probe_timeout": _seconds,
    "lock_timeout": _seconds,
    "network_timeout": _seconds,
    "module_parameters": _parameters,
    "persistence": _persistence,
    "parts": list_of(choice(PARTS)),
    "prefix": _prefix,
    "uninstall_stacks": list_of(matching(r"\w[\w.+-]*", "a list of names such as tensorflow-2.16.1", str.lower)),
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
                suggestion(name, known) + "docs/variables.md lists them.",
            )
        field = name.removeprefix(PREFIX)
        if value == "" or (value is None and "none" not in CHOICES.get(field, ())):
            continue
        try:
            values[field] = _READERS[field](value)
        except Wrong as wrong:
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
    if request.is_for_driver_alone and request.prune:
        evidence = "cudafit_frameworks is none, so cudafit_prune would remove every stack."
        raise Fault(Cause.BAD_REQUEST, evidence, "Leave cudafit_prune out. To remove all, run playbooks/uninstall.yml.")
    if not (request.drain_command and request.resume_command) and any(
        values.get(name + "_command") for name in ("drain", "resume", "idle", "drained")
    ):
        fix = "Give both cudafit_drain_command and cudafit_resume_command."
        raise Fault(Cause.BAD_REQUEST, "Only some of a scheduler's commands are given.", fix)
    return request
