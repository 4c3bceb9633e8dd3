"""What the last two passes show of the numbers, as they are written."""

from amaranth.hdl import Cat, Module, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model.limb.schedule import LIMB_BITS, Arrangement
from ..lib.logic import delayed, pieces
from .formats import numbers_layout


class LimbVerdict(wiring.Component):
    """Watches the lines that are written. Signs are known a cycle after the last, the rest in two.

    Ports:
        numbers: A line of each number.
        first: It is their lowest.
        in_final: It is being written by the last pass that takes divsteps.
        in_closing: It is being written by the closing pass, which makes f positive.
        f_is_negative: After the final pass, the sign of f.
        x_is_negative: After the final pass, whether d times that sign is below zero.
        unfinished: After the final pass, g is not zero.
        no_inverse: After the closing pass, f is not 1.
        takes_e: After the closing pass, d is negative, so e is the inverse.
    """

    def __init__(self, shape: Arrangement) -> None:
        signs = ("f_is_negative", "x_is_negative", "takes_e")
        super().__init__(
            {
                "numbers": In(numbers_layout(shape)),
                **{name: In(1) for name in ("first", "in_final", "in_closing")},
                **{name: Out(1) for name in (*signs, "unfinished", "no_inverse")},
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        f, g, d = (self.numbers[name] for name in "fgd")
        with m.If(self.in_final):
            m.d.sync += self.f_is_negative.eq(f[-1])
            signs_differ = delayed(m, "signs_differ", f[-1] ^ d[-1])
        with m.If(self.in_closing):
            m.d.sync += self.takes_e.eq(d[-1])

        was_final = delayed(m, "was_final", self.in_final)
        was_closing = delayed(m, "was_closing", self.in_closing)
        d_is_not_zero = _seen(m, "d", d, was_final)
        m.d.comb += [
            self.x_is_negative.eq(signs_differ & d_is_not_zero),
            self.unfinished.eq(_seen(m, "g", g, was_final)),
            self.no_inverse.eq(_seen(m, "f", f ^ self.first, was_closing)),
        ]
        return m


def _seen(m: Module, name: str, line: Value, counts: Value) -> Value:
    """Whether any bit of ``line`` has been set, in a cycle before one that ``counts``."""
    limbs = delayed(m, f"{name}_limbs", Cat(limb.any() for limb in pieces(line, LIMB_BITS)))
    with m.If(counts & limbs.any()):
        return delayed(m, f"{name}_seen", Value.cast(1))
