"""Summing a row's words when one of them is zero in most places."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from amaranth.hdl import Cat, Module, Value

from ..lib.compress import compress

# A run of zeros is worth leaving out if it has this many places.
_LEAST_RUN = 4


def zero_runs(width: int, used: int, taken: int) -> list[range]:
    """The long runs of places that are not ``used``. Each begins in one that is not ``taken``."""
    runs = []
    for is_used, group in groupby(range(width), key=lambda place: used >> place & 1):
        places = list(group)
        start = next((place for place in places if not taken >> place & 1), width)
        runs += [] if is_used else [range(start, places[-1] + 1)]
    return [run for run in runs if len(run) >= _LEAST_RUN]


def compress_sparse(
    m: Module,
    words: Sequence[Value],
    ones: Sequence[Value],
    delays: Sequence[int],
    sparse: int,
    runs: Sequence[range],
) -> tuple[Value, Value]:
    """As :func:`compress`, but with no adders for the word at index ``sparse`` in the ``runs``.

    That word must be zero there. The last word must be zero in the first place of each run, where
    it takes the carry of the adders that end.
    """
    edges = sorted({0, len(words[0]), *(edge for run in runs for edge in (run.start, run.stop))})
    carries, sums = list(ones), []
    for start, stop in pairwise(edges):
        parts, late = [word[start:stop] for word in words], list(delays)
        if range(start, stop) in runs:
            del parts[sparse], late[sparse]
            if len(carries) > len(parts) - 2:
                parts[-1] = Cat(carries.pop(), parts[-1][1:])
        prefix = f"from{start}_adder" if runs else "adder"
        left, right, tops = compress(m, parts, carries, late, prefix)
        carries = tops[::-1]
        sums.append((left, right))
    return Cat(left for left, _ in sums), Cat(right for _, right in sums)
