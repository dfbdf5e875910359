"""The proof that ends an install, for an environment that stays as it is."""

import os
import tempfile

from ... import frameworks
from ...apply import links
from ...diagnose import verdict
from ...fit import systems
from ...model.codec import Json
from ...model.findings import Fault
from ...model.host import Environment
from ...model.request import Request
from ...packages import repository
from ...packages.session import Session
from ...plan import planner
from ...planning.draft import Draft
from ...probe import runner
from ...sources.live_index import LiveIndex
from ...state import ledger_store
from ...steps import framework
from ...survey import host as survey
from .record import check, skipped


def proof(request: Request, environment: Environment, matrix: Json) -> Json:
    """Fit a stack to the environment in a temporary directory, and prove it from the account's login shell."""
    name = f"the proof of an install passes for {environment.framework}"
    if not frameworks.ALL[environment.framework].bundled:
        return skipped(name, "its libraries would have to be installed")
    with tempfile.TemporaryDirectory(prefix="cudafit-") as prefix:
        request = request._replace(scope="user", prefix=prefix, frameworks=[{"python": environment.python}])
        try:
            host = survey.machine(request)._replace(environments={environment.python: environment})
            host = systems.with_base_system(request, host, matrix)
            (wanted,) = planner.outline(request, host, ledger_store.empty(), matrix).stacks
            # Describing a stack asks the index nothing.
            index = LiveIndex(
                Session(), request, host, repository.origin(request, host, ledger_store.empty(), matrix), None
            )
            stack = framework.describe(Draft(request, host, ledger_store.empty(), matrix, index), wanted, None)
        except Fault as fault:
            return check(name, False, {"status": "refused", "findings": [fault.finding()]})
        os.makedirs(stack["home"])
        links.ensure(prefix, stack, check_mode=False)
        runs = runner.run_everywhere(stack, host.account, request)
    result = verdict.of_host(verdict.Situation(survey.machine(request)), [stack], [runs])
    return {**check(name, result["status"] == "ready", result, runs), "stack": stack}
