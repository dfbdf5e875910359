"""Fetching a run's downloads in the order of its steps, while earlier steps install and DKMS builds.

Nothing depends on it. What it fails to get, the step downloads itself, and that step says what is wrong.
"""

import contextlib
import os
import signal
import time
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, List, NamedTuple

from ..model.findings import Fault
from ..model.plan import Fetch
from ..model.request import Request
from ..packages.apt import ahead, sandbox
from ..state import fetcher, lease
from ..state.lease import RunId
from ..survey import activity
from ..system import files, network, paths
from . import conda, environment, wheels

# In seconds: how often the run is looked for, and the longest pause between two of its tasks.
_LOOK_EVERY, _LONGEST_PAUSE = 0.5, 6
# What an outcome file says.
_HAS_PACKAGES, _ENDED = "packages", "ended"


class Order(NamedTuple):
    """What a run has fetched for it, and by which ways."""

    run: RunId
    fetches: List[Fetch]
    request: Request
    proxy: str

    def outcome_file(self, fetch: Fetch) -> str:
        """Name the file that says how a fetch has ended. Another run's does not count."""
        return f"{paths.DOWNLOADS}/{fetch.component}-{files.digest([self.run, fetch])[:16]}.outcome"


class _RunIsOver(BaseException):
    """Raised wherever the fetcher is, which ends the program that it waits for."""


def _watch(run: RunId) -> None:
    """Raise _RunIsOver once the run has closed, or nobody waits for its steps any more."""
    last_seen = time.monotonic()

    def look(number: int, frame: object) -> None:
        nonlocal last_seen
        if activity.has_awaited_step():
            last_seen = time.monotonic()
        if number == signal.SIGTERM or time.monotonic() - last_seen > _LONGEST_PAUSE or lease.is_dead(run):
            for one in (signal.SIGALRM, signal.SIGTERM):
                signal.signal(one, signal.SIG_IGN)
            raise _RunIsOver

    for one in (signal.SIGALRM, signal.SIGTERM):
        signal.signal(one, look)
    signal.setitimer(signal.ITIMER_REAL, _LOOK_EVERY, _LOOK_EVERY)


def _fetch(fetch: Fetch, order: Order) -> bool:
    """Download what one step needs, and say whether apt's part of that has come."""
    request, prefix = order.request, order.request.prefix
    directory = paths.fetched_packages(fetch.component)
    settings = sandbox.network_settings(order.proxy, network.bundle() if request.ca_file else "")
    came = bool(fetch.packages) and ahead.download(fetch.packages, directory, settings)
    pool = ThreadPoolExecutor(wheels.AT_ONCE)  # with no `with`, which would wait for the downloads when the run is over
    # A wheel is unpacked too, as no stack uses it before its own step has linked to it.
    due: List["Future[Any]"] = [
        pool.submit(wheels.install_one, prefix, wheel, request.index_url, paths.fetched(prefix))
        for wheel in wheels.missing(prefix, fetch.wheels)
    ]
    due += [pool.submit(conda.fetch, prefix, one, request.conda_url) for one in conda.missing(prefix, fetch.conda)]
    for download in due:
        download.exception()
    pool.shutdown()
    for stack in fetch.environments:
        with contextlib.suppress(Fault, OSError):
            environment.fill_cache(stack, request)
    return came


def start(order: Order) -> None:
    """Have the fetches that have not ended made in the background."""
    due = [fetch for fetch in order.fetches if not os.path.exists(order.outcome_file(fetch))]

    def work() -> None:
        with network.applied(order.request, order.proxy):
            _watch(order.run)
            for fetch in due:
                files.write(order.outcome_file(fetch), _HAS_PACKAGES if _fetch(fetch, order) else _ENDED)

    if due:
        with contextlib.suppress(OSError):
            fetcher.start(work)


def wait_for(component: str, order: Order) -> None:
    """Wait for one component's downloads, and put them where its step finds them."""
    fetch = next(fetch for fetch in order.fetches if fetch.component == component)
    while fetcher.is_running() and not os.path.exists(order.outcome_file(fetch)):
        time.sleep(0.1)
    if files.read(order.outcome_file(fetch)) == _HAS_PACKAGES:
        with contextlib.suppress(OSError):
            ahead.hand_over(paths.fetched_packages(component))
