"""The ledger's record of a stack: its name, its places, its interpreter and its environment."""

import contextlib
from typing import List, Optional

from ..fit.needs import Needs
from ..fit.releases import Wanted
from ..fit.requirement import project_name
from ..model import versions
from ..model.codec import omitting
from ..model.findings import Fault, Unreachable, warning
from ..model.host import UNPRIVILEGED
from ..model.request import USER_PREFIX
from ..model.stack import Hook, Interpreter, Part, Stack, StackEnvironment, StackNeeds
from ..model.words import Cause
from ..planning.draft import Draft
from ..system import files, paths


def _interpreter(draft: Draft, wanted: Wanted, old: Optional[StackEnvironment]) -> Interpreter:
    on_host, served = draft.surroundings.pythons, wanted.needs.build.python
    if old and (old.python.source == "conda" or old.python.version in on_host):
        return old.python
    usable = [version for version in on_host if version in served]
    if usable and draft.request.scope == "user":
        # Another node that shares the prefix may not have this one's Python.
        with contextlib.suppress(Unreachable):
            draft.index.reach_conda()
            served, usable = usable[:1], []
    if usable:
        return Interpreter("host", usable[0], on_host[usable[0]])
    version = versions.newest(*served)
    return Interpreter("conda", version, paths.conda_python(draft.request.prefix, version) + "/bin/python")


def _requirements(draft: Draft, wanted: Wanted, path: str, old: Optional[StackEnvironment]) -> List[str]:
    # A package that is no longer asked for stays, unless it never arrived.
    recorded = old.requirements if old else []
    kept = [line for line in recorded if line in draft.drift.finished.get(path, recorded)]
    basics = ["pip", "ipykernel"] if draft.request.jupyter else ["pip"]
    by_project = dict.fromkeys(map(project_name, kept), "")  # which keeps their order
    by_project.update({project_name(line): line for line in [*basics, *kept, *draft.request.packages]})
    by_project[wanted.needs.of.name] = wanted.needs.requirement
    return list(by_project.values())


def _own_environment(draft: Draft, wanted: Wanted, old: Optional[StackEnvironment]) -> StackEnvironment:
    request, account = draft.request, draft.host.account
    path, python = f"{request.prefix}/envs/{wanted.name}", _interpreter(draft, wanted, old)
    if old and old.owner in draft.drift.gone_accounts and account.name not in ("root", UNPRIVILEGED):
        # Never to root, which would then run what a user could write.
        owner, inherited = account.name, True
    elif old:
        owner, inherited = old.owner, old.inherited
    else:
        owner = account.name if request.env_owner == "user" and account.name != UNPRIVILEGED else "root"
        inherited = False
    site, requirements = f"{path}/lib/python{python.version}/site-packages", _requirements(draft, wanted, path, old)
    bounds = list(wanted.needs.bounds)
    return StackEnvironment(True, path, site, owner, python, requirements, bounds, inherited, omitting("inherited"))


def _jupyter_kernel(draft: Draft, name: str) -> str:
    """A user may have several prefixes, and has one place for kernels."""
    request, home = draft.request, draft.host.account.home
    if request.scope == "user" and not home:
        raise Fault(
            Cause.BAD_REQUEST, f"{request.user} has no home for a Jupyter kernel.", "Set cudafit_jupyter: false."
        )
    path = f"{paths.kernels(request, home)}/cudafit-{name}"
    if request.scope == "system" or request.prefix == home + USER_PREFIX[1:]:
        return path
    return f"{path}-{files.digest(request.prefix)[:6]}"


def _check_root_may_run(environment: StackEnvironment, exposure: str) -> None:
    if environment.owner != "root" or exposure:
        why = exposure or f"{environment.path} belongs to {environment.owner}"
        fix = "Root runs nothing that a user can write. Name that user in cudafit_user."
        raise Fault(Cause.BAD_REQUEST, f"cudafit_user is root, and {why}.", fix)


def _first_part(needs: Needs, version: str) -> Part:
    if needs.of.bundled:
        return Part("wheels", version, {}, [], bundled=True)
    return Part("", "", {}, [])  # until its own step has chosen one


def describe(draft: Draft, wanted: Wanted, old: Optional[Stack]) -> Stack:
    """Make a stack's record, less a toolkit and a cuDNN that the framework does not bring."""
    request, needs, theirs = draft.request, wanted.needs, wanted.theirs
    home = f"{request.prefix}/stacks/{wanted.name}"
    if theirs:
        environment = StackEnvironment(False, theirs.site, theirs.site, theirs.owner)
    else:
        environment = _own_environment(draft, wanted, old.environment if old else None)
    if draft.host.account.name == "root":
        _check_root_may_run(environment, theirs.exposure if theirs else "")
    hook = None
    if not theirs or request.adopt or (old and old.hook):
        hook = Hook(environment.site + paths.HOOK, environment.owner, theirs.conda if theirs else "")
    else:
        evidence = f"{environment.path} finds its CUDA libraries only in a shell that has sourced {home}/env.sh."
        fix = "For Jupyter, cron and batch jobs, set cudafit_adopt: true. That adds a small hook to the environment."
        draft.warn(warning(Cause.ENVIRONMENT_NOT_ADOPTED, evidence, fix, stack=needs.framework))
    return Stack(
        name=wanted.name,
        framework=needs.framework,
        version=needs.version,
        asked=sorted({*wanted.asked, *(old.asked if old else [])} - {needs.framework}),
        cuda=needs.build.cuda,
        libraries=needs.build.libraries,
        needs=StackNeeds(needs.driver_least, needs.cudnn_least, needs.cudnn_below),
        python=theirs.python if theirs else f"{environment.path}/bin/python",
        home=home,
        environment=environment,
        hook=hook,
        wsl=draft.host.wsl,
        memory_growth=request.memory_growth,
        toolkit=_first_part(needs, needs.build.cuda),
        cudnn=_first_part(needs, needs.cudnn_least),
        requirement=needs.requirement,
        module=f"{request.prefix}/modulefiles/cudafit/{wanted.name}.lua",
        kernel=_jupyter_kernel(draft, wanted.name) if request.jupyter and not theirs else None,
    )
