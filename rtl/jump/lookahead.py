"""The narrow logic that settles each iteration a cycle before the wide words take it."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...model.divsteps import jumps
from ...model.jump import digits, least_multiple
from ...model.signed import to_signed
from ..lib.logic import delayed, wire
from ..lib.table import table
from .terms import encode, jump_layout, multiples_layout


def _inverse(odd: Value) -> Value:
    """The inverse of ``odd`` modulo ``2**len(odd)``. The lowest bit is taken to be 1."""
    return table(lambda half: pow(2 * half + 1, -1, 1 << len(odd)), [odd[1:]])


class Chooser(wiring.Component):
    """Keeps η, and looks up the next jump from the low bits of the next ``f`` and ``g``.

    A jump is the matrix of K divsteps, and what they do to η.

    Ports:
        load: Makes the next jump one that only divides g by 2^K and brings η to 0. That fills the
            cycle in which a job's first true jump is looked up.
        f, g: The low K bits that the value has in the next cycle.
        next_jump: The select lines of the next cycle's jump.
        next_jump.row0.terms, next_jump.row1.terms: A line for each term of the row (p, q).
        next_jump.row0.corrections, next_jump.row1.corrections: 2^K − p, 2^K − q and 2^K − p − q.
        next_jump.negates: High if the jump inverts the bits of η.
        next_jump.offset: What it then adds to η.
        jump: The lines of ``next_jump``, a cycle later.
    """

    def __init__(self, steps: int, width: int) -> None:
        self.steps, self.width = steps, width
        layout = jump_layout(steps)
        inputs = {"load": In(1), "f": In(steps), "g": In(steps)}
        super().__init__({**inputs, "next_jump": Out(layout), "jump": Out(layout)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        steps, jump = self.steps, self.jump
        # Until g is zero, |η| is at most the width. From then on, no jump depends on η.
        eta = Signal(range(-self.width - 1, self.width + 2), reset_less=True)
        next_eta = wire(m, "next_eta", Mux(jump.negates, ~eta, eta) + jump.offset, eta.shape())
        m.d.sync += eta.eq(Mux(self.load, -steps, next_eta))

        near = next_eta[: (steps - 1).bit_length() + 1]
        upper = next_eta[len(near) - 1 :]
        far = Cat((~upper[-1]).replicate(len(near) - 1), upper[-1])
        clamped = wire(m, "clamped_eta", Mux(upper.all() | ~upper.any(), near, far))
        ratio = wire(m, "ratio", self.g * wire(m, "inverse_f", _inverse(self.f)), steps)

        codes = {case: encode(steps, found) for case, found in jumps(steps).items()}

        def code(reversed_ratio: int, bits: int) -> int:
            value = to_signed(bits, len(near))
            found = int(f"{reversed_ratio:0{steps}b}"[::-1], 2)
            return codes[max(-steps, min(value, steps - 1)), found]

        looked_up = wire(m, "looked_up", table(code, [ratio[::-1], clamped]))
        m.d.comb += self.next_jump.eq(Mux(self.load, codes[-steps, 0], looked_up))
        m.d.comb += jump.eq(delayed(m, "held_jump", self.next_jump.as_value()))
        return m


class MultipleFinder(wiring.Component):
    """Finds the multiples of an operand that make both rows of a column divisible by 2^K.

    Ports:
        load: Makes the multiples zero.
        jump: The select lines of the jump that the column is about to take.
        first, second: The low K bits of the entry that the jump is applied to.
        operand: The operand's low K bits. It must be odd, and have held still for a cycle.
        multiples: A select line for each value but zero of each digit of a row's multiple.
    """

    def __init__(self, steps: int) -> None:
        self.steps = steps
        members = {"load": In(1), "jump": In(jump_layout(steps))}
        members |= {name: In(steps) for name in ("first", "second", "operand")}
        super().__init__(members | {"multiples": Out(multiples_layout(steps))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        steps = self.steps
        inverse = delayed(m, "inverse", _inverse(self.operand))
        for row in (row for row in (0, 1) if digits(steps, row)):
            # Modulo 2^K the corrections are −p and −q. The column settles late, so it comes last.
            corrections = self.jump[f"row{row}"].corrections
            lowest = 1 - row
            weights = (corrections[index][lowest:steps] * inverse for index in (0, 1))
            p, q = (wire(m, f"weight{row}{i}", w, steps - lowest) for i, w in enumerate(weights))
            # Above the least multiple, each digit has its own bits.
            least = least_multiple(steps, row) >> lowest
            total = p * self.first + q * self.second + Const(-least)
            excess = Cat(Const(0, lowest), wire(m, f"excess{row}", total, steps - lowest))
            lines = []
            for digit in digits(steps, row):
                place, low = abs(digit[0]).bit_length() - 1, min(0, *digit)
                bits = excess[place : place + len(digit).bit_length()]
                lines += [bits == (k - low) >> place for k in digit]
            m.d.comb += self.multiples[f"row{row}"].eq(Mux(self.load, 0, Cat(lines)))
        return m
