"""Which words of its rows a ``poly`` core visits in each pass, and so how long a job takes."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from .ring import Ring, needs_multipliers
from .rows import step_count

if TYPE_CHECKING:
    from ..design import Design

#: The cycles from a word's address until it enters a chain of steps.
CHAIN_START = 4


def lane_latency(ring: Ring) -> int:
    """The cycles of one b + factor·a."""
    return 4 if needs_multipliers(ring.prime) else 0


@dataclass(frozen=True)
class Schedule:
    """A job as passes over the rows, each of ``steps`` divsteps on words of ``lanes`` places."""

    ring: Ring
    lanes: int
    steps: int

    @classmethod
    def of(cls, design: Design) -> Self:
        """That of a ``poly`` core."""
        return cls(Ring.parse(design.ring), design.lanes, design.pass_steps)

    @property
    def is_flat(self) -> bool:
        """Whether the rows are registers, and take a whole step in each clock, and not RAM."""
        is_one_word = self.lanes == 2 * self.ring.degree
        return is_one_word and self.steps == 1 and lane_latency(self.ring) == 0

    @property
    def passes(self) -> int:
        """As many as hold all the divsteps."""
        return -(-step_count(self.ring) // self.steps)

    @property
    def lead(self) -> int:
        """The zeros before the lower row. Each takes a step, so that the first pass is full too."""
        return self.passes * self.steps - step_count(self.ring)

    @property
    def word_count(self) -> int:
        """The words that hold a row."""
        return -(-(2 * self.ring.degree + self.lead) // self.lanes)

    @property
    def head_words(self) -> range:
        """Those that hold the two polynomials, and in the end the result."""
        return range((self.ring.degree + self.lead) // self.lanes + 1)

    @property
    def shortest_pass(self) -> int:
        """The cycles from reading a row's first word until the next pass can read it.

        The word must have been written back. With one step, its head must also have given the next
        factor.
        """
        if self.steps > 1:
            return CHAIN_START + self.steps + 1
        latency = lane_latency(self.ring)
        return max(latency + 4, 2 * latency + 3)

    def visits(self, left: int) -> tuple[range, range]:
        """The two runs of words in the pass after which ``left`` steps remain.

        The places between the head and ``left`` are still zero, since the cofactors have not spread
        so far. Those from p + ``left`` + ``steps`` on can no longer reach the result.
        """
        head, top = self.head_words, (self.ring.degree + left + self.steps - 1) // self.lanes
        return head, range(max(left // self.lanes, head.stop), min(top + 1, self.word_count))

    @property
    def cycles(self) -> int:
        """The edges after the one that takes the last coefficient, up to the result's first."""
        if self.is_flat:
            return step_count(self.ring) + 4
        latency, padding = lane_latency(self.ring), -(self.lead + self.ring.degree) % self.lanes
        words = (sum(map(len, self.visits(later * self.steps))) for later in range(self.passes))
        loop = sum(max(count, self.shortest_pass) for count in words)
        # The result starts in a row's second place, which for one lane is in a word of its own.
        return padding + loop + 2 * latency + 8 + (latency + 2 if self.lanes == 1 else 0)


def cycles(design: Design) -> int:
    """The clock edges after the one that takes the last coefficient, up to the result's first."""
    return Schedule.of(design).cycles
