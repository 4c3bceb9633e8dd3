"""From a redundant number to plain binary, with the carry split over cycles."""

from math import isqrt

from amaranth.hdl import Cat, Value

from .carry_save import CarrySave
from .logic import add, carries_out, delayed, pieces, wire


def resolve(number: CarrySave) -> tuple[Value, Value]:
    """The bits of ``number`` below its sign, and the sign, a cycle after its words.

    The first cycle finds which segments generate a carry and which propagate one. The second
    carries across the segments, starting with its own ``pending``. The sign needs nothing else, so
    a new number can follow in each cycle. For the other bits the words must hold still.

    A ``SegmentedAdder`` has shorter segments for a shorter period, but takes two to four cycles for
    each sign.
    """
    m, name, size = number.m, number.name, isqrt(number.width - 2) + 1
    words = (pieces(word[:-1], size) for word in (number.sum, number.carry))
    segments = list(zip(*words, strict=True))
    generates = delayed(m, f"{name}_generates", carries_out(m, f"{name}_carry_out", segments))
    propagates = delayed(m, f"{name}_propagates", Cat((a ^ b).all() for a, b in segments))
    top = delayed(m, f"{name}_top", number.sum[-1] ^ number.carry[-1])

    across = wire(m, f"{name}_across", add(generates, generates | propagates, number.pending))
    carries = wire(m, f"{name}_carries", across ^ propagates)
    bits = Cat(
        wire(m, f"{name}_segment{index}", add(a, b, carries[index]), len(a))
        for index, (a, b) in enumerate(segments)
    )
    return bits, wire(m, f"{name}_negative", top ^ carries[-1])
