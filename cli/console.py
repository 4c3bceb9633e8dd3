"""Messages and progress, on standard error."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from .streams import write_message

_REDRAW_SECONDS = 0.2
_BAR_CELLS = 20
_PREFIX = "xgcd: "


def say(message: str) -> None:
    """Print a line for the person, not the script, that runs the command."""
    line = "\\n".join(message.splitlines())  # an argument or a file's name may hold a line break
    write_message(f"{_PREFIX}{line}\n")


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Yield a function that shows what long work is doing now, and wipe its line after.

    Each text replaces the last, and an empty one makes way for ``say``. It shows nothing unless
    standard error is a terminal.
    """
    wanted = sys.stderr.isatty()
    shown = ""

    def show(text: str) -> None:
        nonlocal shown
        if wanted and (text or shown):
            line = f"{_PREFIX}{text}"[: _room()] if text else ""
            write_message(f"\r{' ' * len(shown)}\r{line}")
            shown = line

    try:
        yield show
    finally:
        show("")


class Bar:
    """How many of ``total`` steps are done, and the time left. See ``progress_bar``.

    Unlike tqdm's, it keeps its figures on a narrow screen.
    """

    def __init__(self, line: Callable[[str], None], total: int, unit: str) -> None:
        self._line, self._total, self._unit = line, total, unit
        self._shares_screen = sys.stdout.isatty()
        self._start = self._due = time.monotonic()

    def show(self, done: int) -> None:
        """Draw the bar, unless that was done a moment ago."""
        total, now = self._total, time.monotonic()
        if total and now >= self._due:
            self._due = now + _REDRAW_SECONDS
            counts = f"{100 * done // total:3}% {done:,} of {total:,} {self._unit}"
            left = (
                f", {_duration((now - self._start) * (total - done) / done)} left" if done else ""
            )
            # On a narrow screen the cells give way to the figures.
            cells = min(_BAR_CELLS, _room() - len(f"{_PREFIX}[] {counts}{left}"))
            bar = ("#" * (cells * done // total)).ljust(cells, ".")
            self._line(f"[{bar}] {counts}{left}")

    def make_way(self) -> None:
        """Wipe the bar before a result is printed, if that would land on its line."""
        if self._shares_screen:
            self._line("")
            # Results that come quickly are their own sign of progress.
            self._due = time.monotonic() + _REDRAW_SECONDS


@contextmanager
def progress_bar(total: int, unit: str) -> Iterator[Bar]:
    """A bar on a ``status_line``, so that it too shows only on a terminal, and is wiped."""
    with status_line() as line:
        bar = Bar(line, total, unit)
        bar.show(0)
        yield bar


def _duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 48:
        return f"{hours // 24:,} days"
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def _room() -> int:
    """The length of the longest status line. One that wrapped could not be wiped."""
    columns = 0
    with suppress(OSError):
        columns = os.get_terminal_size(sys.stderr.fileno()).columns
    return (columns or 80) - 1
