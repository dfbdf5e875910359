"""Fetching a run's downloads in the order of its steps, while earlier steps install and DKMS builds.

Nothing depends on it. What it fails to get or to build, the step does itself, and that step says what is wrong.
"""

import contextlib
import os
import signal
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import List, NamedTuple

from ..model.findings import Fault
from ..model.plan import Fetch
from ..model.request import Request
from ..model.stack import Stack, WheelFile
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


def _await_dkms() -> None:
    """Wait while DKMS builds, which takes every core. The initramfs comes next, and leaves all but one idle."""
    while activity.is_building_module():
        time.sleep(_LOOK_EVERY)


def _fetch_packages(fetch: Fetch, order: Order) -> str:
    """Download apt's part of a fetch, and return the outcome."""
    settings = sandbox.network_settings(order.proxy, network.bundle() if order.request.ca_file else "")
    if fetch.packages and ahead.download(fetch.packages, paths.fetched_packages(fetch.component), settings):
        return _HAS_PACKAGES
    return _ENDED


def _fetch_libraries(fetch: Fetch, request: Request, unpackers: ThreadPoolExecutor) -> List["Future[None]"]:
    """Download a fetch's wheels and conda packages, and return the jobs that unpack the wheels.

    Unpacking early disturbs nobody, because no stack uses a wheel before its own step has linked to it.
    """
    prefix = request.prefix
    unpacking: List["Future[None]"] = []

    def unpack(wheel: WheelFile, file: str) -> None:
        _await_dkms()
        wheels.unpack(prefix, wheel, file, paths.fetched(prefix))

    def download(wheel: WheelFile) -> None:
        unpacking.append(unpackers.submit(unpack, wheel, wheels.fetch(prefix, wheel, request.index_url)))

    pool = ThreadPoolExecutor(wheels.AT_ONCE)  # with no `with`, which would wait for the downloads when the run is over
    for wheel in wheels.missing(prefix, fetch.wheels):
        pool.submit(download, wheel)
    for package in conda.missing(prefix, fetch.conda):
        pool.submit(conda.fetch, prefix, package, request.conda_url)
    pool.shutdown()
    return unpacking


def _fetch_environments(fetch: Fetch, request: Request) -> List[Stack]:
    """Build each new environment, and return those that must wait for DKMS and have only been downloaded.

    One that exists may be in use, so it is changed only by its own step, after all earlier ones have passed.
    """
    waiting = []
    for stack in fetch.environments:
        record = stack.environment
        if record.lock and record.lock.conda:  # its Python comes only with the environment
            continue
        is_new = not os.path.lexists(record.path)
        with contextlib.suppress(Fault, OSError):
            if is_new and not activity.is_building_module():
                environment.build_ahead(stack, request)
                continue
            has_come = environment.fill_cache(stack, request)
            if is_new and has_come:
                waiting.append(stack)
    return waiting


def _conclude(jobs: List["Future[None]"], outcome_file: str, outcome: str) -> None:
    """Write the outcome file, for which a step waits, once these jobs have ended."""
    wait(jobs)
    files.write(outcome_file, outcome)


def _fetch_all(fetches: List[Fetch], order: Order) -> None:
    """Make the fetches in turn. Wheels are unpacked on the side, so that the line is never idle."""
    unpackers = ThreadPoolExecutor(wheels.AT_ONCE)
    unpacking: List["Future[None]"] = []
    for fetch in fetches:
        outcome = _fetch_packages(fetch, order)
        # A new list each time, or an earlier step would wait for the wheels of later ones too.
        unpacking = [*unpacking, *_fetch_libraries(fetch, order.request, unpackers)]
        for stack in _fetch_environments(fetch, order.request):
            _await_dkms()
            wait(unpacking)  # or the two together would take the core that the initramfs needs
            with contextlib.suppress(Fault, OSError):
                environment.build_ahead(stack, order.request)
        unpackers.submit(_conclude, unpacking, order.outcome_file(fetch), outcome)
    unpackers.shutdown()


def start(order: Order) -> None:
    """Have the fetches that have not ended made in the background."""
    due = [fetch for fetch in order.fetches if not os.path.exists(order.outcome_file(fetch))]

    def work() -> None:
        with network.applied(order.request, order.proxy):
            _watch(order.run)
            _fetch_all(due, order)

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
