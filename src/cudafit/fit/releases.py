"""From the requested frameworks to the releases that this host gets."""

import contextlib
from typing import Callable, List, NamedTuple, Optional, Sequence, Tuple

from .. import frameworks
from ..model import versions
from ..model.codec import Json
from ..model.findings import Fault
from ..model.host import Environment, Host
from ..model.request import Request
from ..state import ledger_store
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
    cards: Sequence[Card]
    matrix: Json
    check_driver: Callable[[Needs], None]
    may_replace_driver: bool

    def fit(self, name: str, version: str, build: Json) -> Needs:
        if self.host.glibc and not versions.within(self.host.glibc, build.get("glibc", "0")):
            title = frameworks.ALL[name].title
            evidence = f"{title} {version} needs glibc {build['glibc']}, and this host has {self.host.glibc}."
            raise Fault("unsupported-version", evidence, "")
        found = needs.of_build(name, version, build, self.cards, self.matrix)
        self.check_driver(found)
        return found

    def builds(self, name: str, version: str, extra: str = "") -> List[Json]:
        """Those for this processor, and of the CUDA that an extra names."""
        rows = needs.builds(self.matrix, name, version)
        here = [row for row in rows if row.get("architecture", "x86_64") == self.host.architecture]
        return [row for row in here if requirement.names_cuda(extra, row["cuda"])]

    def fitting(self, name: str, version: str, extra: str = "") -> List[Needs]:
        found = []
        for build in self.builds(name, version, extra):
            with contextlib.suppress(Fault):
                found.append(self.fit(name, version, build))
        return found

    def working(self, name: str) -> List[str]:
        return [known for known in sorted(self.matrix[name], key=versions.key) if self.fitting(name, known)]

    def nearest(self, name: str, version: str) -> str:
        """A sentence naming a release that works here: of this series, else the last before, else the first."""
        working = self.working(name)
        before = [known for known in working if versions.key(known)[:2] <= versions.key(version)[:2]]
        best = before[-1:] or working[:1]
        if best:
            return f"The nearest request that works here is {name}=={best[0]}."
        others = [f"{other}=={known}" for other in frameworks.ALL for known in self.working(other)[-1:]]
        return f"No release of it works here. These do: {', '.join(others)}." if others else "No release works here."

    def fit_or_refuse(self, name: str, version: str, build: Json) -> Needs:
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
            raise Fault("unsupported-version", evidence, fix + self.nearest(name, near))
        known = sorted(self.matrix[name], key=versions.key)
        hint = " YAML reads a bare 2.10 as 2.1, so quote it." if near in ("2.1", "2.2") else ""
        raise Fault(
            "unknown-version",
            f"No {title} release from {known[0]} to {known[-1]} matches {wanted}.",
            f"{self.nearest(name, near)}{hint} For a newer release, run scripts/update-matrix.",
        )

    def release(self, text: str, stacks: Sequence[Json]) -> Wanted:
        wanted = requirement.parse(text)
        known = sorted(self.matrix[wanted.name], key=versions.key, reverse=True)
        candidates = [version for version in known if wanted.admits(version)]
        ours = [stack for stack in stacks if stack["environment"]["ours"]]
        settled = [
            ledger_store.entry_of(stack) for stack in ours if str(wanted) in [*stack["asked"], stack["framework"]]
        ]
        loaded = self.host.driver.loaded

        def merit(found: Needs) -> Tuple[bool, bool, Tuple[int, ...], bool]:
            """A request stays at what it first got. A working driver is not replaced for the sake of a newer build."""
            runs_now = bool(loaded) and versions.within(loaded, found.driver_least)
            return (
                found.requirement in settled,
                runs_now and not self.may_replace_driver,
                versions.key(found.version),
                runs_now,
            )

        fitting = [found for version in candidates for found in self.fitting(wanted.name, version, wanted.extra)]
        best = max(fitting, key=merit) if fitting else self._refuse(wanted, candidates)
        name = f"{wanted.name}-{best.version}"
        # Two builds of one release cannot share an environment.
        same = [stack["name"] for stack in ours if ledger_store.entry_of(stack) == best.requirement]
        taken = any(stack["name"] == name for stack in ours)
        return Wanted(same[0] if same else name + f"-{best.of.extra(best.build)}" * taken, best, [str(wanted)])

    def by_interpreter(self, found: Environment, stacks: Sequence[Json]) -> Wanted:
        """The interpreter of a stack of cudafit's own stands for that stack."""
        for stack in stacks:
            is_same = (stack["environment"]["site"], stack["framework"]) == (
                found.site,
                f"{found.framework}=={found.version}",
            )
            if is_same and stack["environment"]["ours"]:
                return self.release(str(ledger_store.entry_of(stack)), stacks)
        return self.environment(found)

    def environment(self, found: Environment) -> Wanted:
        framework = frameworks.ALL[found.framework]
        if found.build is None:
            raise Fault(
                "cpu-only-build",
                f"The {framework.title} {found.version} of {found.python} was built without CUDA, "
                f"or is older than {framework.oldest}.",
                f"Install a CUDA build of `{framework.name}` in that environment.",
            )
        known = self.builds(framework.name, found.version)
        build = {**(known[0] if known else {}), **found.build, "glibc": "0"}
        name = f"{framework.name}-{versions.upstream(found.version)}-{files.digest(found.site)[:8]}"
        return Wanted(name, self.fit_or_refuse(framework.name, found.version, build), [], found)


def choose(request: Request, ledger: Json, chooser: Chooser) -> List[Wanted]:
    chosen: List[Wanted] = []
    for entry in ledger_store.requested_frameworks(request, ledger):
        if isinstance(entry, dict) and entry["python"] not in chooser.host.environments:
            continue  # it has gone since an earlier run, and was not asked for
        if isinstance(entry, dict):
            wanted = chooser.by_interpreter(chooser.host.environments[entry["python"]], ledger["stacks"])
        else:
            wanted = chooser.release(str(entry), ledger["stacks"])
        if any(other.name == wanted.name and other.needs.requirement != wanted.needs.requirement for other in chosen):
            wanted = wanted._replace(name=f"{wanted.name}-{wanted.needs.of.extra(wanted.needs.build)}")
        twins = [place for place, other in enumerate(chosen) if other.name == wanted.name]
        if twins:
            chosen[twins[0]] = wanted._replace(asked=[*chosen[twins[0]].asked, *wanted.asked])
        else:
            chosen.append(wanted)
    return chosen
