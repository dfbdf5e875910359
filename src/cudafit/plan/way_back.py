"""The request that would take a host back to what it has now."""

from typing import Optional

from .. import ledger as ledgers
from ..findings import Json
from ..survey.host import Host


def of(host: Host, ledger: Json, plan: Json) -> Optional[Json]:
    """The fields to replace in the request. None for a host that has no stack to go back to."""
    if not ledger["stacks"]:
        return None
    replaces_driver = plan["driver"]["action"] == "install" and host.driver.origin == "package"
    return {
        "frameworks": [ledgers.entry_of(stack) for stack in ledger["stacks"]],
        "packages": [],
        "source": "auto",
        "prune": True,
        "containers": bool(ledger["containers"]),
        "driver": host.driver.installed if replaces_driver else "skip",
        "driver_source": ledger["driver"]["source"] if ledger["driver"] else "auto",
    }
