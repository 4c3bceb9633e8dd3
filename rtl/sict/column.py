"""One coefficient of both rows: x, which moves in multiples of B, or y, in multiples of −A."""

from amaranth.hdl import Cat, Module, Mux, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from ..lib.logic import one_hot, wire
from .ring import DigitRing
from .sequencer import TIMING
from .serial import DigitFormat, Serial

#: A bit about each row's coefficient.
ROWS = data.StructLayout({"halved": 1, "kept": 1})

#: What the columns do in one pass. Each line holds still from the first digit to the last.
CONTROLS = data.StructLayout(
    {
        # The difference is kept − halved, and not the other way round.
        "reverse": 1,
        # It takes twice the kept coefficient.
        "double": 1,
        # The modulus is added to it, or subtracted.
        "difference_up": 1,
        "difference_down": 1,
        # The modulus is added to the halved coefficient, to make it even.
        "halved_up": 1,
        # The source of each new coefficient. With none, it is zero.
        "halve_difference": 1,
        "halve_halved": 1,
        "keep_difference": 1,
        "keep_halved": 1,
        "keep_kept": 1,
    }
)


class SerialColumn(wiring.Component):
    """The two coefficients, and three adders::

        halved ──┬──────────────────── + modulus ──┐
                 │                                 ├─ ÷ 2 ─→ halved
                 └─ difference ─────── ± modulus ──┤
        kept ────── (× 2) ─┘                       └─ or either old coefficient ─→ kept

    The kept ring is also the core's output register. In the x column it is the input register
    for A too, since one three-way multiplexer in each place is smaller than two two-way ones.

    Args:
        number: How numbers are cut into digits.
        width: The bits of the operand and of the result.
        is_y: The modulus counts as negative, and the kept ring takes no operand.

    Ports:
        timing: Where the job stands.
        controls: What the column does in this pass.
        controls.reverse: The difference is kept − halved, and not the other way round.
        controls.double: The difference takes twice the kept coefficient.
        controls.difference_up: Adds the modulus to the difference.
        controls.difference_down: Subtracts the modulus from the difference.
        controls.halved_up: Adds the modulus to the halved coefficient, to make it even.
        controls.halve_difference: The new halved coefficient is half of the difference.
        controls.halve_halved: The new halved coefficient is half of the old one, made even.
        controls.keep_difference: The new kept coefficient is the difference.
        controls.keep_halved: The new kept coefficient is the old halved one.
        controls.keep_kept: The kept coefficient stays as it is.
        modulus: The digits of B in the x column. In the y column those of A, which counts as −A.
        starts_at_one: During setup, high for the row whose coefficient is 1 and not 0.
        operand: The x column loads it while the core is idle. The y column ignores it.
        kept: The digits of the kept coefficient. During setup, those of the operand.
        odd: Which coefficients are odd, throughout a pass.
        negative: Which coefficients are negative, throughout a pass.
        result: The whole kept coefficient, once the job is done.
    """

    def __init__(self, number: DigitFormat, width: int, *, is_y: bool) -> None:
        self.is_y = is_y
        self.rings = {row: DigitRing(row, number) for row in ("halved", "kept")}
        super().__init__(
            {
                "timing": In(TIMING),
                "controls": In(CONTROLS),
                "modulus": In(number.digit_bits),
                "starts_at_one": In(ROWS),
                "operand": In(width),
                "kept": Out(number.digit_bits),
                "odd": Out(ROWS),
                "negative": Out(ROWS),
                "result": Out(number.bits),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        phase, beat, controls = self.timing.phase, self.timing.beat, self.controls
        serial = Serial(m, beat)
        halved, kept = self.rings.values()

        def moved(name: str, digit: Value, up: Value, down: Value | int) -> Value:
            plus, minus = (down, up) if self.is_y else (up, down)
            multiple = one_hot([(plus, self.modulus), (minus, ~self.modulus)])
            return serial.add(name, digit, multiple, minus)

        scaled = Mux(controls.double, serial.doubled("twice_kept", kept.digit), kept.digit)
        difference = serial.difference("difference", halved.digit, scaled, reverse=controls.reverse)
        difference = moved("moved", difference, controls.difference_up, controls.difference_down)
        to_halve = [
            (controls.halve_difference, difference),
            (controls.halve_halved, moved("evened", halved.digit, controls.halved_up, 0)),
        ]
        to_keep = [
            (controls.keep_difference, difference),
            (controls.keep_halved, halved.digit),
            (controls.keep_kept, kept.digit),
        ]
        units = phase.setup & beat.first
        even = wire(m, "even", one_hot(to_halve) | Cat(0, units & self.starts_at_one.halved))
        new_kept = wire(m, "new_kept", one_hot(to_keep) | (units & self.starts_at_one.kept))

        halved.write_half(m, even, beat.first)
        load = [] if self.is_y else [(phase.idle, self.operand)]
        held = kept.word[: len(self.operand) + self.is_y]
        kept.write_or(m, new_kept, self.timing.running, (phase.done, held), *load)

        m.d.comb += [self.kept.eq(kept.digit), self.result.eq(kept.word)]
        for row, ring, digit in (("halved", halved, even), ("kept", kept, new_kept)):
            m.d.comb += [
                self.odd[row].eq(serial.for_next_pass(f"{row}_odd", ring.next_is_odd)),
                self.negative[row].eq(serial.for_next_pass(f"{row}_negative", digit[-1])),
            ]
        return m
