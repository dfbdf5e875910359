"""A plan while it is being made: the steps so far, the ledger as it will be, and the packages' transaction."""

import copy
from typing import Callable, Dict, List, NamedTuple, Optional, Sequence, Tuple, TypeVar

from ..model.findings import Fault, Finding, Unreachable, format_size, warning
from ..model.host import Survey
from ..model.ledger import Claim, ComponentRecord, Ledger
from ..model.matrix import Matrix
from ..model.offers import Change, Origin, Transaction
from ..model.plan import FileText, Size, Step
from ..model.request import Request
from ..model.stack import Stack
from ..model.words import Cause
from ..system import files
from .index import Index

T = TypeVar("T")
GOES = "-"  # in place of a version, for a package that is to be removed in the same transaction


class Cost(NamedTuple):
    """In bytes: the download, and the room needed for packages' files, in system directories and under the prefix."""

    download: int = 0
    package_cache: int = 0
    system: int = 0
    prefix: int = 0
    removes: Sequence[str] = ()  # the packages that go


class DueStep(NamedTuple):
    shown: Step
    cost: Cost
    work: Tuple[object, ...]  # a record, which its role gets as a variable
    packages: Sequence[Change] = ()  # all that it installs


class Lacking(Exception):
    """A source cannot supply a component. The message says why, and becomes part of the next source's reason."""


def _summary(source: str, names: Sequence[str], size: Size) -> str:
    summary = ", ".join(names[:4])
    if len(names) > 4:
        summary += f" and {len(names) - 4} more"
    if source:
        summary += f" from {source}"
    if size.download:
        summary += f": {format_size(size.download)} to download"
    if size.download and size.disk:
        summary += f", {format_size(size.disk)} on disk"
    return summary


class Draft:
    def __init__(
        self, request: Request, survey: Survey, ledger: Ledger, matrix: Matrix, index: Index, origin: Origin
    ) -> None:
        self.request, self.matrix, self.index, self.origin = request, matrix, index, origin
        self.host, self.present, self.surroundings, self.drift = survey
        self.before = ledger
        # Its lists and dictionaries are changed in place.
        self.ledger = copy.deepcopy(ledger)._replace(prefix=request.prefix)
        self.ledger.directories.extend(self.surroundings.missing_directories)
        self.steps: List[DueStep] = []
        self.findings: List[Finding] = []
        self.repairing = False  # then a stack keeps its choices, and a new one takes wheels
        self.deferred = False  # a change of driver waits
        self.requested_stacks: List[Stack] = []
        self.pruned_stacks: List[str] = []
        self.pruned_records: List[str] = []
        self.planned_trees: List[str] = []  # what an earlier step of this plan unpacks
        # The one transaction of the package manager, as far as it is known.
        self.specs: List[str] = []
        self.changes: Dict[str, Change] = {}
        self.removals: List[str] = []
        self.package_sources: List[str] = []
        self.helpers: List[str] = []  # packages that the package manager itself needs first
        self._of_next_step: List[Change] = []

    def add_step(
        self, component: str, source: str, names: Sequence[str], reason: str, cost: Cost, work: Tuple[object, ...]
    ) -> None:
        """Add a step that is due. `names` are the packages or files that the user is told of."""
        size = Size(cost.download, cost.system + cost.prefix)
        removes = sorted(set(cost.removes))
        shown = Step(component, _summary(source, names, size), reason, list(names), source or None, size, removes)
        self.steps.append(DueStep(shown, cost, work, self._of_next_step))
        self._of_next_step = []

    def has_step(self, *components: str) -> bool:
        return any(step.shown.component in components for step in self.steps)

    def warn(self, finding: Finding) -> None:
        if finding not in self.findings:
            self.findings.append(finding)

    def has(self, path: str) -> bool:
        """Say whether something of ours is intact, or is brought by an earlier step."""
        return path in self.drift.intact or path in self.planned_trees

    def kept(self) -> Ledger:
        """Return the ledger as it will be once this run has pruned it."""
        stacks = [stack for stack in self.ledger.stacks if stack.name not in self.pruned_stacks]
        return self.ledger.without(self.pruned_records)._replace(stacks=stacks)

    def first_of(self, sources: Sequence[str], named: str, attempt: Callable[[str, str], T]) -> T:
        """Return the result of the first source that can supply. `attempt` also gets why the earlier ones could not.

        A source that does not answer is passed over, unless it is the one that the user has `named`.
        """
        passed: List[str] = []
        silent: Optional[Unreachable] = None
        for source in sources:
            try:
                return attempt(source, "".join(f"{why}; " for why in passed))
            except Lacking as lack:
                passed.append(str(lack))
            except Unreachable as fault:
                if source == named or (source == sources[-1] and not silent):
                    raise
                silent = silent or fault
                passed.append(f"{source} did not answer")
                self.warn(warning(fault.cause, f"Passed over the source {source}: {fault.evidence}", fault.fix))
        if silent:
            raise Unreachable(f"{silent.evidence} No other source serves: {passed[-1]}.", silent.fix)
        raise Lacking("; ".join(passed))

    def has_package(self, name: str, version: str) -> bool:
        """Say whether a package is whole on the host or is coming, at this version if one is given."""
        if name in self.changes:
            return version in ("", self.changes[name].version)
        installed = self.host.packages.get(name)
        return installed is not None and installed.state != "half-installed" and version in ("", installed.version)

    def accept(self, source: str, specs: Sequence[str], added: Transaction) -> Cost:
        """Make a simulated transaction part of the plan, and return its cost."""
        self.specs += specs
        self.changes.update(added.install)
        self._of_next_step += added.install.values()
        self.removals += added.remove
        if specs:
            self.package_sources.append(source)
        roots = [spec.partition("=")[0] for spec in specs]
        for name in added.install:
            self.claim_package(name, name in roots + self.helpers)
        download = sum(change.download for change in added.install.values())
        disk = sum(change.disk for change in added.install.values())
        return Cost(download, package_cache=download, system=disk, removes=added.remove)

    def record(self, component: str, record: ComponentRecord) -> None:
        """Keep the record of a component that has no field of its own in the ledger."""
        self.ledger.components[component] = record

    def claim_package(self, name: str, root: bool) -> None:
        """Record a package as ours, unless the host had it. Configuration left by an earlier install is not ours."""
        claims = self.ledger.packages
        if root and name in claims:
            claims[name] = claims[name]._replace(root=True)
        elif name not in self.host.packages:
            claims.setdefault(name, Claim(root, purge=name not in self.host.removed_packages))

    def claim_tree(self, path: str) -> None:
        """Record a directory tree as ours, or raise if someone else has made it."""
        if path in self.ledger.trees:
            return
        if path in self.surroundings.prefix_entries:
            fix = "Move it away, or choose another cudafit_prefix."
            raise Fault(Cause.BAD_REQUEST, f"{path} exists, and cudafit did not make it.", fix)
        self.ledger.trees.append(path)

    def claim_path(self, path: str) -> None:
        """Record a file as ours that a package or a program will write."""
        self.ledger.files.setdefault(path, None)

    def note_written(self, path: str, content: str) -> None:
        """Record a content as ours. Any other is someone's edit, of which state/backups.py keeps a copy."""
        known = self.ledger.written.setdefault(path, [])
        digest = files.short_digest(content.encode())
        if digest not in known:
            known.append(digest)

    def claim_file(self, path: str, content: str) -> List[FileText]:
        """Record a file as ours. Returns it as a list of one if it has to be written."""
        self.claim_path(path)
        self.note_written(path, content)
        return [] if self.present.files.get(path) == content else [FileText(path, content)]
