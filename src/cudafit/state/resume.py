"""Going on from a run that was ended or failed. The ledger's `unfinished` says what that run had set out to do.

The survey cannot see everything that a step does, such as a new initramfs, so each of those steps is due again.
"""

from typing import Iterable, Optional

from ..model.host import CudaLink, Host, Present
from ..model.ledger import Ledger, Unfinished
from ..model.plan import Step
from ..packages import managers
from ..system import paths

REASON = "an earlier run did not finish it"


def begun(before: Ledger, after: Ledger, host: Host, link: Optional[CudaLink], steps: Iterable[str]) -> Unfinished:
    """Record what a run sets out to do. What the host had before is kept from the first of several such runs."""
    earlier = before.unfinished or Unfinished([], [], [stack.name for stack in before.stacks], before.driver, link)
    # apt marks a dependency only when it has finished, and forgets the mark as it starts to remove one.
    coming = {name for name in after.packages if name not in host.packages or host.packages[name].automatic}
    return earlier._replace(steps=sorted({*earlier.steps, *steps}), packages=sorted({*earlier.packages, *coming}))


def cuda_link(ledger: Ledger, present: Present) -> Optional[CudaLink]:
    """Say where /usr/local/cuda is to lead. Packages of the unfinished run may have moved it."""
    if ledger.unfinished and ledger.unfinished.cuda_link:
        return ledger.unfinished.cuda_link
    ours = [paths.toolkit(stack.toolkit.version) for stack in ledger.stacks]
    if ledger.unfinished and present.cuda_link and present.cuda_link.target in ours:
        return None  # the host had none, and that run's toolkit has made it
    return present.cuda_link


def without_missing_driver(ledger: Ledger, host: Host) -> Ledger:
    """Go back to the earlier record of the driver, where an interrupted run's never arrived."""
    if not (ledger.unfinished and ledger.driver and ledger.was_interrupted("driver")):
        return ledger
    arrived = host.driver.installed == ledger.driver.version
    is_halfway = not host.driver.installed and ledger.driver.replaced
    return ledger if arrived or is_halfway else ledger._replace(driver=ledger.unfinished.driver)


def dpkg_step(ledger: Ledger, host: Host) -> Optional[Step]:
    """Return the step that must come before any plan. What someone else's install left undone is not ours to finish."""
    halfway = managers.of(host).unfinished_packages(ledger, host) if ledger.unfinished else None
    return None if halfway is None else Step("dpkg", "let dpkg finish, and then plan the rest", REASON, halfway)
