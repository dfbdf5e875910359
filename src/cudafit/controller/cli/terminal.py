"""Progress on a terminal, drawn by rich."""

from collections.abc import Sequence
from typing import IO

from rich import table
from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.spinner import Spinner
from rich.status import Status
from rich.text import Text

from .tracker import Row, State, Tracker

_STYLES = {State.WORKING: "bold cyan", State.DONE: "green", State.FAILED: "bold red"}
_BAR = 16  # columns, with which the line of the downloads fits into 80


def _animation(console: Console) -> str:
    return "line" if console.options.ascii_only else "dots"


def spinner(activity: str) -> Status:
    """Make what turns on standard error for the length of a block, and then goes."""
    console = Console(stderr=True)
    return console.status(activity[0].upper() + activity[1:], spinner=_animation(console))


class Table:
    """Each step with its state, above a bar for the downloads."""

    def __init__(self, tracker: Tracker, stream: IO[str]) -> None:
        self._tracker, console = tracker, Console(file=stream)
        self._spinner = Spinner(_animation(console), style="cyan")
        self._live = Live(console=console, refresh_per_second=5, redirect_stdout=False, redirect_stderr=False)
        self._has_begun = False

    def _steps(self) -> RenderableType:
        grid = table.Table.grid(table.Column(width=1), "", table.Column(width=7), "", "", padding=(0, 1))
        for row in self._tracker.rows:
            grid.add_row(
                self._spinner if row.state == State.WORKING else "",
                Text(row.title, "" if row.started else "dim"),
                Text(row.state, _STYLES.get(row.state, "dim")),
                Text(row.duration, "dim"),
                Text(row.hint, "dim"),
            )
        return grid

    def _downloads(self) -> list[RenderableType]:
        reading = self._tracker.reading
        if not reading:
            return []
        grid = table.Table.grid(padding=(0, 1))
        grid.add_row("  Downloads", ProgressBar(reading.total, reading.arrived, _BAR), Text(str(reading)))
        return [grid]

    def update(self, changed: Sequence[Row]) -> None:
        """Draw it again. Before the first step, Ansible may be asking for a password, and nothing is drawn."""
        if changed and not self._has_begun:
            self._has_begun = True
            self._live.console.line()
            self._live.start()
        self._live.update(Group(self._steps(), *self._downloads()))

    def close(self) -> None:
        """Leave its last state on the screen."""
        self._live.stop()
