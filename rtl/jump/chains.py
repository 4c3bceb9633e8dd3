"""Summing a row's words on the carry chains of an FPGA.

There a two-word adder takes one logic cell for each place, and a row of full adders takes two.
"""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, Value

from ..lib.compress import compress
from ..lib.logic import add, wire


def chain(
    m: Module,
    words: Sequence[Value],
    sizes: Sequence[int],
    carries: Sequence[Value],
    borrow_places: Sequence[int],
) -> tuple[Value, Value]:
    """Two words with the same sum as ``words`` and the bits ``carries``, from a tree of adders.

    Each adder takes one of the bits, and is cut just below each of the ``borrow_places``. The
    second word is zero but for the carries out of those cuts. Each adder is cut one place above the
    one before it, so their carries have a place each, and no path ripples through much more than
    one digit. ``sizes`` has the number of terms that each word is picked from.
    """
    waiting, width = list(words), len(words[0])
    ones = [*carries, *[Const(0, 1)] * (len(words) - 1 - len(carries))]
    if len(words) > 4 and (len(words) - 1).bit_count() == 1:
        # One row of full adders, on the simplest words, then saves a whole level of chains.
        waiting = [words[index] for index in sorted(range(len(words)), key=sizes.__getitem__)]
        waiting[:3] = compress(m, waiting[:3], [ones.pop()])[:2]
    cut_carries: list[Value] = [Const(0, 1)] * width
    for index, one in enumerate(ones):
        first, second, *waiting = waiting
        cuts = [place - len(ones) + index for place in borrow_places if place > len(ones)]
        sums = []
        for start, stop in zip([0, *cuts], [*cuts, width], strict=True):
            a, b = first[start:stop], second[start:stop]
            sums.append(wire(m, f"chain{index}_from{start}", a + b if start else add(a, b, one)))
        for cut, total in zip(cuts, sums, strict=False):
            cut_carries[cut] = total[-1]
        waiting.append(wire(m, f"chain{index}", Cat(total[:-1] for total in sums)))
    (total,) = waiting
    return total, wire(m, "cut_carries", Cat(cut_carries))
