# amaranth: UnusedElaboratable=no
"""The plus-minus engine: one job at a time, from request to result."""

from amaranth.hdl import Const, Module, Signal, Value

from ...model import Design
from ...model.pm_sizes import coefficient_excess
from ..gcd.counter import IterationCounter
from ..gcd.engine import GcdEngine, drive_status
from ..gcd.operands import hold_request
from ..interface import Stored
from ..lib.carry_save import CarrySave
from ..lib.logic import ALL_SET_LATENCY, all_set, wire
from .finisher import Finisher
from .loop import PlusMinusLoop
from .operand_check import OperandCheck

# The cycles from the first with `run` to the one in which the zero tests of the first state count.
# That state is the loop's output until its first iteration ends.
_TEST_DELAY = 1 + ALL_SET_LATENCY


class PlusMinusEngine(GcdEngine):
    """The extended plus-minus algorithm in carry-save form, at one iteration per clock.

    The tests for a zero value are sampled into registers, so their answers trail the loop, which
    runs a few iterations too far. That is harmless: they only halve the zero. The counter trails
    by as much, so ``iterations`` is exact.
    """

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.loop = PlusMinusLoop(design)
        self.check = OperandCheck(design)
        self.counter = IterationCounter(design.budget, design.width)
        self.finisher = Finisher(
            design.width, inverse_only=design.inverse_only, excess=coefficient_excess(design)
        )
        self._start_cycles = self.loop.lead + _TEST_DELAY
        assert self._start_cycles >= OperandCheck.LATENCY
        self.max_cycles = self.cycles(design.worst_case())[-1]

    def cycles(self, iterations: int) -> range:
        # The tests see one state more than there are iterations. Then the finisher starts.
        before = self._start_cycles + iterations + 2
        return range(before + self.finisher.latency.start, before + self.finisher.latency.stop)

    @property
    def state(self) -> dict[str, Stored]:
        rows = {name: getattr(self.loop, name) for name in "".join(self.loop.columns)}
        return {name: Stored(row.sum, row.carry, row.pending) for name, row in rows.items()}

    def build(self, m: Module) -> None:
        m.submodules.loop = loop = self.loop
        m.submodules.check = check = self.check
        m.submodules.counter = counter = self.counter
        m.submodules.finisher = finisher = self.finisher

        # These two phases drive whole words, so each has a register beside the state's.
        idle, loading = Signal(name="idle", init=1), Signal(name="loading")
        m.d.sync += [idle.eq(0), loading.eq(idle)]
        m.d.comb += [loop.load.eq(loading), loop.load_zero.eq(self.wipe)]

        constant_time = self._hold_request(m, idle)
        a_is_zero, b_is_zero = (
            all_set(m, f"{name}_is_zero", CarrySave.at(m, name, getattr(loop, name)).matches(0))
            for name in "ab"
        )
        is_zero = wire(m, "is_zero", a_is_zero | b_is_zero)
        converged, take_a, take_b = (
            Signal(name=name, reset_less=True) for name in ("converged", "take_a", "take_b")
        )
        timer = Signal(range(self._start_cycles), reset_less=True)

        m.d.comb += counter.bits.eq(check.bits)
        m.d.sync += finisher.start.eq(0)
        with m.FSM(name="phase"):
            with m.State("IDLE"):
                m.next = "LOAD"

            with m.State("LOAD"):
                m.d.sync += timer.eq(self._start_cycles - 2)
                m.next = "START"

            with m.State("START"):
                m.d.comb += [loop.run.eq(timer < _TEST_DELAY), counter.restart.eq(1)]
                m.d.sync += timer.eq(timer - 1)
                with m.If(timer == 0):
                    m.next = "ITERATE"

            with m.State("ITERATE"):
                m.d.comb += loop.run.eq(1)
                m.d.sync += [
                    converged.eq(is_zero),
                    take_a.eq(b_is_zero & ~check.bad),
                    take_b.eq(a_is_zero & ~check.bad),
                ]
                with m.If(counter.exhausted | (is_zero & ~constant_time)):
                    m.d.sync += finisher.start.eq(1)
                    m.next = "FINISH"
                with m.Else():
                    m.d.comb += counter.advance.eq(1)

            with m.State("FINISH"):
                pass

        self._finish(m, take_a, take_b)
        self._answer(m, converged)

    def _hold_request(self, m: Module, idle: Value) -> Value:
        """Keeps the request's fields for the whole job, and returns whether it is constant-time."""
        fields = {name: self.operands[name] for name, _ in self.operands.shape()}
        held = hold_request(m, fields, idle)
        m.d.comb += [
            self.loop.operand_a.eq(held["a"]),
            self.loop.operand_b.eq(held["b"]),
            self.check.a.eq(held["a"]),
            self.check.b.eq(held["b"]),
            self.check.operand_bits.eq(held["operand_bits"]),
            self.finisher.b.eq(held["b"]),
        ]
        if not self.design.inverse_only:
            m.d.comb += self.finisher.a.eq(held["a"])
        return held.get("constant_time", Const(self.design.constant_time))

    def _finish(self, m: Module, take_a: Value, take_b: Value) -> None:
        """Gives the finisher the row whose value is not zero, or zeros if the job is flagged."""
        names = {"ab": "gcd", "uy": "x", "mn": "y"}
        for letters in self.loop.columns:
            a, b = (CarrySave.at(m, name, getattr(self.loop, name)) for name in letters)
            last = CarrySave.select(f"last_{names[letters]}", [(take_a, a), (take_b, b)])
            m.d.comb += last.drive(getattr(self.finisher, f"row_{names[letters]}"))

    def _answer(self, m: Module, converged: Value) -> None:
        finisher, result = self.finisher, self.answer
        drive_status(m, result.status, self.check.bad, ~converged, ~finisher.coprime)
        m.d.comb += [
            self.finishing.eq(finisher.finishing),
            result.x.eq(finisher.x),
            result.iterations.eq(self.counter.count),
        ]
        if not self.design.inverse_only:
            m.d.comb += [result.gcd.eq(finisher.gcd), result.y.eq(finisher.y)]
