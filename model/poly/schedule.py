"""Which words of its rows a ``poly`` core visits in each step, and so how long a job takes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from .ring import Ring
from .rows import step_count

if TYPE_CHECKING:
    from ..design import Design


def lane_latency(ring: Ring) -> int:
    """The cycles of one b + factor·a. Modulo 2 or 3 that is a few gates, and takes none."""
    return 0 if ring.prime <= 3 else 4


def is_flat(ring: Ring, lanes: int) -> bool:
    """Whether the rows are registers, and take a whole step in each clock. If not, they are RAM."""
    return lane_latency(ring) == 0 and lanes == 2 * ring.degree


def word_count(ring: Ring, lanes: int) -> int:
    """The words of ``lanes`` coefficients that hold a row."""
    return -(-2 * ring.degree // lanes)


def shortest_step(ring: Ring) -> int:
    """The cycles from reading a row's first word until the next step can read it.

    The word must have been written back, and its head must have given the next factor.
    """
    latency = lane_latency(ring)
    return max(latency + 4, 2 * latency + 3)


def visits(ring: Ring, lanes: int, left: int) -> tuple[range, range]:
    """The two runs of words in the step after which ``left`` steps remain.

    The places between p and ``left`` are still zero, since the cofactors have not spread so far.
    The places beyond p + ``left`` cannot reach the result in the steps that remain.
    """
    p = ring.degree
    head = range(p // lanes + 1)
    return head, range(max(left // lanes, head.stop), min(p + left, 2 * p - 1) // lanes + 1)


def cycles(design: Design) -> int:
    """The clock edges after the one that takes the last coefficient, up to the result's first."""
    ring, lanes = Ring.parse(design.ring), design.lanes
    if is_flat(ring, lanes):
        return step_count(ring) + 4
    latency, padding = lane_latency(ring), -ring.degree % lanes
    words = (sum(map(len, visits(ring, lanes, left))) for left in range(step_count(ring)))
    steps = sum(max(count, shortest_step(ring)) for count in words)
    # The result starts in a row's second place, which for one lane is in a word of its own.
    return padding + steps + 2 * latency + 8 + (latency + 2 if lanes == 1 else 0)
