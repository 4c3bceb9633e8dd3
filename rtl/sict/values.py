"""The two values of the loop, which decide every iteration's branch."""

from amaranth.hdl import Module
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..lib.logic import one_hot, wire
from .ring import DigitRing
from .sequencer import TIMING
from .serial import DigitFormat, Serial

#: Whether the halved value is odd, and whether it is less than the kept one.
BRANCH = data.StructLayout({"odd": 1, "less": 1})


class Values(wiring.Component):
    """One iteration in each pass, where ``d = |halved − kept|``::

        halved is odd:   halved ← d / 2         kept ← the smaller of the two
        halved is even:  halved ← halved / 2    kept ← d

    The new values are compared as they are written, so the next pass knows which is smaller.

    Ports:
        timing: Where the job stands.
        first_halved: During setup, the digits that the halved value starts with.
        first_kept: During setup, the digits that the kept value starts with. It must be odd.
        blank: Leaves zero in place of the GCD.
        branch: What decides this pass's iteration.
        branch.odd: High throughout a pass if the halved value is odd.
        branch.less: High throughout a pass if the halved value is less than the kept one.
        halved: The digits of the halved value.
        kept: The digits of the kept value.
        gcd: The kept value, once the job is done. Without ``hold_gcd`` (inverse only), it is 0.
    """

    def __init__(self, number: DigitFormat, *, hold_gcd: bool) -> None:
        self.hold_gcd = hold_gcd
        self.rings = {row: DigitRing(row, number) for row in ("halved", "kept")}
        super().__init__(
            {
                "timing": In(TIMING),
                "first_halved": In(number.digit_bits),
                "first_kept": In(number.digit_bits),
                "blank": In(1),
                "branch": Out(BRANCH),
                "halved": Out(number.digit_bits),
                "kept": Out(number.digit_bits),
                "gcd": Out(number.bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        phase, beat = self.timing.phase, self.timing.beat
        serial = Serial(m, beat)
        halved, kept = self.rings.values()
        odd, less = self.branch.odd, self.branch.less

        stepping = wire(m, "stepping", self.timing.running & ~phase.setup & ~self.blank)
        odd_step, even_step = stepping & odd, stepping & ~odd
        difference = serial.difference("difference", halved.digit, kept.digit, reverse=less)
        to_halve = [
            (phase.setup, serial.doubled("twice_first", self.first_halved)),
            (odd_step, difference),
            (even_step, halved.digit),
        ]
        to_keep = [
            (phase.setup, self.first_kept),
            (odd_step & less, halved.digit),
            (odd_step & ~less, kept.digit),
            (even_step, difference),
        ]
        even, new_kept = wire(m, "even", one_hot(to_halve)), wire(m, "new_kept", one_hot(to_keep))

        halved.write_half(m, even, beat.first)
        if self.hold_gcd:
            kept.write_or(m, new_kept, self.timing.running, (phase.done, kept.word))
            m.d.comb += self.gcd.eq(kept.word)
        else:
            kept.write(m, new_kept)

        new_less = serial.less("compare", even, serial.doubled("twice_kept", new_kept))
        m.d.comb += [
            odd.eq(serial.for_next_pass("odd", halved.next_is_odd)),
            less.eq(serial.for_next_pass("less", new_less)),
            self.halved.eq(halved.digit),
            self.kept.eq(kept.digit),
        ]
        return m
