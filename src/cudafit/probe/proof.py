"""Proving a host's stacks, and reusing a proof while nothing that it rests on has changed."""

import glob
import time
from typing import Optional, Sequence

from ..diagnose import verdict
from ..model import codec
from ..model.findings import FORMAT
from ..model.host import Host
from ..model.ledger import DriverRecord
from ..model.report import Result
from ..model.request import Request
from ..model.stack import Stack
from ..model.watched import Watched
from ..model.words import PROVEN
from ..stack import footprint
from ..state import kept_plan
from ..survey import accounts
from ..survey import host as survey
from ..system import files, paths
from . import fabric, last_proofs, runner

_LOGIN_FILES = (".profile", ".bash_profile", ".bash_login", ".bashrc", ".zprofile", ".zshenv", ".zlogin")
_SYSTEM_FILES = (
    "/dev/nvidia*",
    "/etc/ld.so.cache",
    "/etc/profile",
    "/etc/profile.d/*",
    paths.WSL_LIBRARIES + "/*",
)


def rests_on(request: Request, host: Host, stacks: Sequence[Stack]) -> Watched:
    """List the files that a proof rests on: the system's, the account's login files, and the stacks'."""
    logins = [glob.escape(f"{host.account.home}/{name}") for name in _LOGIN_FILES if host.account.home]
    own = {path for stack in stacks for path in footprint.of(request.prefix, stack)}
    ways = {path for stack in stacks for path in footprint.ways_in(request.prefix, stack)}
    return Watched([*_SYSTEM_FILES, *logins], sorted(own), sorted(ways))


def fingerprint(request: Request, host: Host, stacks: Sequence[Stack]) -> str:
    """Digest the boot, the driver, the GPUs, the packages, the account, and the files that a proof rests on."""
    packages = {name: package.version for name, package in host.packages.items()}
    machine = [host.boot, host.driver, host.gpus, packages, host.account]
    on_disk = kept_plan.digest(rests_on(request, host, stacks))
    return files.digest([machine, request.require_gpu, request.ignore_gpus, stacks, on_disk])


def reusable(request: Request, host: Host, stacks: Sequence[Stack]) -> Optional[Result]:
    """Return the stored proof, if nothing that it rests on has changed."""
    stored = files.read_json(paths.state(request).proof)
    # In a home that is closed to root, no change would be seen.
    if request.verify != "auto" or host.account.closed or not isinstance(stored, dict):
        return None
    if stored.get("fingerprint") != fingerprint(request, host, stacks):
        return None
    result = codec.load(Result, stored["result"])
    driver = result.driver
    if driver and driver.proof:
        driver = driver._replace(proof=driver.proof._replace(reused=True))
    return result._replace(
        driver=driver,
        stacks=[one._replace(proof=one.proof and one.proof._replace(reused=True)) for one in result.stacks or []],
    )


def prove(request: Request, stacks: Sequence[Stack], driver: Optional[DriverRecord], deferred: bool) -> Result:
    """Prove each stack, or else the driver alone, and store a result that passed. `driver` is the ledger's record."""
    fabric.wait(min(request.probe_timeout, fabric.LONGEST_WAIT))
    account = accounts.survey(request.user)
    runs = [runner.run_everywhere(stack, account, request) for stack in stacks]
    of_driver = [] if stacks else runner.run_driver_alone(account, request)
    # Surveyed now, since the first CUDA call may have loaded the module.
    host = survey.machine(request)
    when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    situation = verdict.Situation(host, bool(driver and driver.boot == host.boot), deferred, request.require_gpu, when)
    result = verdict.of_host(situation, stacks, runs) if stacks else verdict.of_driver_alone(situation, of_driver)
    last_proofs.note(paths.state(request), request.prefix, stacks, result)
    # The next plan resolves the packages of these again.
    failed_imports = [stack.name for stack, its_runs in zip(stacks, runs) if any(run.import_failed for run in its_runs)]
    if result.status in PROVEN:
        files.write_json(
            paths.state(request).proof,
            {"format": FORMAT, "fingerprint": fingerprint(request, host, stacks), "result": result},
        )
    elif failed_imports:
        files.write_json(paths.state(request).proof, {"format": FORMAT, "failed_imports": failed_imports})
    else:
        files.remove(paths.state(request).proof)
    return result
