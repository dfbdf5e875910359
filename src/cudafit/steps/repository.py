"""The step that readies apt or dnf: the key, the source, the pins or locks, and a cudnn-local-repo file."""

import os
from typing import List, Optional

from ..model.codec import Json
from ..model.request import NVIDIA_REPOS
from ..packages import repository
from ..packages.dnf import pins as dnf_pins
from ..planning.draft import Cost, Draft
from ..system import files, paths

_NO_WORK: Json = {
    **dict.fromkeys(("keyring", "local_repo")),
    **dict.fromkeys(("refresh", "locks_due"), False),
    "helpers": [],
    "downloads": paths.DOWNLOADS,
}


def _local_repo(draft: Draft) -> Optional[Json]:
    if "local" not in draft.apt_sources:
        return None
    found = draft.index.local_repo()
    keyring = "/usr/share/keyrings/" + os.path.basename(found["keyring"])
    draft.claim(found["package"], True)
    draft.ledger["files"].setdefault(keyring, None)
    draft.ledger["local_repo"] = {"package": found["package"], "keyring": keyring}
    return {
        "path": found["path"],
        "on_host": not found.get("on_controller"),
        "copy_to": f"{paths.DOWNLOADS}/{found['package']}.deb",
        "keyring": found["keyring"],
        "trusted": keyring,
        "size": found["size"],
        "disk": found["disk"],
    }


def record(draft: Draft) -> Json:
    return {name: getattr(draft.origin, name) for name in ("url", "managed", "sha256", "fingerprint")}


def _add_for_dnf(draft: Draft, kept: Json) -> None:
    origin, ledger, pins = draft.origin, draft.ledger, draft.pins(kept)
    texts: List[Json] = []
    if repository.is_used(kept) or ledger["repository"]:
        old, ledger["repository"] = ledger["repository"] or {}, record(draft)
        if origin.managed:
            same = all(old.get(name) == value for name, value in ledger["repository"].items())
            key = ledger["repository"]["key"] = old["key"] if same else draft.index.keyring()
            if draft.specs:
                draft.claim(key["package"], True)  # dnf imports it with the first package
            texts += draft.claim_file(paths.RPM_KEY, key["text"]) + draft.claim_file(
                origin.list_path, pins["repository"]
            )
    texts += draft.claim_file(paths.STREAM, dnf_pins.stream_text(pins["stream"])) if pins["stream"] else []
    listed = draft.host.files.get(paths.LOCKS, "")
    locks_due = files.with_block(listed, pins["locks"]) != listed
    cost = Cost()
    if pins["locks"]:
        ledger["edits"].setdefault(paths.LOCKS, None)
        cost = draft.accept("distro", *draft.simulate({dnf_pins.LOCK_PLUGIN: ""}, "distro", kept))
    if texts or locks_due or draft.specs:
        helpers = [name for name in (dnf_pins.EPEL, dnf_pins.LOCK_PLUGIN) if name in draft.changes]
        names = helpers + [text["path"] for text in texts] + [paths.LOCKS] * locks_due
        reason = "the stream, locks and exclusions keep dnf upgrade from moving the driver or cuDNN"
        work = {**_NO_WORK, "files": texts, "helpers": helpers, "locks": pins["locks"], "locks_due": locks_due}
        draft.step("repository", "", names or ["dnf's settings"], reason if names else "packages are due", cost, **work)


def add(draft: Draft, kept: Json) -> None:
    """Call it after every other step with packages. `kept` is the ledger less the stacks that this run prunes."""
    if draft.host.manager:
        (_add_for_dnf if draft.host.manager == "dnf" else _add_for_apt)(draft, kept)


def _add_for_apt(draft: Draft, kept: Json) -> None:
    origin, ledger = draft.origin, draft.ledger
    keyring = None
    first: List[Json] = []
    texts: List[Json] = []
    if repository.is_used(kept) or ledger["repository"]:
        ledger["repository"] = record(draft)
        if origin.managed:
            texts += draft.claim_file(origin.list_path, repository.list_line(origin.url))
            if not origin.has_keyring:
                keyring = {**draft.index.keyring(), "path": f"{paths.DOWNLOADS}/{repository.KEYRING_PACKAGE}.deb"}
                draft.claim(repository.KEYRING_PACKAGE, True)
                own = repository.list_line(f"{NVIDIA_REPOS}/{repository.place(draft.host, draft.matrix)}")
                draft.note_written(origin.list_path, own)
                # The package brings a list that names NVIDIA's own address, whatever was there.
                texts = [{"path": origin.list_path, "content": repository.list_line(origin.url)}]
            elif texts:
                draft.index.debs("nvidia")  # a new address must answer before apt is pointed at it
    pins = repository.pins(kept, draft.host, origin)
    if pins or paths.PINS in ledger["files"]:
        first = draft.claim_file(paths.PINS, pins)
        texts += first
    local = _local_repo(draft)
    refresh = bool(draft.specs or keyring or any(text["path"] == origin.list_path for text in texts))
    if not (texts or refresh):
        return
    names = [repository.KEYRING_PACKAGE] * bool(keyring) + ([ledger["local_repo"]["package"]] if local else [])
    reasons = ["its checksum or key is the expected one"] * bool(keyring)
    reasons += ["the pins keep apt upgrade from moving the driver or cuDNN"] * bool(texts)
    download = sum(part["size"] for part in (keyring, local) if part)
    cost = Cost(download, apt=download, system=local["disk"] if local else 0)
    draft.step(
        "repository",
        "nvidia" if keyring else "",
        names or [text["path"] for text in texts] or ["apt's package lists"],
        "; ".join(reasons) or "packages are due",
        cost,
        **{
            **_NO_WORK,
            "keyring": keyring,
            "local_repo": local,
            "first_files": first if keyring else [],
            "files": [text for text in texts if not (keyring and text in first)],
            "refresh": refresh and not draft.request.mirror_url,
        },
    )
