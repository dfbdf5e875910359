"""The versions that a package allows of another."""

import re
from typing import List, Sequence

from ..model.matrix import Matrix
from . import requirement

# A framework does not import beside a release of these that is too new for it.
FRAGILE = ("numpy", "protobuf")
_CLAUSE = re.compile(r"(?:==|!=|<=|>=|~=|<|>)\d{1,4}(?:\.\d{1,4}){0,3}(?:\.\*)?")


def known(framework: str, version: str, matrix: Matrix) -> List[str]:
    """List the requirements that the matrix has for a release, which need not declare them itself."""
    rules = [rule for rule in matrix.rules[framework] if requirement.matches(rule.for_, version)]
    return [bound for rule in rules for bound in rule.bounds]


def unmet(requirements: Sequence[str], name: str, version: str) -> str:
    """Return the clauses on a package that its version does not meet, or nothing.

    A requirement with a marker may be for another Python, so of several one must be met.
    """
    plain: List[str] = []
    marked: List[List[str]] = []
    for line in (line for line in requirements if requirement.project_name(line) == name):
        clauses = _CLAUSE.findall("".join(line.partition(";")[0].split()))
        failing = [clause for clause in clauses if not requirement.matches(clause, version.partition("+")[0])]
        if ";" in line:
            marked.append(failing)
        else:
            plain += failing
    return ",".join(sorted({*plain, *(marked[-1] if marked and all(marked) else [])}))
