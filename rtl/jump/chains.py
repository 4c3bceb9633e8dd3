"""Summing a row's words on the carry chains of an FPGA.

There a two-word adder takes one logic cell for each place, and a row of full adders takes two.
"""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, Value

from ..lib.logic import add, wire


def chain(
    m: Module, words: Sequence[Value], ones: Sequence[Value], borrow_places: Sequence[int]
) -> tuple[Value, Value]:
    """Two words with the same sum as ``words`` and the bits ``ones``, from a tree of adders.

    Each adder takes one of the bits, and is cut just below each of the ``borrow_places``. The
    second word is zero but for the carries out of those cuts. Each adder is cut one place above the
    one before it, so their carries have a place each, and no path ripples through much more than
    one digit.
    """
    waiting, width = list(words), len(words[0])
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
