"""The narrow logic that settles each jump a cycle before the wide words take it."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model import Design
from ...model.divsteps import jumps
from ...model.signed import to_signed
from ..lib.logic import all_equal, copied, wire
from ..lib.products import sum_of_products
from ..lib.table import table
from .ratio import early_places, ratio
from .terms import encode, jump_layout


class Chooser(wiring.Component):
    """Keeps η, and looks up the next jump from the low bits of the next ``f`` and ``g``.

    A jump is the matrix of K divsteps, and what they do to η.

    Ports:
        load: Makes the next jump one that only divides g by 2^K and brings η to 0. That fills the
            cycle in which a job's first true jump is looked up.
        rest: Makes the next jump that one too, whatever f and g are.
        f, g: The low K bits that the value has in the next cycle.
        early_f, early_g: The lowest of those again, for the table's many loads.
        next_jump: The select lines of the next cycle's jump.
        next_jump.row0.terms, next_jump.row1.terms: A line for each term of the row (p, q).
        next_jump.row0.corrections, next_jump.row1.corrections: 2^K − p, 2^K − q and 2^K − p − q.
        next_jump.negates: High if the jump inverts the bits of η.
        next_jump.offset: What it then adds to η.
        jump: The lines of ``next_jump``, a cycle later.
    """

    def __init__(self, design: Design) -> None:
        self.design, steps = design, design.steps
        layout = jump_layout(steps)
        inputs = {"load": In(1), "rest": In(1), "f": In(steps), "g": In(steps)}
        inputs |= {name: In(early_places(steps)) for name in ("early_f", "early_g")}
        super().__init__({**inputs, "next_jump": Out(layout), "jump": Out(layout)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        steps, eta = self.design.steps, self._next_eta(m)
        codes = {case: encode(steps, found) for case, found in jumps(steps).items()}

        def code(reversed_ratio: int, bits: int, is_idle: int) -> int:
            value = max(-steps, min(to_signed(bits, len(eta)), steps - 1))
            found = int(f"{reversed_ratio:0{steps}b}"[::-1], 2)
            return codes[(-steps, 0) if is_idle else (value, found)]

        quotient = ratio(m, self.f, self.g, self.early_f, self.early_g)
        idle = wire(m, "idle", self.load | self.rest)
        looked_up = wire(m, "looked_up", table(code, [quotient[::-1], eta, idle]))
        # Merged with a row's copy, a line would bring that row's loads into the look-ahead.
        (held,) = copied(m, "held_jump", looked_up, 1)
        m.d.comb += [self.next_jump.eq(looked_up), self.jump.eq(held)]
        return m

    def _next_eta(self, m: Module) -> Value:
        """The next η, clamped to the fewest bits that hold −K to K − 1.

        An η that is twice as far out stays beyond them, so only a short sum has to be waited for.
        """
        jump, steps, width = self.jump, self.design.steps, self.design.width
        size = (steps - 1).bit_length() + 1
        # Until g is zero, |η| is at most the width. From then on, no jump depends on η.
        eta = Signal(range(-width - 1, width + 2), reset_less=True)
        turned = wire(m, "turned", Mux(jump.negates, ~eta, eta))
        m.d.sync += eta.eq(Mux(self.load, -steps, turned + jump.offset))

        is_near = wire(m, "is_near", all_equal(eta[size:]))
        near = turned[: size + 1].as_signed()
        if self.design.carry_chains:  # The way into a chain and out is longer than so short a sum.
            terms = (
                wire(m, name, term, size + 2)
                for name, term in (("near", near), ("by", jump.offset))
            )
            moved = sum_of_products(m, "moved", size + 2, addends=terms)
        else:
            moved = wire(m, "moved", near + jump.offset)
        is_negative = wire(m, "is_negative", Mux(is_near, moved[-1], turned[-1]))
        limit = Cat((~is_negative).replicate(size - 1), is_negative)
        fits = is_near & all_equal(moved[size - 1 :])
        return wire(m, "clamped_eta", Mux(fits, moved[:size], limit))
