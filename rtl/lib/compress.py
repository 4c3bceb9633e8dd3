"""Summing many words with no carry propagation."""

from collections.abc import Iterable, Sequence

from amaranth.hdl import Cat, Const, Module, Value

from .logic import wire


def compress(
    m: Module,
    words: Sequence[Value],
    ones: Sequence[Value],
    delays: Sequence[int] = (),
    prefix: str = "adder",
) -> tuple[Value, Value, list[Value]]:
    """Two words with the same sum as ``words`` and the bits ``ones``, from rows of full adders.

    Each row takes the three words that settle first, and has room for one of the bits. The
    list has each row's carry out of the top place, which the sum leaves out. ``delays`` says how
    many XOR gates after the others each word settles, if any does.
    """
    waiting = list(zip(delays or [0] * len(words), words, strict=True))
    spare, tops = list(ones), []
    while len(waiting) > 2:
        waiting.sort(key=lambda entry: entry[0])
        (_, first), (early, second), (late, last), *waiting = waiting
        name, depth = f"{prefix}{len(words) - len(waiting) - 3}", max(early + 2, late + 1)
        odd = wire(m, f"{name}_odd", first ^ second)
        majority = (first & second) | (odd & last)
        carries = Cat(spare.pop() if spare else Const(0, 1), majority)
        waiting.append((depth, wire(m, f"{name}_carry", carries, len(odd))))
        waiting.append((depth, wire(m, f"{name}_sum", odd ^ last)))
        # A slice of `carries` would nest the spare bit, ever deeper when tops feed another call.
        tops.append(majority[-1])
    assert not spare
    return waiting[0][1], waiting[1][1], tops


def sum_of_multiples(
    m: Module, terms: Iterable[tuple[int, Value]], width: int
) -> tuple[Value, Value]:
    """Two words that add up to the sum of each factor times its value, modulo ``2**width``.

    A factor is ± a power of two. A signed value is not extended: inverting its sign bit adds a
    known amount, and one constant word takes all those amounts off again.
    """
    words, constant = [], 0
    for index, (factor, value) in enumerate(terms):
        assert abs(factor).bit_count() == 1
        sign = value.shape().signed << (len(value) - 1)
        inverted = sign ^ ((1 << len(value)) - 1 if factor < 0 else 0)
        constant += factor * ((inverted ^ sign) - sign)
        bits = value.as_unsigned() ^ inverted if inverted else value
        words.append(
            wire(m, f"addend{index}", bits.shift_left(abs(factor).bit_length() - 1), width)
        )
    left, right, _ = compress(m, [*words, Const(constant % (1 << width), width)], [])
    return left, right
