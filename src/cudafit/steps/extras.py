"""What the components that install a program of NVIDIA's have in common: its packages, and its services."""

from typing import Dict, List, Sequence, Tuple

from ..model.findings import Fault
from ..model.words import Cause
from ..packages import managers
from ..planning.draft import Cost, Draft, Lacking


def add_packages(draft: Draft, packages: Dict[str, str], fix: str) -> Tuple[List[str], Cost]:
    """Add those that are due, from NVIDIA's repository or else the system's, or raise with this fix."""
    due = [name for name, version in packages.items() if not draft.has_package(name, version)]
    if not due:
        return [], Cost()
    try:
        listed = {package.name for source in ("nvidia", "distro") for package in draft.index.listed(source)}
        if not listed.issuperset(due):
            raise Lacking(f"no repository for {draft.host.system} has {', '.join(sorted(set(due) - listed))}")
        return managers.of(draft.host).add_harmless(draft, packages, "nvidia", draft.ledger)
    except Lacking as lack:
        raise Fault(Cause.NO_SOURCE, f"{due[0]} cannot be installed: {lack}.", fix) from None


def own_services(draft: Draft, component: str, services: Sequence[str]) -> List[str]:
    """Pick those that cudafit is to disable again some day: all but the ones that the admin had enabled."""
    record = draft.before.components.get(component)
    return [name for name in services if (record and name in record.services) or not draft.host.services.get(name)]


def source(draft: Draft, component: str, packages: Sequence[str]) -> str:
    """Name the source for a component's record. It has none where the admin had installed all of it."""
    record = draft.before.components.get(component)
    if all(name in draft.host.packages for name in packages):
        return record.source if record else ""
    return "nvidia"
