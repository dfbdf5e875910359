"""A request as it holds on this host: cut down to its parts, in the user's own directories, or by way of a mirror."""

import contextlib
import fcntl
import os
import pwd
from typing import IO, Iterator, Sequence

from ..model.findings import Fault
from ..model.request import USER_PREFIX, Request
from ..model.words import Cause
from ..system import files, paths


def _for_user(request: Request) -> Request:
    account = pwd.getpwuid(os.geteuid())
    if request.user not in ("", account.pw_name) or (account.pw_uid == 0 and "SUDO_USER" in os.environ):
        evidence = f"cudafit_scope is user, and the run acts as {account.pw_name}."
        raise Fault(Cause.BAD_REQUEST, evidence, "Log in as the user, and leave ansible_become and cudafit_user out.")
    prefix = USER_PREFIX if request.prefix == Request().prefix else request.prefix
    prefix = account.pw_dir.rstrip("/") + prefix[1:] if prefix.startswith("~/") else prefix
    first = (files.missing_parents(prefix + "/state") or [prefix + "/state"])[0]
    there = first if os.path.lexists(first) else os.path.dirname(first)
    if not (os.path.isdir(there) and os.access(there, os.W_OK | os.X_OK)):
        raise Fault(Cause.BAD_REQUEST, f"{account.pw_name} cannot write in {there}.", "Choose another cudafit_prefix.")
    profile = "user" if request.profile == "system" else request.profile
    return request._replace(prefix=prefix, user=account.pw_name, env_owner="user", profile=profile)


def effective_request(request: Request) -> Request:
    """Apply the tags, the mirror's addresses and the user scope's defaults. Doing so twice changes nothing."""
    request = request._replace(
        driver=request.driver if "driver" in request.parts else "skip",
        verify=request.verify if "verify" in request.parts else "never",
        prune=request.prune and {"driver", "stacks"} <= set(request.parts),
    )
    if request.mirror_url:
        mirror = request.mirror_url
        request = request._replace(
            repo_url=f"{mirror}/nvidia", index_url=f"{mirror}/simple", conda_url=f"{mirror}/conda", proxy=""
        )
    return _for_user(request) if request.scope == "user" else request


def require_rights(request: Request) -> None:
    """Raise if the system is to be changed by someone who is not root."""
    if request.scope == "system" and os.geteuid() != 0:
        fix = "Run it with become, as an account that may use sudo. Without root, set cudafit_scope: user."
        raise Fault(Cause.NO_SUDO, "cudafit is not running as root.", fix)


def _acquire(path: str) -> IO[str]:
    while True:
        with contextlib.ExitStack() as stack, contextlib.suppress(FileNotFoundError):
            for directory in files.missing_parents(path):
                with contextlib.suppress(FileExistsError):
                    os.mkdir(directory)
            file = stack.enter_context(open(path, "a"))
            fcntl.flock(file, fcntl.LOCK_EX)
            # An uninstall may have removed the file during the wait.
            if os.path.samestat(os.fstat(file.fileno()), os.stat(path)):
                stack.pop_all()
                return file


@contextlib.contextmanager
def turn(state: paths.State, made: Sequence[str] = ()) -> Iterator[None]:
    """Wait for this node's turn at a shared prefix, and hold it. The second node then finds the change made.

    A turn that ends with no ledger takes the lock away, with the directories that were `made` on the way to it.
    """
    if not state.shared:
        yield
        return
    made = [*made, *files.missing_parents(state.lock)]
    with _acquire(state.lock):
        try:
            yield
        finally:
            if not os.path.exists(state.ledger):
                files.remove(state.lock)
                files.remove_empty([state.directory, *made])
