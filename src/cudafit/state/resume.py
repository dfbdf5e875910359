"""Going on from a run that was ended or failed. The ledger's `unfinished` says what that run had set out to do.

The survey cannot see everything that a step does, such as a new initramfs, so each of those steps is due again.
"""

from typing import Dict, Iterable, List, Optional

from ..model.codec import Json
from ..model.host import Host, Package

REASON = "an earlier run did not finish it"


def begun(before: Json, after: Json, host: Host, steps: Iterable[str]) -> Json:
    """The `unfinished` of a run that starts. What the host had before is kept from the first of several such runs."""
    first = {"driver": before["driver"], "stacks": [stack["name"] for stack in before["stacks"]]}
    earlier = before["unfinished"] or {**first, "cuda_link": host.cuda_link, "steps": [], "packages": []}
    # apt marks a dependency only when it has finished, and forgets the mark as it starts to remove one.
    coming = {name for name in after["packages"] if name not in host.packages or host.packages[name].automatic}
    return {
        **earlier,
        "steps": sorted({*earlier["steps"], *steps}),
        "packages": sorted({*earlier["packages"], *coming}),
    }


def was_interrupted(ledger: Json, step: str) -> bool:
    return bool(ledger["unfinished"]) and step in ledger["unfinished"]["steps"]


def cuda_link(ledger: Json, host: Host) -> Optional[Json]:
    """Where /usr/local/cuda is to lead. Packages of the unfinished run may have moved it."""
    return (ledger["unfinished"] or {}).get("cuda_link") or host.cuda_link


def without_missing_driver(ledger: Json, host: Host) -> Json:
    """Less the record of a driver that never arrived."""
    if not (was_interrupted(ledger, "driver") and ledger["driver"]):
        return ledger
    arrived = host.driver.installed == ledger["driver"]["version"]
    is_halfway = not host.driver.installed and ledger["driver"]["replaced"]
    return ledger if arrived or is_halfway else {**ledger, "driver": ledger["unfinished"]["driver"]}


def unmarked(ledger: Json, packages: Dict[str, Package]) -> List[str]:
    """The dependencies that an interrupted apt has left looking as if installed by hand."""
    new = [name for name in ledger["unfinished"]["packages"] if name in packages and name in ledger["packages"]]
    return [name for name in new if not ledger["packages"][name]["root"] and not packages[name].automatic]


def dpkg_step(ledger: Json, host: Host) -> Optional[Json]:
    """The step that must come before any plan. What someone else's install left undone is not cudafit's to finish."""
    if not ledger["unfinished"]:
        return None
    halfway = sorted(name for name, package in host.packages.items() if package.state != "installed")
    if not (halfway or host.dpkg_interrupted or unmarked(ledger, host.packages)):
        return None
    told = {"reason": REASON, "summary": "let dpkg finish, and then plan the rest", "size": {"download": 0, "disk": 0}}
    return {"component": "dpkg", "source": None, "packages": halfway, **told}
