"""The last adder of a row, whose carries stop at the end of each digit."""

from collections.abc import Sequence

from amaranth.hdl import Cat, Const, Module, Value

from ..lib.logic import add, wire


def add_digits(
    m: Module, left: Value, right: Value, carry: Value, digits: Sequence[range]
) -> tuple[Value, Value]:
    """The sum of two words, digit by digit, and for each digit but the last, that it has no carry.

    The first digit also adds ``carry``. Synthesis chooses the adders.
    """
    sums = []
    for index, digit in enumerate(digits):
        first, second = (word[digit.start : digit.stop] for word in (left, right))
        # With a 1 on top, the sum's top bit is the borrow, and an FPGA needs no inverter.
        first = Cat(first, Const(1, 1))
        total = first + second if index else add(first, second, carry)
        sums.append(wire(m, f"digit{index}", total, len(first)))
    return Cat(total[:-1] for total in sums), Cat(total[-1] for total in sums[:-1])


def add_digits_quickly(
    m: Module, left: Value, right: Value, carry: Value, digits: Sequence[range]
) -> tuple[Value, Value]:
    """The same from Sklansky's adders, which have the fewest levels of gates, and more gates."""
    both, passes = wire(m, "both", left & right), wire(m, "passes", left | right)
    makes = wire(m, "makes", Cat(both[0] | (passes[0] & carry), both[1:]))
    # After each level, a place knows what its block, from the lowest place up, does to a carry.
    for level in range((max(map(len, digits)) - 1).bit_length()):
        blocks = [d[at:][: 2 << level] for d in digits for at in range(0, len(d), 2 << level)]
        made, passed = (
            _from_lower_halves(word, blocks, 1 << level, fill)
            for word, fill in ((makes, 0), (passes, 1))
        )
        makes = wire(m, f"makes{level}", makes | (passes & made))
        passes = wire(m, f"passes{level}", passes & passed)

    ins = (Cat(Const(0, 1) if d.start else carry, makes[d.start : d.stop - 1]) for d in digits)
    carries = wire(m, "carries", Cat(ins))
    return left ^ right ^ carries, ~Cat(makes[digit.stop - 1] for digit in digits[:-1])


def _from_lower_halves(word: Value, blocks: Sequence[range], half: int, fill: int) -> Value:
    """In each block, ``fill`` in the lower half, and that half's top bit in every other place."""
    parts = []
    for block in blocks:
        lower, upper = block[:half], block[half:]
        parts += [
            Const(-fill % (1 << len(lower)), len(lower)),
            word[lower[-1]].replicate(len(upper)),
        ]
    return Cat(parts)
