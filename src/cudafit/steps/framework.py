"""A stack's environment, and the links and hook by which it finds its own libraries."""

import contextlib
from typing import List, Optional

from ..fit.releases import Wanted
from ..fit.requirement import project_name
from ..model import versions
from ..model.codec import Json
from ..model.findings import Fault, Unreachable, warning
from ..model.host import UNPRIVILEGED
from ..model.request import USER_PREFIX
from ..planning.draft import Cost, Draft
from ..system import files, paths
from . import libraries

# Rounded up from TensorFlow 2.16.1: its other wheels with ipykernel, uv and the bytecode, and a conda-forge Python.
_DEPENDENCIES = {"download": 130_000_000, "disk": 650_000_000}
_CONDA_PYTHON = {"download": 60_000_000, "disk": 300_000_000}


def _python(draft: Draft, wanted: Wanted, old: Optional[Json]) -> Json:
    if old and (old["python"]["source"] == "conda" or old["python"]["version"] in draft.host.pythons):
        return dict(old["python"])
    served = wanted.needs.build["python"]
    usable = [version for version in draft.host.pythons if version in served]
    if usable and draft.request.scope == "user":
        # Another node that shares the prefix may not have this one's Python.
        with contextlib.suppress(Unreachable):
            draft.index.reach_conda()
            served, usable = usable[:1], []
    if usable:
        return {"source": "host", "version": usable[0], "path": draft.host.pythons[usable[0]]}
    version = versions.newest(*served)
    path = paths.conda_python(draft.request.prefix, version) + "/bin/python"
    return {"source": "conda", "version": version, "path": path}


def _ours(draft: Draft, wanted: Wanted, old: Optional[Json]) -> Json:
    request, account = draft.request, draft.host.account
    path, python = f"{request.prefix}/envs/{wanted.name}", _python(draft, wanted, old)
    # A package that is no longer asked for stays, unless it never arrived.
    recorded = old["requirements"] if old else []
    kept = [line for line in recorded if line in draft.host.finished.get(path, recorded)]
    lines = ["pip", *["ipykernel"] * request.jupyter, *kept, *request.packages]
    extras = {**dict.fromkeys(map(project_name, kept), ""), **{project_name(line): line for line in lines}}
    owner = account.name if request.env_owner == "user" and account.name != UNPRIVILEGED else "root"
    inherited = {"inherited": True} if old and old.get("inherited") else {}
    if old and old["owner"] in draft.host.gone_accounts and account.name not in ("root", UNPRIVILEGED):
        # Never to root, which would then run what a user could write.
        owner, inherited = account.name, {"inherited": True}
    elif old:
        owner = old["owner"]
    return {
        **inherited,
        "ours": True,
        "path": path,
        "site": f"{path}/lib/python{python['version']}/site-packages",
        "owner": owner,
        "python": python,
        "requirements": list({**extras, wanted.needs.of.name: wanted.needs.requirement}.values()),
        "bounds": list(wanted.needs.bounds),
    }


def _kernel(draft: Draft, name: str) -> str:
    """A user may have several prefixes, and has one place for kernels."""
    request, home = draft.request, draft.host.account.home
    if request.scope == "user" and not home:
        raise Fault("bad-request", f"{request.user} has no home for a Jupyter kernel.", "Set cudafit_jupyter: false.")
    usual = request.scope == "system" or request.prefix == home + USER_PREFIX[1:]
    return f"{paths.kernels(request, home)}/cudafit-{name}" + ("" if usual else "-" + files.digest(request.prefix)[:6])


