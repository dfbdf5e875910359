"""The login profile, which gives the first stack's CUDA to everything else."""

from typing import List, NamedTuple, Optional, Sequence

from .. import frameworks
from ..fit.outline import Outline
from ..model.findings import Fault
from ..model.host import LoginFile
from ..model.ledger import Ledger, ProfileRecord, Retired
from ..model.plan import FileText
from ..model.stack import Stack
from ..model.words import Cause
from ..planning.draft import Cost, Draft
from ..stack import activation, login_libraries, profile, shells
from ..system import paths
from .base import Claims, Component, Stage


class ProfileWork(NamedTuple):
    path: str
    others: List[str]
    login: Optional[LoginFile]
    files: List[FileText]
    loader: List[FileText]  # where the loader's cache is to be rebuilt
    previous: List[FileText]  # which come back if a new stack fails its proof
    cuda_home: str
    programs: Sequence[str]
    libraries: Sequence[str]
    memory_growth: bool


def first_stack(stacks: Sequence[Stack]) -> Optional[Stack]:
    """Pick the stack that the profile is for. One that brings its libraries keeps them where a user may own them."""
    return next((stack for stack in stacks if not frameworks.of(stack.framework).bundled), None)


def _record(draft: Draft) -> Optional[ProfileRecord]:
    request, account, old = draft.request, draft.host.account, draft.before.profile
    if request.profile == "system":
        loader = paths.LOADER_SETTINGS if request.profile_uses_loader_cache else ""
        return ProfileRecord(paths.SYSTEM_PROFILE, None, list(draft.surroundings.shell_profiles), loader)
    if request.profile == "none":
        return None
    login = draft.surroundings.login_file
    if not login:
        evidence = f"cudafit_profile is user, and {account.name} has no home directory."
        raise Fault(Cause.BAD_REQUEST, evidence, "Name the account in cudafit_user.")
    if old and old.login and old.login.path == login.path:
        login = old.login
    return ProfileRecord(f"{request.prefix}/profile.{shells.ending(account.shell)}", login)


def _is_cache_stale(draft: Draft, stack: Stack) -> bool:
    """Say whether the stack's links are about to change, or the loader's cache does not list them."""
    if stack.home not in draft.drift.intact or draft.has_step("toolkit", "cudnn"):
        return True
    soname = login_libraries.cudnn_soname(stack)
    return f"{stack.home}/lib64/{soname}" not in draft.surroundings.loader_cache.get(soname, [])


def _previous_texts(draft: Draft, stack: Stack, due: Sequence[FileText]) -> List[FileText]:
    is_upgrade = any(other.name != stack.name for other in draft.before.stacks)
    had = [text.path for text in due if text.path in draft.before.files and text.path in draft.present.files]
    return [FileText(path, draft.present.files[path]) for path in had] if is_upgrade else []


def _add_step(draft: Draft, stack: Stack, record: ProfileRecord, interrupted: bool) -> None:
    route = login_libraries.route(stack, draft.request, draft.surroundings.loader_cache)
    settings = activation.snippet_settings(stack)._replace(libraries=route.directories)
    snippets = [record.path, *record.others]
    texts = [text for path in snippets for text in draft.claim_file(path, profile.text_for(path, settings))]
    loader = []
    if route.loader_settings:
        texts += draft.claim_file(paths.LOADER_SETTINGS, route.loader_settings)
        if texts or interrupted or _is_cache_stale(draft, stack):
            loader = [FileText(paths.LOADER_SETTINGS, route.loader_settings)]
    if not (texts or loader or (record.login and not draft.has(record.login.path))):
        return
    if route.clash:
        draft.warn(route.clash)
    reason = f"CUDA_HOME, PATH and LD_LIBRARY_PATH of {stack.framework} for login shells"
    previous = _previous_texts(draft, stack, texts)
    work = ProfileWork(record.path, record.others, record.login, texts, loader, previous, *settings)
    draft.add_step(Profile.name, "", snippets + [text.path for text in loader], reason, Cost(), work)


class Profile(Component):
    name = "profile"
    stage = Stage.AFTER_PRUNE

    def plan(self, draft: Draft, outline: Outline, interrupted: bool) -> None:
        if "stacks" not in draft.request.parts:
            return
        stack, old = first_stack(draft.kept().stacks), draft.before.profile
        record = _record(draft) if stack else None
        if old and (not record or (old.path, old.login) != (record.path, record.login)):
            draft.ledger.retired.append(Retired(old))
        draft.ledger = draft.ledger._replace(profile=record)
        if stack and record:
            _add_step(draft, stack, record, interrupted)

    def claims(self, kept: Ledger) -> Claims:
        record = kept.profile
        return Claims(files=[record.path, record.loader, *record.others]) if record else Claims()
