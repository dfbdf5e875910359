"""The step that readies apt: cuda-keyring, the source list, the pins, and a cudnn-local-repo file."""

import os
from typing import List, NamedTuple, Optional, Tuple

from ...model.codec import omitting
from ...model.ledger import LocalRepoRecord
from ...model.offers import Keyring
from ...model.plan import FileText
from ...model.request import NVIDIA_REPOS
from ...planning.draft import Cost, Draft
from ...system import paths
from .. import repository
from ..base import RepositoryWork
from . import pins


class LocalRepoWork(NamedTuple):
    path: str
    on_host: bool
    copy_to: str
    keyring: str
    trusted: str  # where apt looks for that keyring
    size: int
    disk: int


def _claim_local_repo(draft: Draft) -> LocalRepoWork:
    file = draft.index.local_repo()
    trusted = "/usr/share/keyrings/" + os.path.basename(file.keyring)
    draft.claim_package(file.package, root=True)
    draft.claim_path(trusted)
    draft.ledger = draft.ledger._replace(local_repo=LocalRepoRecord(file.package, trusted))
    copy_to = f"{paths.DOWNLOADS}/{file.package}.deb"
    return LocalRepoWork(file.path, not file.on_controller, copy_to, file.keyring, trusted, file.size, file.disk)


def _claim_source(draft: Draft) -> Tuple[Optional[Keyring], List[FileText]]:
    """Return cuda-keyring if it is due, and the source list if that is."""
    origin, line = draft.origin, pins.list_line(draft.origin.url)
    texts = draft.claim_file(origin.list_path, line)
    if origin.has_keyring:
        if texts:
            draft.index.listed("nvidia")  # a new address must answer before apt is pointed at it
        return None, texts
    keyring = draft.index.keyring()._replace(path=f"{paths.DOWNLOADS}/{repository.KEYRING_PACKAGE}.deb")
    draft.claim_package(repository.KEYRING_PACKAGE, root=True)
    # The package brings a list that names NVIDIA's own address, whatever was there.
    nvidias_own = pins.list_line(f"{NVIDIA_REPOS}/{repository.place(draft.host, draft.matrix)}")
    draft.note_written(origin.list_path, nvidias_own)
    return keyring, [FileText(origin.list_path, line)]


def add(draft: Draft) -> None:
    """Add the step, if any part of it is due."""
    origin, kept = draft.origin, draft.kept()
    keyring: Optional[Keyring] = None
    source_lists: List[FileText] = []
    preferences: List[FileText] = []
    if kept.uses_nvidias_repository() or kept.repository:
        draft.ledger = draft.ledger._replace(repository=repository.record_of(origin))
        if origin.managed:
            keyring, source_lists = _claim_source(draft)
    text = pins.preferences(kept, draft.host, origin)
    if text or paths.PINS in draft.ledger.files:
        preferences = draft.claim_file(paths.PINS, text)
    local = _claim_local_repo(draft) if "local" in draft.package_sources else None
    texts = source_lists + preferences
    refresh = bool(draft.specs or source_lists)
    if not (texts or refresh):
        return

    names, reasons, download = [], [], 0
    if keyring:
        names.append(repository.KEYRING_PACKAGE)
        reasons.append("its checksum or key is the expected one")
        download += keyring.size
    if local:
        names.append(draft.index.local_repo().package)
        download += local.size
    if texts:
        reasons.append("the pins keep apt upgrade from moving the driver or cuDNN")
    work = RepositoryWork(
        files=source_lists if keyring else texts,
        first_files=preferences if keyring else [],
        keyring=keyring,
        local_repo=local,
        refresh=refresh and not draft.request.mirror_url,
        rest=omitting("locks"),
    )
    draft.add_step(
        "repository",
        "nvidia" if keyring else "",
        names or [text.path for text in texts] or ["apt's package lists"],
        "; ".join(reasons) or "packages are due",
        Cost(download, package_cache=download, system=local.disk if local else 0),
        work,
    )
