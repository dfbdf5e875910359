"""A plan while it is being made: the steps so far, the ledger as it will be, and the packages' transaction."""

import copy
from typing import Any, Callable, Dict, List, NamedTuple, Optional, Sequence, Tuple, TypeVar

from ..model.codec import Json
from ..model.findings import Fault, Unreachable, format_size, warning
from ..model.host import Host
from ..model.offers import Change, Transaction
from ..model.request import Request
from ..packages import kernels, repository
from ..packages.dnf import pins as dnf_pins
from ..packages.kinds import DRIVER_PACKAGE
from ..state import backups
from .index import Index

T = TypeVar("T")
GOES = "-"  # in place of a version, for a package that apt is to remove


class Cost(NamedTuple):
    """In bytes: the download, and the room needed in apt's cache, in the system's directories and under the prefix."""

    download: int = 0
    apt: int = 0
    system: int = 0
    prefix: int = 0
    removes: Sequence[str] = ()  # the packages that go


class Lacking(Exception):
    """A source cannot supply a component. The message says why, and becomes part of the next source's reason."""


def _names(names: Sequence[str]) -> str:
    return ", ".join(sorted(names)[:6]) + (" and more" if len(names) > 6 else "")


class Draft:
    def __init__(self, request: Request, host: Host, ledger: Json, matrix: Json, index: Index) -> None:
        self.request, self.host, self.matrix, self.index = request, host, matrix, index
        self.before = ledger
        self.ledger = {**copy.deepcopy(ledger), "prefix": request.prefix}
        self.ledger["directories"] += host.missing_directories
        self.origin = repository.origin(request, host, ledger, matrix)
        self.steps: List[Json] = []
        self.findings: List[Json] = []
        self.specs: List[str] = []
        self.changes: Dict[str, Change] = {}
        self.removals: List[str] = []
        self.apt_sources: List[str] = []
        self.helpers: List[str] = []  # packages that the package manager itself needs first
        self.planned: List[str] = []  # what an earlier step of this plan brings

    def step(self, component: str, source: str, names: Sequence[str], reason: str, cost: Cost, **work: Any) -> None:
        """Add a due step. `work` is for its role."""
        sizes = {"download": cost.download, "disk": cost.system + cost.prefix}
        what = ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")
        summary = what + (f" from {source}" if source else "")
        if sizes["download"]:
            summary += (
                f": {format_size(sizes['download'])} to download"
                + f", {format_size(sizes['disk'])} on disk" * bool(sizes["disk"])
            )
        told = {"component": component, "source": source or None, "packages": list(names), "size": sizes}
        if cost.removes:
            told["removes"] = sorted(set(cost.removes))
        self.steps.append({**told, "reason": reason, "summary": summary, "cost": cost, "work": work})

    def warn(self, found: Json) -> None:
        if found not in self.findings:
            self.findings.append(found)

    def has(self, path: str) -> bool:
        return path in self.host.intact or path in self.planned

    def first_of(self, sources: Sequence[str], named: str, attempt: Callable[[str, str], T]) -> T:
        """The result of the first source that can supply. `attempt` also gets why the earlier ones could not."""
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

    def pins(self, ledger: Json) -> Any:
        """What keeps the package manager at a ledger's choices."""
        if self.host.manager == "dnf":
            return dnf_pins.pins(ledger, self.host, self.origin, self.matrix, self.request.driver != "skip")
        return repository.pins(ledger, self.host, self.origin)

    def native(self, specs: Sequence[str]) -> List[str]:
        """`name=version` as this host's package manager takes it."""
        return [spec.replace("=", "-") if self.host.manager == "dnf" else spec for spec in specs]

    def simulate(self, debs: Dict[str, str], source: str, ledger: Json) -> Tuple[List[str], Transaction]:
        """The `name=version` of these packages that are due, and what they add to the transaction so far."""
        due = [name for name, version in debs.items() if not self._has_package(name, version)]
        if not due:
            return [], Transaction({})
        if self.host.dpkg_interrupted:
            raise Fault("dpkg-interrupted", "dpkg was interrupted.", "Let it finish.", "sudo dpkg --configure -a")
        specs = [name + debs[name] if debs[name] in ("", GOES) else f"{name}={debs[name]}" for name in due]
        pins = self.pins(ledger)
        if self.host.manager == "dnf":
            wanted = [dnf_pins.LOCK_PLUGIN] * bool(pins["locks"]) + [dnf_pins.EPEL] * ("epel" in self.apt_sources)
        else:
            wanted = ["python3-apt"]  # Ansible's apt module installs it by itself, so the ledger must know of it
        self.helpers = [name for name in wanted if name not in self.host.packages]
        sources = {source, *self.apt_sources, *(["nvidia"] if self.before["repository"] else [])}
        whole = self.index.simulate([*self.helpers, *self.specs, *specs], pins, sorted(sources))
        added = Transaction(
            {name: change for name, change in whole.install.items() if name not in self.changes},
            [name for name in whole.remove if name not in self.removals],
        )
        held = [
            name
            for name in [*added.install, *added.remove]
            if name in self.host.packages and self.host.packages[name].held
        ]
        if held:
            raise Lacking(f"{source} would change the held packages {_names(held)}")
        return specs, added

    def _has_package(self, name: str, version: str) -> bool:
        found = self.changes.get(name) or self.host.packages.get(name)
        whole = name in self.changes or getattr(found, "state", "") != "half-installed"
        return found is not None and whole and version in ("", found.version)

    def guard_library(self, source: str, added: Transaction) -> None:
        """A library never brings a kernel or a part of the driver, and never removes anything."""
        parts = [name for name in added.install if DRIVER_PACKAGE.match(name)]
        # Beside a driver of the same source and version, a missing part such as NVML's library is harmless.
        driver = self.ledger["driver"]["version"] if self.ledger["driver"] else self.host.driver.installed
        packaged = self.ledger["driver"] or self.host.driver.origin == "package"
        if any(
            not packaged or name in self.host.packages or driver not in added.install[name].version for name in parts
        ):
            raise Lacking(f"{source} would bring parts of a driver ({_names(parts)})")
        for release in kernels.arriving(self.host, added):
            raise Lacking(f"{source} would bring the kernel {release}")
        if added.remove:
            raise Lacking(f"{source} would remove {_names(added.remove)}")

    def accept(self, source: str, specs: Sequence[str], added: Transaction) -> Cost:
        """Make a simulated transaction part of the plan, and return its cost."""
        self.specs += specs
        self.changes.update(added.install)
        self.removals += added.remove
        self.apt_sources += [source] if specs else []
        roots = [spec.partition("=")[0] for spec in specs]
        for name in added.install:
            self.claim(name, name in roots + self.helpers)
        download = sum(change.download for change in added.install.values())
        disk = sum(change.disk for change in added.install.values())
        return Cost(download, apt=download, system=disk, removes=added.remove)

    def claim(self, package: str, root: bool) -> None:
        """Record a package as ours, unless the host had it. Configuration left by an earlier install is not ours."""
        if root and package in self.ledger["packages"]:
            self.ledger["packages"][package]["root"] = True
        elif package not in self.host.packages:
            purge = package not in self.host.removed_packages
            self.ledger["packages"].setdefault(package, {"root": root, "purge": purge})

    def claim_tree(self, path: str) -> None:
        if path not in self.ledger["trees"]:
            if path in self.host.prefix_entries:
                raise Fault(
                    "bad-request",
                    f"{path} exists, and cudafit did not make it.",
                    "Move it away, or choose another cudafit_prefix.",
                )
            self.ledger["trees"].append(path)

    def note_written(self, path: str, content: str) -> None:
        """Any other content is someone's edit, of which saved.py keeps a copy."""
        known = self.ledger["written"].setdefault(path, [])
        known += {backups.digest(content.encode())} - set(known)

    def claim_file(self, path: str, content: str) -> List[Json]:
        """Record a file as ours. Returns it as a list of one if it has to be written."""
        self.ledger["files"].setdefault(path, None)
        self.note_written(path, content)
        return [] if self.host.files.get(path) == content else [{"path": path, "content": content}]
