"""Signs of life from work that prints nothing, so that nobody takes a long step for a hang."""

import contextlib
import sys
import threading
import time
from typing import Callable, Iterator

from . import frame

LONGEST_SILENCE = 25  # seconds


def clock(seconds: float) -> str:
    """Write a duration as minutes and seconds."""
    return "{}:{:02}".format(*divmod(int(seconds), 60))


@contextlib.contextmanager
def repeating(tick: Callable[[], None], every: float) -> Iterator[None]:
    """Call a function again and again, for the length of a block."""
    over = threading.Event()

    def repeat() -> None:
        while not over.wait(every):
            tick()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()


@contextlib.contextmanager
def during(activity: str) -> Iterator[None]:
    """Say now and then that a block is still at work."""
    started = time.monotonic()

    def tell() -> None:
        frame.show([f"{clock(time.monotonic() - started):>6}  Still {activity}"], sys.stderr)

    with repeating(tell, LONGEST_SILENCE):
        yield
