"""Reading the inverse out of the RAM."""

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ...model.limb.schedule import ARRANGEMENTS, LIMB_BITS, limbs
from ..lib.logic import delayed, one_hot, pieces, wire
from .formats import numbers_layout


class LimbUnloader(wiring.Component):
    """Offers a limb in every cycle, from the fourth after the start, for as long as they are taken.

    A limb that waits stops the whole pipeline, and the RAM reads the same line again.

    Ports:
        start: Begins with the lowest limb.
        last_limb: The place of the one to end with.
        address: The line to read. It is 0 until the start.
        stored: A cycle later, that line of each number.
        takes_e: Whether the inverse is in e, and not in d.
        is_ok: Whether there is one. If not, the limbs are zeros.
        valid: A limb is on offer.
        ready: The next edge takes it.
        limb: That limb.
        last: It is the last.
    """

    def __init__(self, design: Design) -> None:
        self._shape = shape = ARRANGEMENTS[design.multipliers]
        super().__init__(
            {
                **{name: In(1) for name in ("start", "takes_e", "is_ok", "ready")},
                "last_limb": In(range(max(2, limbs(design.width)))),
                "address": Out(range(shape.depth(design.width))),
                "stored": In(numbers_layout(shape)),
                "valid": Out(1),
                "limb": Out(LIMB_BITS),
                "last": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        lanes, lane_bits = self._shape.lanes, self._shape.lane_bits
        moves = wire(m, "moves", self.ready | ~self.valid)
        asking = Signal()
        place = Signal.like(self.last_limb, name="place")
        is_last = wire(m, "is_last", place == self.last_limb)

        with m.If(moves):
            m.d.sync += asking.eq(self.start | (asking & ~is_last))
            with m.If(asking & ~is_last):
                m.d.sync += place.eq(place + 1)

            # The RAM answers.
            answering = delayed(m, "answering", asking)
            answered_place = delayed(m, "answered_place", place)
            answers_last = delayed(m, "answers_last", asking & is_last)

            # Its answer is in a register.
            with m.If(answering):
                d, e = (delayed(m, n, self.stored[n][: LIMB_BITS * lanes]) for n in "de")
            holding = delayed(m, "holding", answering)
            holds_last = delayed(m, "holds_last", answers_last)
            line = Mux(self.takes_e, e, d)
            if lanes > 1:
                lane = delayed(m, "lane", answered_place[:lane_bits])
                line = one_hot(
                    (lane == at, each) for at, each in enumerate(pieces(line, LIMB_BITS))
                )

            m.d.sync += [
                self.valid.eq(holding),
                self.last.eq(holds_last),
                self.limb.eq(Mux(self.is_ok, line, 0)),
            ]
        m.d.comb += self.address.eq(Mux(moves, place, answered_place) >> lane_bits)
        return m
