"""What the last two passes have written, as far as it decides the result."""

from amaranth.hdl import Mux, Signal, Value

from ...rtl.limb.formats import numbers_layout
from .timed import TimedCore


class Written:
    """Watches the lines that the loop gives. A number's sign is the top bit of its last line.

    Attributes:
        has_final: The last pass of divsteps has written all its lines.
        f_is_negative: The sign of f after that pass.
        x_is_negative: Whether d, times that sign, is below zero.
        g_is_not_zero: Whether a line of g has had a bit set in that pass.
        f_is_not_one: Whether the closing pass has given f any lines but a 1, and then zeros.
        d_is_negative: The sign of d after the closing pass.
    """

    def __init__(self, timed: TimedCore) -> None:
        jobs, slot = timed.jobs, timed.time.at(timed.shape.written)
        numbers = timed.core.struct("engine.loop.numbers", numbers_layout(timed.shape))
        in_final, in_closing = (slot.has_turn(0) & each for each in (slot.final, slot.closing))

        def seen(name: str, when: Value) -> Signal:
            jobs.keep(flag := Signal(name=name), when, when)
            return flag

        ends, closes = in_final & slot.last, in_closing & slot.last
        self.has_final = seen("has_final", ends)
        self.f_is_negative = seen("f_is_negative", ends & (numbers.f < 0))
        signs_differ = seen("signs_differ", ends & ((numbers.f < 0) != (numbers.d < 0)))
        d_is_not_zero = seen("d_is_not_zero", in_final & (numbers.d != 0))
        self.x_is_negative = signs_differ & d_is_not_zero
        self.g_is_not_zero = seen("g_is_not_zero", in_final & (numbers.g != 0))
        self.f_is_not_one = seen("f_is_not_one", in_closing & (numbers.f != slot.first))
        self.d_is_negative = seen("d_is_negative", closes & (numbers.d < 0))

        def own(name: str) -> Value:
            return timed[f"loop.verdict.{name}"]

        time = timed.time
        age = time.since + Mux(time.closing, time.before, 0)
        has_final = time.final & (age > time.last_write)
        has_closed = time.closing & (time.since > time.last_write)
        timed.lemma("has_final", self.has_final == has_final)
        for name, flag, is_known in (
            ("f_is_negative", self.f_is_negative, has_final),
            ("signs_differ", signs_differ, has_final),
            ("takes_e", self.d_is_negative, has_closed),
        ):
            timed.lemma(name, flag == (is_known & own(name)))
        for name, flag in zip(
            "dgf", (d_is_not_zero, self.g_is_not_zero, self.f_is_not_one), strict=True
        ):
            timed.lemma(f"{name}_seen", own(f"{name}_seen") == jobs.earlier(flag, 1))
