"""Running programs with a time limit, and doing work as another account."""

import contextlib
import json
import os
import pwd
import signal
import subprocess
import tempfile
from typing import Any, Callable, Dict, NamedTuple, Optional, Sequence

from ..model import codec
from ..model.findings import Fault, Finding
from ..model.watched import Watched
from ..model.words import Cause
from .reader import disk

SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_NETWORK_SETTINGS = ("http_proxy", "https_proxy", "all_proxy", "no_proxy", "ssl_cert_file", "ssl_cert_dir")


class Finished(NamedTuple):
    status: Optional[int]  # None when the time ran out, negative for a signal
    out: str
    err: str

    def last_words(self, lines: int = 6) -> str:
        return " ".join(line.strip() for line in (self.err.strip() or self.out).strip().splitlines()[-lines:])


def environment(**more: str) -> Dict[str, str]:
    """Make a clean environment with English messages, which keeps the proxy and certificate settings."""
    kept = {name: value for name, value in os.environ.items() if name.lower() in _NETWORK_SETTINGS}
    return {**kept, "PATH": SYSTEM_PATH, "LC_ALL": "C.UTF-8", **more}


def _become(user: Optional[str]) -> None:
    os.umask(0o022)
    if user is not None:
        account = pwd.getpwnam(user)
        if account.pw_uid != os.geteuid():
            os.initgroups(user, account.pw_gid)
            os.setgid(account.pw_gid)
            os.setuid(account.pw_uid)


def _enter(user: Optional[str], directory: str) -> None:
    """As the account, which may enter a home that root may not. Like login, it falls back to the root directory."""
    _become(user)
    with contextlib.suppress(OSError):
        os.chdir(directory)


def _kill(child: "subprocess.Popen[bytes]") -> None:
    # A process stuck in the GPU driver does not die, so the wait for it has a limit.
    with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
        os.killpg(child.pid, signal.SIGKILL)
        child.wait(5)


def run(
    command: Sequence[str],
    timeout: Optional[float] = 60,
    env: Optional[Dict[str, str]] = None,
    user: Optional[str] = None,
    cwd: str = "/",
) -> Finished:
    """Run a program in a session of its own. Output goes to files, since a child that lingers would hold a pipe."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        try:
            child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=err,
                env=environment() if env is None else env,
                cwd="/",
                start_new_session=True,
                preexec_fn=lambda: _enter(user, cwd),
            )
        except OSError as error:
            return Finished(127, "", f"{command[0]}: {error.strerror}")
        status = None
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                status = child.wait(timeout)
        finally:
            if status is None:  # its time has run out, or the wait was interrupted, as by Ctrl-C
                _kill(child)
        out.seek(0)
        err.seek(0)
        return Finished(status, out.read().decode("utf-8", "replace"), err.read().decode("utf-8", "replace"))


def exists(user: str) -> bool:
    """Say whether an account exists."""
    disk.rests_on("/etc/passwd")
    try:
        pwd.getpwnam(user)
    except KeyError:
        return False
    return True


def read_as(owner: str, look: Callable[[], Any]) -> Any:
    """Call a function that reads an account's files. Root does so as that account."""
    return as_user(owner, look) if os.geteuid() == 0 and owner != "root" and exists(owner) else look()


def as_user(user: str, work: Callable[[], Any]) -> Any:
    """Call a function with an account's rights alone, so that links in its directories cannot steer root."""
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.close(reader)  # or a long answer would wait for ever, should the caller be killed
            try:
                _become(user)
                answer = {"value": work(), "read": disk.notes and disk.notes.watched()}
            except Fault as fault:
                answer = {"fault": fault.finding()}
            except Exception as error:
                answer = {"error": str(error)}
            with os.fdopen(writer, "w") as pipe:
                json.dump(codec.dump(answer), pipe)
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as pipe:
        answer = json.loads(pipe.read() or '{"error": "the process was killed"}')
    os.waitpid(child, 0)
    if "fault" in answer:
        raise Fault.of(codec.load(Finding, answer["fault"]))
    if "error" in answer:
        raise Fault(
            Cause.STEP_FAILED, f"Working as {user} failed: {answer['error']}.", f"Check what {user} may access."
        )
    if disk.notes:
        disk.notes.add(codec.load(Watched, answer["read"]))
    return answer["value"]
