"""Taking a request into the RAM, and checking it on the way."""

from amaranth.hdl import Cat, Const, Module, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ...model.limb.schedule import ARRANGEMENTS, LIMB_BITS, limbs
from ..gcd.operands import job_bits
from ..lib.logic import add, at_most, delayed, latched, pieces
from .formats import numbers_layout

_LIMB_LOG = LIMB_BITS.bit_length() - 1


class LimbLoader(wiring.Component):
    """Writes a request's limbs as the loop's first numbers: f = b, g = a, d = 0 and e = the scale.

    A transfer is registered in its first cycle here, and written in its second. The limbs that a
    request leaves out are the RAM's zeros. Those that the RAM has no room for are only checked.

    Ports:
        taken: The next edge takes a transfer of the request.
        operands: That transfer's fields, and otherwise zeros.
        loaded: The request's last transfer has been taken.
        lowest_modulus: In the cycle after the first transfer, the lowest limb of b.
        is_lowest: High in that cycle.
        writing: The next edge is to store ``numbers`` at ``address``.
        address: The line that holds the latest limb.
        numbers: That line as far as it has come, or zeros after the request.
        start: High as the last transfer is written.
        bits: From then on, the job's width.
        last_limb: From then on, the place of the last limb that was stored.
        bad: From two cycles later, whether the request breaks a rule.
    """

    def __init__(self, design: Design, request: data.StructLayout) -> None:
        self._design, self._shape = design, ARRANGEMENTS[design.multipliers]
        self._room = limbs(design.width)
        flags = ("loaded", "is_lowest", "writing", "start", "bad")
        super().__init__(
            {
                "taken": In(1),
                "operands": In(request),
                "lowest_modulus": Out(LIMB_BITS),
                "address": Out(range(self._shape.depth(design.width))),
                "numbers": Out(numbers_layout(self._shape)),
                "bits": Out(range(design.width + 1)),
                "last_limb": Out(range(max(2, self._room))),
                **{name: Out(1) for name in flags},
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        design, operands = self._design, self.operands
        begun = Signal()
        asked = latched(m, "asked_bits", operands.operand_bits, ~begun)
        a, b = delayed(m, "a", operands.a), delayed(m, "b", operands.b)
        scale = delayed(m, "scale", operands.scale) if design.with_scale else self.is_lowest
        arrived = delayed(m, "arrived", self.taken)
        m.d.sync += [
            begun.eq(begun | self.taken),
            self.loaded.eq(self.loaded | operands.last),
            self.is_lowest.eq(self.taken & ~begun),
            self.bits.eq(job_bits(design, asked)),
            self.start.eq(delayed(m, "ending", operands.last)),
        ]

        is_full = Signal()
        with m.If(arrived & ~self.is_lowest):
            with m.If(self.last_limb == self._room - 1):
                m.d.sync += is_full.eq(1)
            with m.Else():
                m.d.sync += self.last_limb.eq(self.last_limb + 1)
        present = delayed(m, "present", arrived)
        self._assemble(m, arrived, {"f": b, "g": a, "e": scale})
        m.d.comb += [
            self.writing.eq(present & ~is_full),
            self.address.eq(self.last_limb >> self._shape.lane_bits),
            self.lowest_modulus.eq(b),
        ]

        faults = [
            self.is_lowest & ~b[0],
            ~at_most(asked, design.width),
            self._is_too_wide(m, a | b, present, is_full),
        ]
        if design.with_scale:
            # The higher limb decides, and equal ones pass the answer on, as do the idle zeros.
            exceeds = Signal(name="scale_exceeds")
            m.d.sync += exceeds.eq(add(scale, ~b, exceeds)[LIMB_BITS])
            faults.append(exceeds & self.start)
        m.d.sync += self.bad.eq(self.bad | Cat(faults).any())
        return m

    def _assemble(self, m: Module, arrived: Value, arrivals: dict[str, Value]) -> None:
        """Puts each limb in its lane. The first of a line empties the others."""
        lanes = self._shape.lanes
        lane = Signal(lanes, name="lane", init=1) if lanes > 1 else Const(1)
        if lanes > 1:
            with m.If(arrived):
                m.d.sync += lane.eq(lane.rotate_left(1))
        for name, limb in arrivals.items():
            line = Signal(LIMB_BITS * lanes, name=f"line_{name}")
            m.d.comb += self.numbers[name].eq(line)
            for is_next, place in zip(lane, pieces(line, LIMB_BITS), strict=True):
                with m.If(arrived & is_next):
                    m.d.sync += place.eq(limb)
                with m.Elif((arrived & lane[0]) | self.start):
                    m.d.sync += place.eq(0)

    def _is_too_wide(self, m: Module, either: Value, present: Value, is_full: Value) -> Value:
        """Two cycles after a limb of a | b arrives, whether it has a bit beyond the job's width."""
        limb, place = delayed(m, "either", either), self.bits[:_LIMB_LOG]
        above = Cat(at_most(place, index) for index in range(LIMB_BITS))
        is_boundary = delayed(
            m, "is_boundary", present & (self.last_limb == self.bits >> _LIMB_LOG)
        )
        is_beyond = Signal()
        m.d.sync += is_beyond.eq(is_beyond | is_boundary | is_full)
        crosses = delayed(m, "crosses", (limb & above).any())
        return (is_boundary & crosses) | (is_beyond & delayed(m, "is_set", limb.any()))
