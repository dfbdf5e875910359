"""The login profile, which gives the first stack's CUDA to everything else."""

from typing import Optional, Sequence

from .. import frameworks
from ..model.codec import Json
from ..model.findings import Fault
from ..planning.draft import Cost, Draft
from ..stack import activation, login_libraries, profile, shells
from ..state import resume
from ..system import paths


def _first(stacks: Sequence[Json]) -> Optional[Json]:
    """A framework that brings its libraries keeps them in its environment, which a user may own."""
    return next((stack for stack in stacks if not frameworks.of(stack["framework"]).bundled), None)


def _record(draft: Draft) -> Optional[Json]:
    request, host, old = draft.request, draft.host, draft.before["profile"]
    if request.profile == "system":
        others = {"others": list(host.shell_profiles)} if host.shell_profiles else {}
        loader = {"loader": paths.LOADER_SETTINGS} if login_libraries.uses_cache(request) else {}
        return {"path": paths.SYSTEM_PROFILE, "login": None, **others, **loader}
    if request.profile == "none":
        return None
    if not host.login_file:
        evidence = f"cudafit_profile is user, and {host.account.name} has no home directory."
        raise Fault("bad-request", evidence, "Name the account in cudafit_user.")
    same = old and old["login"] and old["login"]["path"] == host.login_file["path"]
    path = f"{request.prefix}/profile.{shells.ending(host.account.shell)}"
    return {"path": path, "login": old["login"] if same else host.login_file}


def _is_cache_stale(draft: Draft, stack: Json) -> bool:
    """Whether the stack's links are about to change, or the loader's cache does not list them."""
    if resume.was_interrupted(draft.before, "profile") or stack["home"] not in draft.host.intact:
        return True
    soname = login_libraries.cudnn_soname(stack)
    libraries_due = any(step["component"] in ("toolkit", "cudnn") for step in draft.steps)
    return libraries_due or f"{stack['home']}/lib64/{soname}" not in draft.host.loader_cache.get(soname, [])


def add(draft: Draft, stacks: Sequence[Json]) -> None:
    stack, old = _first(stacks), draft.before["profile"]
    record = _record(draft) if stack else None
    if old and (not record or (old["path"], old["login"]) != (record["path"], record["login"])):
        # It stays in the ledger until the removal step has undone it.
        draft.ledger["retired"] += [{"profile": old}]
    draft.ledger["profile"] = record
    if not (record and stack):
        return
    route = login_libraries.route(stack, draft.request, draft.host)
    settings = {**activation.snippet_settings(stack), "libraries": route.directories}
    path, login, others = record["path"], record["login"], record.get("others", [])
    texts = [text for one in [path, *others] for text in draft.claim_file(one, profile.text_for(one, **settings))]
    loader = []
    if route.loader_settings:
        texts += draft.claim_file(paths.LOADER_SETTINGS, route.loader_settings)
        if texts or _is_cache_stale(draft, stack):
            loader = [{"path": paths.LOADER_SETTINGS, "content": route.loader_settings}]
    if texts or loader or (login and not draft.has(login["path"])):
        if route.clash:
            draft.warn(route.clash)
        reason = f"CUDA_HOME, PATH and LD_LIBRARY_PATH of {stack['framework']} for login shells"
        # If a new stack fails its proof, the old one gets the profile back.
        is_upgrade = any(other["name"] != stack["name"] for other in draft.before["stacks"])
        had = [
            text["path"] for text in texts if text["path"] in draft.before["files"] and text["path"] in draft.host.files
        ]
        previous = [{"path": one, "content": draft.host.files[one]} for one in had if is_upgrade]
        work = {"path": path, "others": others, "login": login, "files": texts, "previous": previous}
        names = [path, *others, *(text["path"] for text in loader)]
        draft.step("profile", "", names, reason, Cost(), loader=loader, **work, **settings)
