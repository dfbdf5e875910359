"""Showing a run's progress: as a live table on a terminal, and as plain lines elsewhere."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import IO

from ...portable import frame, heartbeat
from .events import Event
from .tracker import Row, Tracker

_TICK = 1.0  # seconds


class Lines:
    """Progress for a pipe or a log: a line for each change, and one whenever nothing has changed for a while."""

    def __init__(self, tracker: Tracker, stream: IO[str]) -> None:
        self._tracker, self._stream = tracker, stream
        self._started = self._last = time.monotonic()

    def _tell(self, line: str) -> None:
        self._last = time.monotonic()
        frame.show([f"{heartbeat.clock(self._last - self._started):>6}  {line}"], self._stream)

    def update(self, changed: Sequence[Row]) -> None:
        for row in changed:
            self._tell(f"{row.title}: {row.state}" + (f" ({row.hint})" if row.hint else ""))
        if time.monotonic() - self._last >= heartbeat.LONGEST_SILENCE:
            current, reading = self._tracker.current, self._tracker.reading
            activity = f"{current.title}: still working" if current else "Still at work"
            self._tell(activity + (f"; downloaded {reading}" if reading else ""))

    def close(self) -> None:
        """Nothing is left to print."""


@contextlib.contextmanager
def shown(tracker: Tracker, stream: IO[str]) -> Iterator[Callable[[Event], None]]:
    """Show a run's progress for the length of a block, which gives each event to the function that it gets."""
    if _is_terminal(stream):
        from .terminal import Table  # rich takes longer to load than most commands to run

        view: Lines | Table = Table(tracker, stream)
    else:
        view = Lines(tracker, stream)
    turn = threading.Lock()

    def take(event: Event) -> None:
        with turn:
            view.update(tracker.take(event))

    def tick() -> None:
        with turn:
            tracker.measure()
            view.update([])

    with contextlib.closing(view), heartbeat.repeating(tick, _TICK):
        yield take


def _is_terminal(stream: IO[str]) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def waiting(activity: str) -> contextlib.AbstractContextManager[object]:
    """Show that a block is at work, on standard error."""
    if not _is_terminal(sys.stderr):
        return heartbeat.during(activity)
    from .terminal import spinner

    return spinner(activity)