def describe(draft: Draft, wanted: Wanted, old: Optional[Json]) -> Json:
    """The stack's record for the ledger, less a toolkit and a cuDNN that the framework does not bring."""
    request, needs, theirs = draft.request, wanted.needs, wanted.theirs
    home = f"{request.prefix}/stacks/{wanted.name}"
    if theirs:
        environment = {"ours": False, "path": theirs.site, "site": theirs.site, "owner": theirs.owner}
    else:
        environment = _ours(draft, wanted, old["environment"] if old else None)
    exposure = theirs.exposure if theirs else ""
    if draft.host.account.name == "root" and (environment["owner"] != "root" or exposure):
        why = exposure or f"{environment['path']} belongs to {environment['owner']}"
        fix = "Root runs nothing that a user can write. Name that user in cudafit_user."
        raise Fault("bad-request", f"cudafit_user is root, and {why}.", fix)
    hooked = not theirs or request.adopt or bool(old and old["hook"])
    if not hooked:
        evidence = f"{environment['path']} finds its CUDA libraries only in a shell that has sourced {home}/env.sh."
        fix = "For Jupyter, cron and batch jobs, set cudafit_adopt: true. That adds a small hook to the environment."
        draft.warn(warning("environment-not-adopted", evidence, fix, stack=needs.framework))
    hook = {"path": f"{environment['site']}{paths.HOOK}", "owner": environment["owner"]}
    hook.update({"conda": theirs.conda} if theirs and theirs.conda else {})
    nothing = {"source": "", "packages": {}}
    return {
        "name": wanted.name,
        "framework": needs.framework,
        "version": needs.version,
        "asked": sorted({*wanted.asked, *(old["asked"] if old else [])} - {needs.framework}),
        "cuda": needs.build["cuda"],
        "libraries": needs.build["libraries"],
        "needs": {"driver": needs.driver_least, "cudnn_min": needs.cudnn_least, "cudnn_below": needs.cudnn_below},
        "python": theirs.python if theirs else f"{environment['path']}/bin/python",
        "home": home,
        "environment": environment,
        "hook": hook if hooked else None,
        "wsl": draft.host.wsl,
        "memory_growth": request.memory_growth,
        "requirement": needs.requirement,
        "module": f"{request.prefix}/modulefiles/cudafit/{wanted.name}.lua",
        "kernel": _kernel(draft, wanted.name) if request.jupyter and not theirs else None,
        "toolkit": libraries.bundled(needs.build["cuda"]) if needs.of.bundled else nothing,
        "cudnn": libraries.bundled(needs.cudnn_least) if needs.of.bundled else nothing,
    }


def _environment_cost(draft: Draft, wanted: Wanted, environment: Json, old: Optional[Json]) -> Cost:
    """Also checks that the sources answer, since nothing may change before that is known."""
    for line in environment["requirements"]:
        if not draft.index.has_project(project_name(line)):
            evidence = f"{draft.request.index_url} has no package named {project_name(line)}."
            raise Fault("bad-request", evidence, "Check cudafit_packages and cudafit_index_url.")
    sizes: List[Json] = (
        []
        if old and old["python"] == environment["python"] and draft.has(old["path"])
        else [wanted.needs.build, _DEPENDENCIES]
    )
    if sizes and environment["python"]["source"] == "conda":
        draft.index.reach_conda()
        sizes.append(_CONDA_PYTHON)
    return Cost(sum(part["download"] for part in sizes), prefix=sum(part["disk"] for part in sizes))


def _why_mended(draft: Draft, environment: Json, before: Optional[Json]) -> str:
    """Say what is wrong with an environment that was finished once. Raises where no account can mend it."""
    owner = environment["owner"]
    if owner in draft.host.gone_accounts:
        evidence = f"{environment['path']} has to be changed, and belongs to {owner}, whose account is gone."
        raise Fault("bad-request", evidence, "Name the account that is to take it over in cudafit_user.")
    if before and before["owner"] != owner:
        return f"{before['owner']}'s account is gone, so {owner} takes the environment over"
    if before and draft.host.finished.get(environment["path"]):
        return "; ".join(draft.host.environment_faults.get(environment["path"], ())[:6])
    return ""


def add(draft: Draft, stack: Json, wanted: Wanted, old: Optional[Json]) -> None:
    environment = stack["environment"]
    before = old["environment"] if old else None
    for path in draft.host.in_the_way.get(stack["name"], ()):
        evidence = (
            f"{path} lies where a link of cudafit's belongs. It moves to {paths.rescued(draft.request.prefix, stack)}."
        )
        draft.warn(warning("file-edited", evidence, "Keep your own libraries in a directory of your own."))
    if environment["ours"] and (environment != before or not draft.has(environment["path"])):
        python = environment["python"]
        reason = f"an environment of its own, with Python {python['version']} from "
        reason += "the host" if python["source"] == "host" else "conda-forge"
        reason += ", as the host has none that fits" * (python["version"] not in draft.host.pythons)
        reason += f"; it brings its own CUDA {stack['cuda']} and cuDNN" * wanted.needs.of.bundled
        reason = _why_mended(draft, environment, before) or reason
        cost = _environment_cost(draft, wanted, environment, before)
        names = sorted(environment["requirements"], key=lambda line: line != stack["requirement"])
        draft.step("framework", "wheels", names, reason, cost, stacks=[stack])
        return
    changed = old is None or {**stack, "asked": []} != {**old, "asked": []}
    libraries_due = any(step["component"] in ("toolkit", "cudnn") for step in draft.steps)
    if (
        changed
        or libraries_due
        or not draft.has(stack["home"])
        or (stack["hook"] and not draft.has(stack["hook"]["path"]))
    ):
        reason = f"so that {stack['framework']} finds its own libraries"
        draft.step("framework", "", [f"links in {stack['home']}"], reason, Cost(), stacks=[stack])
