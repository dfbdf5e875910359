"""What cudafit asks of a package manager. managers.py lists them."""

from typing import Any, Dict, List, NamedTuple, Optional, Sequence, Tuple

from ..model import architectures, versions
from ..model.codec import Rest
from ..model.findings import Fault
from ..model.host import Host, Package, Present, Source, Survey
from ..model.ledger import Ledger
from ..model.matrix import Matrix, System
from ..model.offers import Keyring, LocalRepoFile, Origin, Pins, Transaction
from ..model.plan import FileText
from ..model.request import Request
from ..model.words import Cause
from ..planning.draft import GOES, Cost, Draft, Lacking
from ..planning.index import PackageIndex
from ..system import paths
from . import kernels, repository
from .kinds import DRIVER_PACKAGE
from .session import Session

_MOST_NAMED = 6


class RepositoryWork(NamedTuple):
    """For roles/repository."""

    files: List[FileText]
    first_files: List[FileText] = []  # to be written before cuda-keyring is installed
    keyring: Optional[Keyring] = None
    local_repo: Optional[Tuple[object, ...]] = None
    refresh: bool = False
    helpers: List[str] = []
    locks: List[str] = []
    locks_due: bool = False
    downloads: str = paths.DOWNLOADS
    rest: Rest = Rest()


def _some_of(names: Sequence[str]) -> str:
    return ", ".join(sorted(names)[:_MOST_NAMED]) + (" and more" if len(names) > _MOST_NAMED else "")


