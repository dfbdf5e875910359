"""What the surveying action plugins share. A host that is refused or silent becomes a result, for the report."""

import os
import re
import time
from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError
from ansible.plugins.action import ActionBase

from ..fit import systems
from ..model.codec import Json
from ..model.findings import Fault, finding
from ..model.request import Request
from ..packages.apt import local_repo
from ..state import lease
from ..system import failures
from . import matrix, variables

_NO_SUDO = re.compile(r"sudo|privilege escalation|become password", re.I)
_OLD_PYTHON = re.compile(r"future feature annotations|requires (a minimum of )?Python|SyntaxError")


def plain(value: Any) -> Any:
    """A copy in Python's own types, free of Ansible's tagged and lazy ones."""
    if isinstance(value, dict):
        return {plain(name): plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return "".join(list(value)) if isinstance(value, str) else value


def _fault_of(message: str) -> Fault:
    told = " ".join(message.split())[-400:]
    if _NO_SUDO.search(message):
        fix = (
            "Log in as an account that may use sudo, and add -K if it asks for a password. "
            "Where sudo is sudo-rs, as on Ubuntu 26.04, also set ansible_become_exe: sudo.ws. "
            "To install without root, set cudafit_scope: user."
        )
        return Fault("no-sudo", f"cudafit cannot become root: {told}", fix)
    if _OLD_PYTHON.search(message):
        fix = "Take 2.19 for Python 3.8, and 2.16 for 3.6, as in `CUDAFIT_ANSIBLE=2.16 scripts/provision`."
        return Fault("survey-failed", "The host's Python is too old for this ansible-core.", fix)
    surroundings = failures.of_surroundings(f"The survey did not run: {told}", message)
    if surroundings:
        return surroundings
    fix = "Check that the host has /usr/bin/python3, or name its Python in ansible_python_interpreter."
    return Fault("survey-failed", f"The survey did not run: {told}", fix)


class SurveyAction(ActionBase):  # type: ignore[misc]
    takes_matrix = True
    proxy = ""  # with its password, which the request lacks

    patience = 0.0  # until when a step that has outlived its run is waited for

    @property
    def is_local(self) -> bool:
        return bool(self._connection.transport == "local")

    def ask(self, request: Request, task_vars: Json) -> Json:
        """The module's answer, with what the role needs to go on."""
        raise NotImplementedError

    def arguments(self, given: Json) -> Json:
        """For a task that gives its own options."""
        return {**given, "matrix": matrix.load(given["request"]["matrix"])} if self.takes_matrix else given

    def plan_arguments(self, request: Request) -> Json:
        arguments: Json = {
            "request": request._asdict(),
            "matrix": matrix.for_planning(request.matrix),
            "proxy": self.proxy,
        }
        file = os.path.abspath(os.path.expanduser(request.cudnn_local_repo))
        if request.cudnn_local_repo and os.path.isfile(file):
            arguments["local_repo"] = {**local_repo.read(file), "on_controller": not self.is_local}
        return arguments

    def survey(self, module: str, arguments: Json, task_vars: Json) -> Json:
        """For a plan that the run is to carry out."""
        return self.call(module, {**arguments, "first": not task_vars.get("__cudafit_again")}, task_vars)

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
        while "held_by" in answer and lease.is_dead(answer["held_by"]) and time.time() < self.patience:
            time.sleep(2)
            answer = self._answer(module, arguments, task_vars)
        if "finding" in answer:
            raise Fault.of(answer["finding"])
        if answer.get("failed"):
            raise _fault_of(
                f"{answer.get('module_stderr', '')} {answer.get('module_stdout', '')}".strip() or answer["msg"]
            )
        return answer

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
                raise Fault("unsupported-os", "cudafit does not serve Windows itself.", systems.WINDOWS)
            plan = self.ask(request, task_vars)
            run = lease.identify(os.getppid())  # each task runs in a child of ansible-playbook
            plan.pop("invocation", None)  # which repeats the whole matrix
            holder = plan.pop("lease", None)
            if (
                holder
                and holder["run"] != run
                and plan["due"]
                and not self._task.check_mode
                and not lease.is_dead(holder["run"])
            ):
                raise lease.busy(holder)
        except Fault as fault:
            return {"due": False, "result": {"status": "refused", "findings": [fault.finding()]}}
        except AnsibleConnectionFailure as error:
            found = finding("host-unreachable", " ".join(str(error).split()), "Check that ssh to this host works.")
            return {"due": False, "result": {"status": "unreachable", "findings": [found]}}
        finally:
            self._remove_tmp_path(self._connection._shell.tmpdir)
        if self._task.check_mode and "steps" in plan:
            result = {"status": "planned", "findings": plan.get("before", [])}
            plan.update(due=False, changed=bool(plan["steps"]), result=result)
        return {"request": request._asdict(), **plan, "run": run, "dead": holder["run"] if holder else None}
