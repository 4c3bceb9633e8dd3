# amaranth: UnusedElaboratable=no
"""The short-iteration engine: one job at a time, from request to result."""

from amaranth.hdl import Const, Module, Mux, Signal, Value
from amaranth.lib import data

from ...model import Design, Status
from ..gcd.engine import GcdEngine
from ..gcd.operands import is_malformed
from ..interface import Stored
from ..lib.logic import latched, one_hot, wire
from .column import CONTROLS, SerialColumn
from .ring import DigitRing
from .sequencer import SINGLE_PASSES, PassSequencer
from .serial import DigitFormat
from .values import Values
from .verdict import Verdict


class ShortIterationEngine(GcdEngine):
    """Jin and Miyaji's algorithm on a narrow datapath, at one iteration per pass of the digits.

    An inverse-only core is little more than five shift registers: the two values, their
    coefficients and the modulus. Both coefficients take three more.
    """

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.number = DigitFormat.of(design)
        self.sequencer = PassSequencer(design)
        self.values = Values(self.number, hold_gcd=not design.inverse_only)
        self.verdict = Verdict(self.number)
        self.x = SerialColumn(self.number, design.width, is_y=False)
        self.y = None if design.inverse_only else SerialColumn(self.number, design.width, is_y=True)
        self.max_cycles = self.cycles(design.worst_case())[-1]

    def cycles(self, iterations: int) -> range:
        """One count or, if the core has Montgomery form, the count without it and that with it."""
        plain = (iterations + SINGLE_PASSES) * self.number.digits + 1
        doublings = iterations // self.design.budget.unit if self.design.has_montgomery else 0
        extra = doublings * self.number.digits
        return range(plain, plain + extra + 1, extra or 1)

    @property
    def state(self) -> dict[str, Stored]:
        units: dict[str, Values | SerialColumn | None] = {
            "value": self.values,
            "x": self.x,
            "y": self.y,
        }
        return {
            f"{row}_{field}": Stored(ring.word)
            for field, unit in units.items()
            if unit
            for row, ring in unit.rings.items()
        }

    def build(self, m: Module) -> None:
        self._sequence(m)
        b, b_is_odd = self._take_operands(m)
        blank = self._judge(m, b)
        controls = self._steer(m, b_is_odd, blank)
        m.d.comb += [self.x.controls.eq(controls), self.answer.x.eq(self.x.result)]
        if self.y:
            self._follow_with_y(m, self.y, controls, b, b_is_odd)
            m.d.comb += [self.values.blank.eq(blank), self.answer.gcd.eq(self.values.gcd)]

    def _sequence(self, m: Module) -> None:
        """Places the units, and gives the sequencer the job's options."""
        m.submodules.sequencer = sequencer = self.sequencer
        for name in ("values", "verdict", "x", "y"):
            if unit := getattr(self, name):
                m.submodules[name] = unit
                m.d.comb += unit.timing.eq(sequencer.timing)

        request = self.operands
        m.d.comb += [
            sequencer.operand_bits.eq(request.operand_bits),
            sequencer.montgomery.eq(request.montgomery if self.design.has_montgomery else 0),
            self.finishing.eq(sequencer.finishing),
            self.answer.iterations.eq(sequencer.iterations),
        ]

    def _take_operands(self, m: Module) -> tuple[Value, Value]:
        """Starts the rows as the model does. Returns the digits of B, and whether it is odd."""
        request, timing = self.operands, self.sequencer.timing
        modulus = DigitRing("b", self.number)
        modulus.write_or(m, modulus.digit, timing.running, (timing.phase.idle, request.b))
        a, b = self.x.kept, modulus.digit

        b_is_odd = Const(1)
        if not self.design.inverse_only:
            b_is_odd = latched(m, "b_is_odd", request.b[0], timing.phase.idle)
        m.d.comb += [
            self.values.first_halved.eq(Mux(b_is_odd, a, b)),
            self.values.first_kept.eq(Mux(b_is_odd, b, a)),
            self.x.operand.eq(request.a),
            self.x.modulus.eq(b),
            self.x.starts_at_one.halved.eq(b_is_odd),
            self.x.starts_at_one.kept.eq(~b_is_odd),
        ]
        return b, b_is_odd

    def _judge(self, m: Module, b: Value) -> Value:
        """Gives the result its status. Returns whether this pass must zero the result's numbers."""
        design, request, verdict = self.design, self.operands, self.verdict
        m.d.comb += [
            verdict.refused.eq(is_malformed(design, request)),
            verdict.stray_bits.eq((self.x.kept | b) & self.sequencer.beyond),
            verdict.halved.eq(self.values.halved),
            verdict.kept.eq(self.values.kept),
            self.answer.status.eq(verdict.status),
        ]
        has_numbers = verdict.status == Status.OK
        if not design.inverse_only:
            has_numbers |= verdict.status == Status.NO_INVERSE
        return wire(m, "blank", self.sequencer.timing.phase.reduce & ~has_numbers)

    def _steer(self, m: Module, b_is_odd: Value, blank: Value) -> data.View:
        """The columns' controls: the model's ``step`` in the loop, and simpler passes after it.

        In those the halved row is zero, so the difference is the kept row itself.
        """
        phase, branch, negative = self.sequencer.timing.phase, self.values.branch, self.x.negative
        # The coefficient that moves by an odd operand decides. The other is then even too.
        odd = self.x.odd.as_value()
        halved_odd, kept_odd = Mux(b_is_odd, odd, self.y.odd.as_value()) if self.y else odd

        odd_step, even_step = phase.iterate & branch.odd, phase.iterate & ~branch.odd
        move = Mux(odd_step, halved_odd ^ kept_odd, negative.halved ^ negative.kept)
        move = wire(m, "move", move | phase.double | phase.fold)
        upwards = wire(m, "upwards", Mux(branch.less, negative.kept, negative.halved))
        finishing = phase.double | phase.fold | (phase.reduce & ~blank)

        controls = Signal(CONTROLS)
        m.d.comb += [
            controls.reverse.eq(branch.less),
            controls.double.eq(phase.double & self.design.has_montgomery),
            controls.difference_up.eq(move & upwards),
            controls.difference_down.eq(move & ~upwards),
            controls.halved_up.eq(halved_odd),
            controls.halve_difference.eq(odd_step),
            controls.halve_halved.eq(even_step),
            controls.keep_difference.eq(even_step | finishing),
            controls.keep_halved.eq(odd_step & branch.less),
            controls.keep_kept.eq((odd_step & ~branch.less) | phase.test),
        ]
        return controls

    def _follow_with_y(
        self, m: Module, y: SerialColumn, controls: data.View, b: Value, b_is_odd: Value
    ) -> None:
        """The y column does as x does. If B is 0 then y has no bound, so it ends as zero."""
        timing = self.sequencer.timing
        modulus = DigitRing("a", self.number)
        circling = timing.running & ~timing.phase.setup
        modulus.write(m, one_hot([(timing.phase.setup, self.x.kept), (circling, modulus.digit)]))

        b_is_zero = Signal(reset_less=True)
        m.d.sync += b_is_zero.eq(timing.phase.idle | (b_is_zero & ~b.any()))
        m.d.comb += [
            y.modulus.eq(modulus.digit),
            y.starts_at_one.halved.eq(~b_is_odd),
            y.starts_at_one.kept.eq(b_is_odd),
            y.controls.eq(controls),
            self.answer.y.eq(y.result),
        ]
        with m.If(b_is_zero & timing.phase.reduce):
            m.d.comb += y.controls.keep_difference.eq(0)