class PackageManager:
    """By itself it stands for a host on which cudafit installs no system packages."""

    name = ""
    cache_directory = "/var/cache"
    initramfs_command: Sequence[str] = ("update-initramfs", "-u")
    removal_command = ""  # what advice tells an admin to type before the names of packages
    takes_local_repo = False
    removes_while_installing = False  # a transaction may name packages that are to go
    headers_prefix = "linux-headers-"  # before a kernel's release

    # Reading the host.

    def is_native(self) -> bool:
        """Say whether this machine's packages are managed by it."""
        return False

    def known_packages(self) -> Dict[str, Package]:
        """Read its database, with the packages of which only configuration is left."""
        return {}

    def sources(self) -> List[Source]:
        """List the enabled sources."""
        return []

    def owner(self, path: str) -> str:
        """Name the package that a file belongs to, if any."""
        return ""

    def version_key(self, version: str) -> Tuple[Any, ...]:
        """Return a key that sorts the whole versions of packages."""
        return versions.key(version)

    # Asking the sources.

    def index(self, session: Session, request: Request, origin: Origin, local: Optional[LocalRepoFile]) -> PackageIndex:
        """Return the packages that the host can get, which are fetched on demand."""
        return PackageIndex()

    def source_file(self, system: System, architecture: str) -> str:
        """Return the path of the file that names NVIDIA's repository."""
        return ""

    def origin(self, request: Request, survey: Survey, ledger: Ledger, matrix: Matrix) -> Origin:
        """Say where this host finds NVIDIA's repository."""
        if not self.name:
            return Origin()
        host = survey.host
        list_path = self.source_file(matrix.systems[host.system], architectures.ALL[host.architecture].nvidia)
        return repository.origin(request, host, survey.surroundings.sources, ledger, matrix, list_path)

    def simulate_removal(self, names: Sequence[str]) -> List[str]:
        """List all that would go along with these packages."""
        return list(names)

    # Planning.

    def pins(self, draft: Draft, ledger: Ledger) -> Pins:
        """Work out what keeps an upgrade from undoing a ledger's choices."""
        return Pins()

    def helpers(self, draft: Draft, pins: Pins) -> List[str]:
        """Name the packages that it needs before it can carry out the plan."""
        return []

    def is_helper(self, package: str) -> bool:
        """Say whether a package must stay for as long as any other of cudafit's does."""
        return False

    def claimed_packages(self, kept: Ledger) -> List[str]:
        """Name the packages that it needs for what a ledger still holds."""
        return []

    def why_needed(self, package: str, present: Present) -> str:
        """Say why the admin now needs a package that cudafit brought for it, if that is so."""
        return ""

    def native(self, specs: Sequence[str]) -> List[str]:
        """Spell each `name=version` as its Ansible module takes it."""
        return list(specs)

    def simulate(
        self, draft: Draft, packages: Dict[str, str], source: str, ledger: Ledger
    ) -> Tuple[List[str], Transaction]:
        """Return the `name=version` of those packages that are due, and what they add to the draft's transaction."""
        host = draft.host
        due = {name: version for name, version in packages.items() if not draft.has_package(name, version)}
        if not due:
            return [], Transaction({})
        if host.dpkg_interrupted:
            raise Fault(Cause.DPKG_INTERRUPTED, "dpkg was interrupted.", "Let it finish.", "sudo dpkg --configure -a")
        specs = [name + version if version in ("", GOES) else f"{name}={version}" for name, version in due.items()]
        pins = self.pins(draft, ledger)
        draft.helpers = [name for name in self.helpers(draft, pins) if name not in host.packages]
        sources = {source, *draft.package_sources}
        if draft.before.repository:
            sources.add("nvidia")
        whole = draft.index.simulate([*draft.helpers, *draft.specs, *specs], pins, sorted(sources))
        added = Transaction(
            {name: change for name, change in whole.install.items() if name not in draft.changes},
            [name for name in whole.remove if name not in draft.removals],
        )
        held = [name for name in [*added.install, *added.remove] if name in host.packages and host.packages[name].held]
        if held:
            raise Lacking(f"{source} would change the held packages {_some_of(held)}")
        return specs, added

    def add_harmless(
        self, draft: Draft, packages: Dict[str, str], source: str, ledger: Ledger
    ) -> Tuple[List[str], Cost]:
        """Add packages to the transaction, unless they bring a kernel or a part of the driver, or remove anything."""
        host, ours = draft.host, draft.ledger.driver
        specs, added = self.simulate(draft, packages, source, ledger)
        parts = [name for name in added.install if DRIVER_PACKAGE.match(name)]
        # Beside a driver of the same source and version, a missing part such as NVML's library is harmless.
        version = ours.version if ours else host.driver.installed
        is_packaged = ours is not None or host.driver.origin == "package"
        for name in parts:
            if not is_packaged or name in host.packages or version not in added.install[name].version:
                raise Lacking(f"{source} would bring parts of a driver ({_some_of(parts)})")
        for release in kernels.arriving(host, added):
            raise Lacking(f"{source} would bring the kernel {release}")
        if added.remove:
            raise Lacking(f"{source} would remove {_some_of(added.remove)}")
        return specs, draft.accept(source, specs, added)

    def add_repository_step(self, draft: Draft) -> None:
        """Add the step that writes the key, the source and the pins, once every other step has its packages."""

    def headers(self, host: Host) -> Dict[str, str]:
        """Choose the packages with which DKMS can build for the host's kernels."""
        return {}

    def find_dkms(self, draft: Draft) -> None:
        """Add a source that has DKMS where none of the host's does, or raise."""

    def replacing_command(self, draft: Draft, specs: Sequence[str]) -> List[str]:
        """Return the command that replaces a driver, where its Ansible module cannot."""
        return []

    def guard_driver(self, draft: Draft) -> List[FileText]:
        """Claim the files that keep unattended upgrades from replacing a loaded driver."""
        return []

    def unfinished_packages(self, ledger: Ledger, host: Host) -> Optional[List[str]]:
        """List what a run of ours left halfway, where that must be finished before any plan. Else None."""
        return None

    # Changing the host.

    def prepare_access(self, request: Request, proxy: str) -> None:
        """Write the settings with which it uses this run's proxy, certificate authority and mirror."""
