"""Starting the probe as the user would start Python: as that account, from its login shell, with a time limit."""

import contextlib
import functools
import inspect
import json
import os
import pwd
import shlex
import sys
import tempfile
from typing import Any, Callable, Dict, List, NamedTuple, Optional, Sequence, Union

from .. import frameworks
from ..fit import companions
from ..fit.requirement import project_name
from ..frameworks import bare_convolution, kernel_trial, ladder, ptx_convolution
from ..frameworks.base import Framework
from ..frameworks.cuda import Cuda
from ..frameworks.ladder import MARK
from ..frameworks.library import LibraryProbe
from ..model import codec
from ..model.findings import Fault
from ..model.host import Account, pci_address
from ..model.probe_run import Event, Run
from ..model.request import Request
from ..model.stack import Stack
from ..model.words import Cause
from ..survey import smi
from ..system import files, paths, process
from ..system.process import Finished

_POSIX_SHELLS = ("sh", "dash", "bash", "zsh", "ksh")


class Trial(NamedTuple):
    """The arguments of ladder.climb."""

    sonames: Dict[str, Union[str, int]] = {}
    ignored: Sequence[str] = ()
    greedy: bool = False
    imports: Sequence[str] = ()
    convolves: bool = True
    times_cpu: bool = False


def _login(account: Account) -> Dict[str, str]:
    """What a login starts from."""
    shell = account.shell if os.path.basename(account.shell) in _POSIX_SHELLS else "/bin/sh"
    names = {"USER": account.name, "LOGNAME": account.name, "HOME": account.home or "/nonexistent"}
    return {**names, "SHELL": shell, "PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8"}


def login_variables(account: Account) -> Dict[str, str]:
    """Read the account's variables after its login files. Those print what they like, so a mark comes first."""
    start_from = _login(account)
    script = f"printf '%s' {shlex.quote(ladder.MARK)}; exec /usr/bin/env -0"
    result = process.run([start_from["SHELL"], "-l", "-c", script], 60, start_from, account.name, start_from["HOME"])
    if ladder.MARK not in result.out:
        evidence = f"The login shell of {account.name} does not finish: {result.last_words() or 'it hangs or exits'}."
        raise Fault(Cause.PROBE_FAILED, evidence, "Mend that account's login files, or name another cudafit_user.")
    entries = (entry.partition("=") for entry in result.out.partition(ladder.MARK)[2].split("\0"))
    return {name: value for name, _, value in entries if name}


def start(
    framework: Framework,
    python: str,
    trial: Trial,
    user: str,
    variables: Dict[str, str],
    timeout: int,
    after_login: Optional[Sequence[str]] = None,
    other_main: str = "",
) -> Run:
    """Run the probe once.

    A login shell runs `after_login` first, if it is given. `other_main` is source text that redefines ladder.main.
    """
    with tempfile.TemporaryDirectory(prefix="cudafit-") as scratch:
        entry = pwd.getpwnam(user)
        os.chown(scratch, entry.pw_uid, entry.pw_gid if entry.pw_uid != os.geteuid() else -1)
        # Keras and Python would otherwise leave files in the user's home and environment.
        variables = {**variables, "KERAS_HOME": scratch, "PYTHONDONTWRITEBYTECODE": "1"}
        helpers = [bare_convolution, LibraryProbe] if issubclass(framework.probe, LibraryProbe) else []
        travelling: List[Any] = [ladder, *helpers, framework.probe]
        sources = [*map(inspect.getsource, travelling), other_main]
        command = [
            python,
            "-c",
            "\n".join([*sources, f"main({framework.probe.__name__}())"]),
            json.dumps(codec.dump(trial)),
        ]
        if after_login is not None:
            script = [*after_login, f"cd {shlex.quote(scratch)}", "exec " + " ".join(map(shlex.quote, command))]
            command = [variables["SHELL"], "-l", "-c", "\n".join(script)]
        result = process.run(command, timeout, variables, user, scratch if after_login is None else variables["HOME"])
    return parse_run(result)._replace(title=framework.title)


def _imports(stack: Stack) -> List[str]:
    """List the modules of cudafit's own PyTorch stacks that must import beside it."""
    if not (stack.environment.ours and stack.framework.startswith("torch==")):
        return []
    named = [project_name(line) for line in stack.environment.requirements if ";" not in line]
    return ["torch.utils.cpp_extension", *(name for name in companions.NAMES if name in named)]


def host_python() -> str:
    """Name a Python for a probe that has no environment. cudafit's own may be in a home that others cannot read."""
    return sys.executable if os.geteuid() or not os.path.exists("/usr/bin/python3") else "/usr/bin/python3"


def _choosing(device: Optional[str]) -> List[str]:
    return [f"export CUDA_VISIBLE_DEVICES={shlex.quote(device)}"] if device else []


def run(stack: Stack, account: Account, request: Request, device: Optional[str] = None) -> Run:
    """Run a stack's probe from the account's login shell, on one device if that is named."""
    sonames, framework = stack.sonames(), frameworks.of(stack.framework)
    trial = Trial(sonames, [pci_address(address) for address in request.ignore_gpus], imports=_imports(stack))
    lines = [] if stack.hook else [". " + shlex.quote(stack.home + paths.SNIPPET)]
    lines += _choosing(device)
    python, other_main = stack.python or host_python(), inspect.getsource(kernel_trial) if stack.compiler else ""
    return start(framework, python, trial, account.name, _login(account), request.probe_timeout, lines, other_main)


def run_everywhere(stack: Stack, account: Account, request: Request) -> List[Run]:
    """Run the probe of each of a stack's frameworks, on all its GPUs."""
    return [
        one._replace(guest=number)
        for number, member in enumerate(stack.members())
        for one in _on_slices(functools.partial(run, member, account, request), account)
    ]


def run_driver_alone(account: Account, request: Request, inherited: Optional[Dict[str, str]] = None) -> List[Run]:
    """Run the convolution that needs only the driver on all GPUs, from a login shell that has these variables too."""
    trial = Trial(ignored=[pci_address(address) for address in request.ignore_gpus])
    variables, text = {**_login(account), **(inherited or {})}, inspect.getsource(ptx_convolution)

    def run_on(device: Optional[str]) -> Run:
        lines = _choosing(device)
        done = start(Cuda(), host_python(), trial, account.name, variables, request.probe_timeout, lines, text)
        return done._replace(title="The driver")

    return _on_slices(run_on, account)


def _on_slices(run_on: Callable[[Optional[str]], Run], account: Account) -> List[Run]:
    """Run it once; or, as a process sees only one MIG slice, once for each slice unless the account chose its own."""
    first = run_on(None)
    if not first.devices() or first.driver.visible is not None:
        return [first]
    slices = smi.mig_slices(account.name)
    if slices is None:
        return [first._replace(smi_timed_out=True)]
    return list(map(run_on, slices)) or [first]


def parse_run(result: Finished) -> Run:
    """Read the probe's events. Login scripts print what they like, so only marked lines count."""
    events = []
    for line in (line for line in result.out.splitlines() if line.startswith(MARK)):
        with contextlib.suppress(*files.MALFORMED):  # a crash or another thread's output has torn it
            events.append(codec.load(Event, json.loads(line[len(MARK) :])))
    return Run(events, result.status, result.err[-4000:])
