"""Proving a host's stacks, and reusing a proof while nothing that it rests on has changed."""

import glob
import os
import time
from typing import List, Optional, Sequence

from .. import files, frameworks, paths
from ..diagnose import verdict
from ..findings import FORMAT, Json
from ..request import Request
from ..survey import accounts
from ..survey import host as survey
from ..survey.host import Host
from . import runner

_LOGIN_FILES = (".profile", ".bash_profile", ".bash_login", ".bashrc", ".zprofile", ".zshenv", ".zlogin")
SYSTEM_FILES = (
    "/etc/ld.so.cache",
    "/etc/profile",
    "/etc/profile.d/*",
    paths.WSL_LIBRARIES + "/*",
)


def _stamp(path: str) -> Optional[List[int]]:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return [status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode]


def login_files(host: Host) -> List[str]:
    return [f"{host.account.home}/{name}" for name in _LOGIN_FILES if host.account.home]


def fingerprint(request: Request, host: Host, stacks: Sequence[Json]) -> str:
    """Boot, driver, GPUs, packages, the account's login files, and each stack's environment and libraries."""
    watched = [path for pattern in SYSTEM_FILES for path in glob.glob(pattern)]
    watched += login_files(host)
    for stack in stacks:
        site, home = glob.escape(stack["environment"]["site"]), glob.escape(stack["home"])
        watched += [stack["python"], *glob.glob(site + "/*.dist-info"), *glob.glob(site + "/*.pth")]
        watched += glob.glob(f"{site}/{frameworks.of(stack['framework']).name}/*.so*") + glob.glob(home + "/*/*")
    stamps = {path: _stamp(path) for path in watched}
    devices = {path: (_stamp(path) or [0])[-1] for path in glob.glob("/dev/nvidia*")}
    return files.digest(
        [
            host.boot,
            host.driver,
            host.gpus,
            {name: package.version for name, package in host.packages.items()},
            host.account,
            request.require_gpu,
            request.ignore_gpus,
            stacks,
            stamps,
            devices,
        ]
    )


def reusable(request: Request, host: Host, stacks: Sequence[Json]) -> Optional[Json]:
    stored = files.read_json(paths.state(request).proof)
    # In a home that is closed to root, no change would be seen.
    if request.verify != "auto" or host.account.closed or not isinstance(stored, dict):
        return None
    if stored.get("fingerprint") != fingerprint(request, host, stacks):
        return None
    result: Json = stored["result"]
    return {**result, "stacks": [{**stack, "proof": {**stack["proof"], "reused": True}} for stack in result["stacks"]]}


def prove(request: Request, stacks: Sequence[Json], driver: Optional[Json], deferred: bool) -> Json:
    """Run the probe for each stack, and store a result that passed. `driver` is the ledger's record."""
    account = accounts.survey(request.user)
    runs = [runner.run_everywhere(stack, account, request) for stack in stacks]
    # Surveyed now, since the first CUDA call may have loaded the module.
    host = survey.machine(request)
    when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    situation = verdict.Situation(
        host, bool(driver and driver["boot"] == host.boot), deferred, request.require_gpu, when
    )
    result = verdict.of_host(situation, stacks, runs)
    if result["status"] in ("ready", "no-gpu"):
        files.write_json(
            paths.state(request).proof,
            {"format": FORMAT, "fingerprint": fingerprint(request, host, stacks), "result": result},
        )
    else:
        files.remove(paths.state(request).proof)
    return result
