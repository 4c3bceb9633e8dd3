"""A product of two 18-bit numbers, on one multiplier."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value, signed

from ...model.limb.schedule import LIMB_BITS, Arrangement
from ..lib.logic import add, delayed, wire

#: Those of a row's sum. Its entries' magnitudes add up to 2^16 at most, and a multiple's is 2^17.
SUM_BITS = 2 * LIMB_BITS + 3

_HIGH_BITS = SUM_BITS - LIMB_BITS


def summand(m: Module, name: str, value: Value, bits: int = SUM_BITS) -> Signal:
    """``value`` a cycle later, as a signed number that fits ``bits``."""
    signal = Signal(signed(bits), name=name)
    m.d.sync += signal.eq(value)
    return signal


def product(m: Module, name: str, shape: Arrangement, factor: Value, limb: Value) -> Signal:
    """``factor``·``limb`` after ``shape.multiplying`` cycles. A wider limb must be signed.

    A narrow multiplier takes the low 16 bits of each, and logic the two signed bits above them.
    """
    if not shape.is_narrow:
        return summand(m, name, wire(m, f"{name}_product", factor * limb))
    low = delayed(m, f"{name}_low", factor[:LIMB_BITS] * limb[:LIMB_BITS])
    high, carry = _times(factor[LIMB_BITS:], limb)
    if len(limb) > LIMB_BITS:
        high = add(high, *_times(limb[LIMB_BITS:], factor[:LIMB_BITS]))[:_HIGH_BITS]
    high, carry = delayed(m, f"{name}_high", high), delayed(m, f"{name}_carry", carry)
    return summand(m, name, Cat(low[:LIMB_BITS], add(high, low[LIMB_BITS:], carry)))


def _times(small: Value, value: Value) -> tuple[Value, Value]:
    """A word and a carry that add up to ``value`` times the two signed bits of ``small``."""
    word = (value | Const(0, _HIGH_BITS))[:_HIGH_BITS]
    magnitude = Mux(small[0], word, Mux(small[1], word.shift_left(1)[:_HIGH_BITS], 0))
    return magnitude ^ small[1].replicate(_HIGH_BITS), small[1]
