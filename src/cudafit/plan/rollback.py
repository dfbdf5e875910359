"""The request that would take a host back to what it has now."""

from typing import Optional

from ..model.codec import Json
from ..model.host import Host
from ..state import ledger_store


def rollback_request(host: Host, ledger: Json, plan: Json) -> Optional[Json]:
    """The fields to replace in the request. None for a host that has no stack to go back to."""
    cut = ledger["unfinished"]
    stacks = [stack for stack in ledger["stacks"] if not cut or stack["name"] in cut["stacks"]]
    if not stacks:
        return None
    replaces_driver = plan["driver"]["action"] == "install" and host.driver.origin == "package"
    earlier = cut["driver"]["version"] if cut and cut["driver"] not in (None, ledger["driver"]) else "skip"
    return {
        "frameworks": [ledger_store.entry_of(stack) for stack in stacks],
        "packages": [],
        "source": "auto",
        "prune": True,
        "containers": bool(ledger["containers"]),
        "driver": host.driver.installed if replaces_driver else earlier,
        "driver_source": ledger["driver"]["source"] if ledger["driver"] else "auto",
    }
