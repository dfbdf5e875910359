"""From the requested frameworks to the releases that this host gets."""

import contextlib
from typing import Callable, Dict, List, NamedTuple, Optional, Sequence, Tuple

from .. import frameworks
from ..model import versions
from ..model.findings import Fault
from ..model.host import Environment, Host
from ..model.ledger import Ledger, requested_frameworks
from ..model.matrix import Build, Matrix
from ..model.request import Request
from ..model.stack import Stack
from ..model.words import Cause
from ..system import files
from . import needs, requirement
from .hardware import Card
from .needs import Needs
from .requirement import Requirement


class Wanted(NamedTuple):
    name: str
    needs: Needs
    asked: Sequence[str]  # the requirements that led to it
    theirs: Optional[Environment] = None


class Chooser(NamedTuple):
    host: Host
    environments: Dict[str, Environment]  # the user's, by interpreter
    cards: Sequence[Card]
    matrix: Matrix
    check_driver: Callable[[Needs], None]
    may_replace_driver: bool

    def fit(self, name: str, version: str, build: Build) -> Needs:
        if self.host.glibc and not versions.within(self.host.glibc, build.glibc):
            title = frameworks.ALL[name].title
            evidence = f"{title} {version} needs glibc {build.glibc}, and this host has {self.host.glibc}."
            raise Fault(Cause.UNSUPPORTED_VERSION, evidence, "")
        its_needs = needs.of_build(name, version, build, self.cards, self.matrix)
        self.check_driver(its_needs)
        return its_needs

    def builds(self, name: str, version: str, extra: str = "") -> List[Build]:
        """List a release's builds for this processor, and of the CUDA that an extra names."""
        rows = self.matrix.releases[name].get(version, [])
        here = [row for row in rows if row.architecture == self.host.architecture]
        return [row for row in here if requirement.names_cuda(extra, row.cuda)]

    def fitting(self, name: str, version: str, extra: str = "") -> List[Needs]:
        workable = []
        for build in self.builds(name, version, extra):
            with contextlib.suppress(Fault):
                workable.append(self.fit(name, version, build))
        return workable

    def working(self, name: str) -> List[str]:
        return [known for known in sorted(self.matrix.releases[name], key=versions.key) if self.fitting(name, known)]

    def nearest(self, name: str, version: str) -> str:
        """Name in a sentence a release that works here: of this series, else the last before, else the first."""
        working = self.working(name)
        before = [known for known in working if versions.key(known)[:2] <= versions.key(version)[:2]]
        best = before[-1:] or working[:1]
        if best:
            return f"The nearest request that works here is {name}=={best[0]}."
        others = [f"{other}=={known}" for other in frameworks.ALL for known in self.working(other)[-1:]]
        return f"No release of it works here. These do: {', '.join(others)}." if others else "No release works here."

    def fit_or_refuse(self, name: str, version: str, build: Build) -> Needs:
        try:
            return self.fit(name, version, build)
        except Fault as fault:
            fix = f"{fault.fix} {self.nearest(name, version)}".strip()
            raise Fault(fault.cause, fault.evidence, fix, fault.command) from None

    def _refuse(self, wanted: Requirement, candidates: Sequence[str]) -> Needs:
        """Raises, with the reason why the newest of the candidates does not work."""
        name, title = wanted.name, frameworks.ALL[wanted.name].title
        for version in candidates:
            for build in self.builds(name, version, wanted.extra)[-1:]:
                return self.fit_or_refuse(name, version, build)
        near = "".join(wanted.clauses[:1]).lstrip("=<>!~") or "999"
        if candidates:
            evidence = f"PyPI has no CUDA build of {wanted} for {self.host.architecture}."
            fix = f"Leave [{wanted.extra}] out, to get the build that fits. " if wanted.extra else ""
            raise Fault(Cause.UNSUPPORTED_VERSION, evidence, fix + self.nearest(name, near))
        known = sorted(self.matrix.releases[name], key=versions.key)
        hint = " YAML reads a bare 2.10 as 2.1, so quote it." if near in ("2.1", "2.2") else ""
        raise Fault(
            Cause.UNKNOWN_VERSION,
            f"No {title} release from {known[0]} to {known[-1]} matches {wanted}.",
            f"{self.nearest(name, near)}{hint} For a newer release, run scripts/update-matrix.",
        )

    def release(self, text: str, stacks: Sequence[Stack]) -> Wanted:
        wanted = requirement.parse(text)
        known = sorted(self.matrix.releases[wanted.name], key=versions.key, reverse=True)
        candidates = [version for version in known if wanted.admits(version)]
        ours = [stack for stack in stacks if stack.environment.ours]
        settled = [stack.entry() for stack in ours if str(wanted) in [*stack.asked, stack.framework]]
        loaded = self.host.driver.loaded

        def merit(candidate: Needs) -> Tuple[bool, bool, Tuple[int, ...], bool]:
            """A request stays at what it first got. A working driver is not replaced for the sake of a newer build."""
            runs_now = bool(loaded) and versions.within(loaded, candidate.driver_least)
            return (
                candidate.requirement in settled,
                runs_now and not self.may_replace_driver,
                versions.key(candidate.version),
                runs_now,
            )

        fitting = [
            candidate for version in candidates for candidate in self.fitting(wanted.name, version, wanted.extra)
        ]
        best = max(fitting, key=merit) if fitting else self._refuse(wanted, candidates)
        name = f"{wanted.name}-{best.version}"
        # Two builds of one release cannot share an environment.
        same = [stack.name for stack in ours if stack.entry() == best.requirement]
        if same:
            name = same[0]
        elif any(stack.name == name for stack in ours):
            name += f"-{best.of.extra(best.build)}"
        return Wanted(name, best, [str(wanted)])

    def by_interpreter(self, theirs: Environment, stacks: Sequence[Stack]) -> Wanted:
        """Choose the stack for an environment. The interpreter of a stack of cudafit's own stands for that stack."""
        for stack in stacks:
            is_same = (stack.environment.site, stack.framework) == (
                theirs.site,
                f"{theirs.framework}=={theirs.version}",
            )
            if is_same and stack.environment.ours:
                return self.release(str(stack.entry()), stacks)
        return self.environment(theirs)

    def environment(self, theirs: Environment) -> Wanted:
        framework = frameworks.ALL[theirs.framework]
        if theirs.build is None:
            raise Fault(
                Cause.CPU_ONLY_BUILD,
                f"The {framework.title} {theirs.version} of {theirs.python} was built without CUDA, "
                f"or is older than {framework.oldest}.",
                f"Install a CUDA build of `{framework.name}` in that environment.",
            )
        name = f"{framework.name}-{versions.upstream(theirs.version)}-{files.digest(theirs.site)[:8]}"
        return Wanted(name, self.fit_or_refuse(framework.name, theirs.version, theirs.build), [], theirs)


def choose(request: Request, ledger: Ledger, chooser: Chooser) -> List[Wanted]:
    """Choose a release and a stack's name for each requested framework."""
    chosen: List[Wanted] = []
    for entry in requested_frameworks(request, ledger):
        if isinstance(entry, dict) and entry["python"] not in chooser.environments:
            continue  # it has gone since an earlier run, and was not asked for
        if isinstance(entry, dict):
            wanted = chooser.by_interpreter(chooser.environments[entry["python"]], ledger.stacks)
        else:
            wanted = chooser.release(str(entry), ledger.stacks)
        if any(other.name == wanted.name and other.needs.requirement != wanted.needs.requirement for other in chosen):
            wanted = wanted._replace(name=f"{wanted.name}-{wanted.needs.of.extra(wanted.needs.build)}")
        twins = [place for place, other in enumerate(chosen) if other.name == wanted.name]
        if twins:
            chosen[twins[0]] = wanted._replace(asked=[*chosen[twins[0]].asked, *wanted.asked])
        else:
            chosen.append(wanted)
    return chosen
