"""Following a long job by the board's own counters, since the host does not know its clock."""

from collections.abc import Mapping
from typing import Any

from ...model.jobs import JobKind
from ...model.registers import WORD_BITS
from .script import Script


class Watchdog:
    """Judges one job of a core that makes progress, or ends, within ``max_cycles``.

    Attributes:
        poll: The script whose values :meth:`note` takes. It also reads ``status``.
        count: The job's progress, or its cycles if it has no other count.
        is_hung: Whether the core has overstayed its bound, or stopped counting cycles.
    """

    def __init__(self, job: JobKind[Any, Any], max_cycles: int) -> None:
        self._counter, self._max_cycles = job.progress, max_cycles
        self.poll = Script(job.registers)
        self.poll.read("status")
        for name in filter(None, (job.progress, "cycles")):
            self.poll.read(name, label=f"earlier_{name}")
            self.poll.read(name)
        self.count, self.is_hung = 0, False
        self._progress = self._cycles = -1
        self._cycles_at_rise = 0

    def note(self, values: Mapping[str, int]) -> None:
        """Take what a poll has read while the core was busy."""
        progress = _running_count(values, self._counter) if self._counter else 0
        cycles = _running_count(values, "cycles")
        # Of the cycles, only the last poll's are sure to have passed before this progress was read.
        is_overdue = self._cycles - self._cycles_at_rise > self._max_cycles
        has_risen = progress > self._progress
        self.is_hung = cycles <= self._cycles or (is_overdue and not has_risen)
        if has_risen:
            self._progress, self._cycles_at_rise = progress, cycles
        self._cycles = cycles
        self.count = progress if self._counter else cycles


def _running_count(values: Mapping[str, int], name: str) -> int:
    """A value that the counter really had, although it may carry between the reads of its words.

    The later low word was read between the two high words. If those differ, it has passed 0.
    """
    earlier, later = (values[label] >> WORD_BITS for label in (f"earlier_{name}", name))
    return values[name] if earlier == later else later << WORD_BITS
