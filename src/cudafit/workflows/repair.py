"""The read-only questions of the doctor and repair playbooks."""

import contextlib
import itertools
import os
import pwd
from typing import Dict, Sequence

from ..apply.aside import is_halfway
from ..doctor import examine
from ..fit import systems
from ..model.codec import Json
from ..model.findings import Fault
from ..model.request import Request
from ..packages import installed, repository
from ..packages.session import Session
from ..plan import repair
from ..plan.repair import Place
from ..planning.draft import Lacking
from ..probe import runner
from ..sources.live_index import LiveIndex
from ..state import lease, ledger_store, resume
from ..survey import accounts
from ..survey import host as survey
from ..system import files


def examination(request: Request, matrix: Json) -> Json:
    """The doctor's result for the login environment of cudafit_user."""
    account = accounts.survey(request.user)
    if os.geteuid() not in (0, pwd.getpwnam(account.name).pw_uid):
        raise Fault(
            "no-sudo", f"Only root can examine {account.name}'s environment.", "Add --become, or log in as that user."
        )
    return examine.examine(request, matrix, runner.login_variables(account)).document


def outcome(request: Request, matrix: Json) -> Json:
    """That result after a repair, with what the repair may not do."""
    found = examination(request, matrix)
    return {**found, "findings": found["findings"] + repair.unadopted(found["findings"], request, ledger_store.load())}


def _owner(directory: str) -> str:
    """Name the account as which a file is moved aside in a directory."""
    uid = os.stat(directory).st_uid
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        evidence = f"{directory} belongs to the user {uid}, who has no account."
        raise Fault("bad-request", evidence, "Give it to an account with chown, and run again.") from None


def _place(path: str) -> Place:
    directory, name = os.path.split(path)
    # ldconfig takes no file that starts so, and apt ignores one that ends so.
    names = (f"{directory}/cudafit-aside.{name}{f'.{number}' * bool(number)}.bak" for number in itertools.count())
    aside = next(candidate for candidate in names if not os.path.lexists(candidate) or is_halfway(path, candidate))
    owner = _owner(directory)
    if path.startswith("/etc/apt/"):
        return Place(owner, aside, files.read_bytes(path))
    real = f"{os.path.realpath(directory)}/{name}"
    return Place(owner, aside, package=installed.owner(real))


def _places(findings: Sequence[Json]) -> Dict[str, Place]:
    return {path: _place(path) for path in repair.files_named(findings)}


def first_stage(request: Request, matrix: Json) -> Json:
    if request.scope == "user":
        fix = "Run site.yml again, which mends whatever of your own stacks is damaged. The doctor works without root."
        raise Fault("bad-request", "A repair changes the system, and cudafit_scope is user.", fix)
    host = systems.with_base_system(request, survey.machine(request)._replace(cuda_link=survey.cuda_link()), matrix)
    ledger = ledger_store.load()
    found = outcome(request, matrix)
    made = repair.first_stage(found["findings"], _places(found["findings"]), request, host, ledger, matrix)
    due = bool(made["steps"] or resume.was_interrupted(ledger, repair.REPAIR))
    known = {
        "gpus": found["gpus"],
        "stacks": [],
        "findings": [],
        "based_on": files.digest(ledger),
        "lease": lease.holder(),
    }
    return {**made, **known, "due": due, "before": found["findings"], "result": None if due else found}


def second_stage(request: Request, matrix: Json, keyring: bool, kernel: str) -> Json:
    ledger = ledger_store.load()
    request = repair.second_request(examination(request, matrix)["findings"], request, ledger)
    # With no frameworks the survey would look at every stack of the ledger's.
    host = survey.survey(request._replace(frameworks=request.frameworks or ["tensorflow"]), ledger)
    host = systems.with_base_system(request, host, matrix)
    with contextlib.closing(Session()) as session:
        index = LiveIndex(session, request, host, repository.origin(request, host, ledger, matrix), None)
        try:
            made = repair.second_stage(request, host, ledger, matrix, index, keyring, kernel)
        except Lacking as lack:
            raise Fault(
                "module-build-failed", f"The headers cannot be installed: {lack}.", "Install them by hand."
            ) from None
    return {**made, "request": request._asdict(), "based_on": files.digest(ledger)}
