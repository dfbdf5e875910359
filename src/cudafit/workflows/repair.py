"""The read-only questions of the doctor and repair playbooks."""

import contextlib
import itertools
import os
import pwd

from ..apply.aside import is_halfway
from ..doctor import examine
from ..fit import systems
from ..model.codec import Json
from ..model.findings import Fault
from ..model.matrix import Matrix
from ..model.report import Result
from ..model.request import Request
from ..model.words import Cause
from ..packages import managers
from ..packages.session import Session
from ..plan import repair
from ..plan.repair import Place
from ..planning.draft import Lacking
from ..probe import runner
from ..sources.live_index import LiveIndex
from ..state import lease, ledger_store
from ..survey import accounts, surroundings
from ..survey import host as machine
from ..system import files


def examination(request: Request, matrix: Matrix) -> Result:
    """Run the doctor in the login environment of cudafit_user."""
    account = accounts.survey(request.user)
    if os.geteuid() not in (0, pwd.getpwnam(account.name).pw_uid):
        raise Fault(
            Cause.NO_SUDO,
            f"Only root can examine {account.name}'s environment.",
            "Add --become, or log in as that user.",
        )
    return examine.examine(request, matrix, runner.login_variables(account)).result


def outcome(request: Request, matrix: Matrix) -> Result:
    """Run the doctor, and add what a repair may not do."""
    result = examination(request, matrix)
    return result._replace(findings=result.findings + repair.unadopted(result.findings, request, ledger_store.load()))


def _owner(directory: str) -> str:
    """Name the account as which a file is moved aside in a directory."""
    uid = os.stat(directory).st_uid
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        evidence = f"{directory} belongs to the user {uid}, who has no account."
        raise Fault(Cause.BAD_REQUEST, evidence, "Give it to an account with chown, and run again.") from None


def _place(path: str) -> Place:
    directory, name = os.path.split(path)
    # ldconfig takes no file that starts so, and apt ignores one that ends so.
    endings = itertools.chain([".bak"], (f".{number}.bak" for number in itertools.count(1)))
    names = (f"{directory}/cudafit-aside.{name}{ending}" for ending in endings)
    aside = next(candidate for candidate in names if not os.path.lexists(candidate) or is_halfway(path, candidate))
    owner = _owner(directory)
    if path.startswith("/etc/apt/"):
        return Place(owner, aside, files.read_bytes(path))
    return Place(owner, aside, package=managers.native().owner(f"{os.path.realpath(directory)}/{name}"))


def first_stage(request: Request, matrix: Matrix) -> Json:
    """Examine the host and plan its repair, and answer as cudafit_repair_info does."""
    if request.scope == "user":
        fix = "Run site.yml again, which mends whatever of your own stacks is damaged. The doctor works without root."
        raise Fault(Cause.BAD_REQUEST, "A repair changes the system, and cudafit_scope is user.", fix)
    host = systems.with_base_system(request, machine.machine(request), matrix)
    ledger, examined = ledger_store.load(), outcome(request, matrix)
    places = {path: _place(path) for path in repair.files_named(examined.findings)}
    made = repair.first_stage(examined.findings, places, request, host, machine.cuda_link(), ledger, matrix)
    due = bool(made.steps) or ledger.was_interrupted(repair.REPAIR)
    return {
        **made._asdict(),
        "gpus": examined.gpus,
        "stacks": [],
        "findings": [],
        "based_on": files.digest(ledger),
        "lease": lease.holder(),
        "due": due,
        "before": examined.findings,
        "result": None if due else examined,
    }


def second_stage(request: Request, matrix: Matrix, keyring: bool, kernel: str) -> Json:
    """Plan what is still to be installed once apt works, and answer as cudafit_repair_info does."""
    ledger = ledger_store.load()
    request = repair.second_request(examination(request, matrix).findings, request, ledger)
    # With no frameworks the survey would look at every stack of the ledger's.
    survey = surroundings.survey(request._replace(frameworks=request.frameworks or ["tensorflow"]), ledger)
    host = systems.with_base_system(request, survey.host, matrix)
    survey = survey._replace(host=host)
    with contextlib.closing(Session()) as session:
        index = LiveIndex(session, request, host, managers.of(host).origin(request, survey, ledger, matrix), None)
        try:
            made = repair.second_stage(request, survey, ledger, matrix, index, keyring, kernel)
        except Lacking as lack:
            raise Fault(
                Cause.MODULE_BUILD_FAILED, f"The headers cannot be installed: {lack}.", "Install them by hand."
            ) from None
    return {**made._asdict(), "request": request, "based_on": files.digest(ledger)}
