"""The conda packages of an environment, chosen by micromamba on this machine. Nothing is installed."""

import json
import re
from typing import NamedTuple

from ...model import architectures
from ...model.codec import Json
from ...model.findings import Unreachable
from ...model.project import Question
from ...system import tools
from .conda_file import as_pip

_FRAMEWORKS = {"pytorch", "tensorflow", "jaxlib"}


class Solved(NamedTuple):
    """The packages that micromamba chose, or the clash that it found."""

    clash: str = ""
    files: list[str] = []  # as FILE#SHA256
    size: int = 0
    python_packages: dict[str, str] = {}  # each one's version
    named: list[str] = []  # those of them whose version the file limits
    for_pip: list[str] = []  # the requirements that conda would serve with a framework of its own
    notes: list[str] = []


def _name(spec: str) -> str:
    return re.split(r"[^\w.-]", spec)[0]


def _leading_to_frameworks(records: list[Json]) -> set[str]:
    needs = {record["name"]: set(map(_name, record.get("depends", []))) for record in records}
    leading = _FRAMEWORKS & set(needs)
    while more := {name for name in needs if needs[name] & leading} - leading:
        leading |= more
    return leading


class Solver(NamedTuple):
    """Asks micromamba what it would install."""

    directory: str  # for micromamba and its cache
    conda_url: str

    def _records(self, specs: list[str], question: Question) -> list[Json] | str:
        """Return the solution's records, or the reason why there is none."""
        arguments = ["create", "--dry-run", "--json", "--prefix", self.directory + "/none"]
        arguments += ["--platform", architectures.ALL[question.architecture].conda, *specs]
        done = tools.try_micromamba(
            tools.micromamba(self.directory, self.conda_url),
            arguments,
            self.conda_url,
            self.directory + "/conda",
            CONDA_OVERRIDE_GLIBC=question.glibc,
            CONDA_OVERRIDE_CUDA="",
        )
        if done.status == 0:
            return list(json.loads(done.out)["actions"]["LINK"])
        if "solver_problems" not in done.out and "Could not solve" not in done.err:
            raise Unreachable(f"{self.conda_url} did not answer: {done.last_words()}", "Check cudafit_conda_url.")
        problems = json.loads(done.out).get("solver_problems", []) if done.out.strip() else [done.last_words(20)]
        return f"conda-forge cannot serve it: {'; '.join(problems)}"[:700] + "."

    def solve(self, question: Question) -> Solved:
        """Solve for the question's Python. A patch of it that conda-forge lacks gives way to another."""
        specs, notes = [*question.conda, f"python={question.python}"], []
        records = self._records(specs, question)
        patches = [spec for spec in specs if re.fullmatch(r"python==?\d+\.\d+\.\d+", spec)]
        if isinstance(records, str) and patches:
            specs = [spec for spec in specs if spec not in patches]
            records = self._records(specs, question)
            notes = [f"conda-forge cannot serve it with {patches[0]}, so it gets another patch of that Python."]
        leading = set() if isinstance(records, str) else _leading_to_frameworks(records)
        moved = [spec for spec in specs if _name(spec) in leading]
        if moved:
            specs = [spec for spec in specs if spec not in moved]
            records = self._records(specs, question)
            notes.append(f"{', '.join(moved)} come from PyPI, as conda's would bring a framework of their own.")
        if isinstance(records, str):
            return Solved(records)
        on_python = [record for record in records if "python" in map(_name, record.get("depends", []))]
        versions = {record["name"]: record["version"] for record in on_python}
        return Solved(
            files=sorted(f"{record['subdir']}/{record['fn']}#{record['sha256']}" for record in records),
            size=sum(record["size"] for record in records),
            python_packages=versions,
            named=[_name(spec) for spec in specs if _name(spec) in versions and spec != _name(spec)],
            for_pip=[_name(spec) + as_pip(spec[len(_name(spec)) :]) for spec in moved],
            notes=notes,
        )
