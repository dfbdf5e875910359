"""What the surveying action plugins share. A host that is refused or silent becomes a result, for the report."""

import os
import re
import time

from ansible import constants
from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.plugins.action import ActionBase

from ..fit import systems
from ..model import codec
from ..model.codec import Json
from ..model.findings import Fault, Finding, finding
from ..model.project import Resolution
from ..model.report import Result
from ..model.request import Request
from ..model.words import Cause, Status
from ..packages.apt import local_repo
from ..state import lease
from ..state.lease import Lease, RunId
from ..system import failures
from . import matrix, variables
from .projects import dialogue
from .registered import plain

_NO_SUDO = re.compile(r"sudo|privilege escalation|become password", re.I)
_OLD_PYTHON = re.compile(r"future feature annotations|requires (a minimum of )?Python|SyntaxError")


def _failure_message(answer: Json) -> str:
    """Say why a module failed. From ansible-core 2.19 on, one that crashed has an `exception` and no `msg`."""
    output = f"{answer.get('module_stderr', '')} {answer.get('module_stdout', '')}".strip()
    return str(output or answer.get("msg") or answer["exception"].event.msg)


def _fault_of(message: str) -> Fault:
    words = " ".join(message.split())[-400:]
    if _NO_SUDO.search(message):
        fix = (
            "Log in as an account that may use sudo, and add -K if it asks for a password. "
            "Where sudo is sudo-rs, as on Ubuntu 26.04, also set ansible_become_exe: sudo.ws. "
            "To install without root, set cudafit_scope: user."
        )
        return Fault(Cause.NO_SUDO, f"cudafit cannot become root: {words}", fix)
    if _OLD_PYTHON.search(message):
        fix = (
            "Take ansible-core 2.19 for Python 3.8, and 2.16 for 3.6 or 3.7. "
            "For scripts/provision, set CUDAFIT_ANSIBLE=2.19 or CUDAFIT_ANSIBLE=2.16."
        )
        return Fault(Cause.SURVEY_FAILED, "The host's Python is too old for this ansible-core.", fix)
    surroundings = failures.of_surroundings(f"The survey did not run: {words}", message)
    if surroundings:
        return surroundings
    fix = "Check that the host has /usr/bin/python3, or name its Python in ansible_python_interpreter."
    return Fault(Cause.SURVEY_FAILED, f"The survey did not run: {words}", fix)


class SurveyAction(ActionBase):  # type: ignore[misc]
    takes_matrix = True
    proxy = ""  # with its password, which the request lacks

    patience = 0.0  # until when a step that has outlived its run is waited for

    @property
    def is_local(self) -> bool:
        return bool(self._connection.transport == "local")

    def ask(self, request: Request, task_vars: Json) -> Json:
        """Return the module's answer, with what the role needs to go on."""
        raise NotImplementedError

    def arguments(self, given: Json) -> Json:
        """Complete the options of a task that gives its own."""
        return {**given, "matrix": matrix.document(given["request"]["matrix"])} if self.takes_matrix else given

    def plan_arguments(self, request: Request) -> Json:
        arguments: Json = {
            "request": request._asdict(),
            "matrix": {**matrix.document(request.matrix), "code": matrix.code(request.matrix)},
            "proxy": self.proxy,
        }
        file = os.path.abspath(os.path.expanduser(request.cudnn_local_repo))
        if request.cudnn_local_repo and os.path.isfile(file):
            arguments["local_repo"] = codec.dump(local_repo.read(file)._replace(on_controller=not self.is_local))
        return arguments

    @staticmethod
    def is_first(task_vars: Json) -> bool:
        """Say whether this is the run's first plan, and not one made again after a step."""
        return not task_vars.get("__cudafit_again")

    def survey(self, module: str, arguments: Json, task_vars: Json) -> Json:
        """Ask for a plan that the run is to carry out."""
        return self.call(module, {**arguments, "first": self.is_first(task_vars)}, task_vars)

    def _answer(self, module: str, arguments: Json, task_vars: Json) -> Json:
        try:
            return dict(self._execute_module(module_name=module, module_args=arguments, task_vars=task_vars))
        except AnsibleConnectionFailure as error:
            if not _NO_SUDO.search(str(error)):
                raise
            raise _fault_of(str(error)) from None
        except AnsibleError as error:
            raise _fault_of(str(error)) from None

    def call(self, module: str, arguments: Json, task_vars: Json) -> Json:
        answer = self._answer(module, arguments, task_vars)
        while (
            "held_by" in answer and lease.is_dead(codec.load(RunId, answer["held_by"])) and time.time() < self.patience
        ):
            time.sleep(2)
            answer = self._answer(module, arguments, task_vars)
        if "finding" in answer:
            raise Fault.of(codec.load(Finding, answer["finding"]))
        if answer.get("failed"):
            raise _fault_of(_failure_message(answer))
        return answer

    def call_resolving(
        self, module: str, request: Request, arguments: Json, task_vars: Json, known: dict[str, Resolution]
    ) -> Json:
        """Call a module that plans, and answer its questions about projects."""

        def ask_host(resolutions: dict[str, Resolution]) -> Json:
            return self.call(module, {**arguments, "resolutions": codec.dump(resolutions)}, task_vars)

        return dialogue.plan(request, self.proxy, ask_host, known, constants.DEFAULT_LOCAL_TMP)

    def run(self, tmp: None = None, task_vars: Json | None = None) -> Json:
        super().run(tmp, task_vars)
        task_vars = task_vars or {}
        if self._task.args:
            # Inside a run, where a fault is a failure like any task's.
            answer: Json = self._execute_module(module_args=self.arguments(plain(self._task.args)), task_vars=task_vars)
            self._remove_tmp_path(self._connection._shell.tmpdir)
            return answer
        try:
            named = {
                name: plain(self._templar.template(task_vars[name])) for name in task_vars if variables.is_ours(name)
            }
            variables.check_unsplit(named, task_vars)
            request = variables.parse(named)
            self.patience = time.time() + request.lock_timeout
            self.proxy = str(named.get("cudafit_proxy") or "").strip()
            if getattr(self._connection._shell, "_IS_WINDOWS", False):
                raise Fault(Cause.UNSUPPORTED_OS, "cudafit does not serve Windows itself.", systems.WINDOWS)
            plan = self.ask(request, task_vars)
            run = lease.identify(os.getppid())  # each task runs in a child of ansible-playbook
            plan.pop("invocation", None)  # which repeats the whole matrix
            holder = codec.load_optional(Lease, plan.pop("lease", None))
            if plan["due"] and not self._task.check_mode:
                lease.check_free(holder, run)
        except Fault as fault:
            return {"due": False, "result": codec.dump(Result(Status.REFUSED, [fault.finding()]))}
        except AnsibleConnectionFailure as error:
            silence = finding(
                Cause.HOST_UNREACHABLE, " ".join(str(error).split()), "Check that ssh to this host works."
            )
            return {"due": False, "result": codec.dump(Result(Status.UNREACHABLE, [silence]))}
        finally:
            self._remove_tmp_path(self._connection._shell.tmpdir)
        if self._task.check_mode and "steps" in plan:
            result = {"status": Status.PLANNED.value, "findings": plan.get("before", [])}
            plan.update(due=False, changed=bool(plan["steps"]), result=result)
        return {
            "request": request._asdict(),
            **plan,
            "run": codec.dump(run),
            "dead": codec.dump(holder.run) if holder else None,
        }
