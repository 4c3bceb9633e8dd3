"""Narrow sums of products, bit by bit, for where every gate's delay counts."""

from collections.abc import Iterable

from amaranth.hdl import Cat, Const, Module, Value

from .logic import wire

#: A bit, after about how many XOR gates it settles.
_Timed = tuple[float, Value]

# Each of a late factor's lowest places settles about this much after the one below it.
_SKEW, _SKEWED_PLACES = 0.7, 3


def sum_of_products(
    m: Module,
    name: str,
    width: int,
    products: Iterable[tuple[Value, Value]] = (),
    addends: Iterable[Value] = (),
) -> Value:
    """The unsigned ``products`` and ``addends``, summed modulo ``2**width``.

    Each product's first factor is the one that settles late, as a sum's bits do. Every adder takes
    the bits of its place that settle first. None becomes a carry chain of an FPGA.
    """
    places: list[list[_Timed]] = [[] for _ in range(width + 1)]
    for addend in addends:
        for place, bit in enumerate(addend[:width]):
            if not isinstance(addend, Const) or addend.value >> place & 1:
                places[place].append((0, bit))
    for late, early in products:
        for i, x in enumerate(late[:width]):
            for j, y in enumerate(early[: width - i]):
                places[i + j].append((_SKEW * min(i, _SKEWED_PLACES), x & y))

    total = []
    for place, bits in enumerate(places[:width]):
        is_top = place == width - 1
        while len(bits) > 1:
            bits.sort(key=lambda bit: bit[0])
            count = 2 if is_top or len(bits) % 2 == 0 else 3
            (summed, odd), (carried, carry) = _adder(bits[:count])
            label = f"{name}_place{place}_of{len(bits)}"
            bits[:count] = [(summed, wire(m, f"{label}_sum", odd))]
            if not is_top:
                places[place + 1].append((carried, wire(m, f"{label}_carry", carry)))
        total.append(bits[0][1])
    return wire(m, name, Cat(total))


def _adder(bits: list[_Timed]) -> tuple[_Timed, _Timed]:
    """The sum and the carry of two or three bits, the latest last."""
    (_, a), (second, b), *more = bits
    if not more:
        return (second + 1, a ^ b), (second + 0.5, a & b)
    ((third, c),) = more
    majority = (a & b) | ((a | b) & c)
    return (max(second + 2, third + 1), a ^ b ^ c), (max(second + 1.3, third + 0.8), majority)
