"""From a loop's carry-save row to a binary, fully reduced result."""

from amaranth.hdl import Const, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..lib.adder import SegmentedAdder
from ..lib.carry_save import CarrySave
from ..lib.logic import ALL_SET_LATENCY, all_set, complement


class _Accumulator:
    """A signed binary register, and the statements that start and complete a sum into it."""

    def __init__(self, m: Module, name: str, row: wiring.PureInterface) -> None:
        self._row = CarrySave.at(m, name, row)
        self._terms = CarrySave.signal(m, name, self._row.width)
        m.submodules[f"{name}_adder"] = self._adder = SegmentedAdder(self._row.width)
        m.d.comb += [
            self._adder.a.eq(self._terms.sum),
            self._adder.b.eq(self._terms.carry),
            self._adder.carry_in.eq(self._terms.pending),
        ]
        self.value = self._terms.sum
        self.negative = self.value[-1]

    def load(self) -> list[object]:
        return self._terms.eq(self._row)

    def negate(self) -> list[object]:
        return [self.value.eq(~self.value), self._terms.pending.eq(1)]

    def add(self, word: Value) -> list[object]:
        return [self._terms.carry.eq(word)]

    def subtract(self, word: Value) -> list[object]:
        return [self._terms.carry.eq(complement(word)), self._terms.pending.eq(1)]

    def commit(self) -> list[object]:
        return [self.value.eq(self._adder.sum), self._terms.carry.eq(0), self._terms.pending.eq(0)]


class Finisher(wiring.Component):
    """Turns a row ``±gcd = x·a + y·b`` into binary, with ``gcd ≥ 0`` and ``0 ≤ x < b``.

    The work is done in passes through segmented adders, each of ``pass_cycles`` whether it
    changes anything or not. One resolves the carries, one negates the row if its value is
    negative, and one adds (b, −a) to (x, y) if x is negative.

    Args:
        width: The operands' width.
        inverse_only: Keep x alone, and make it 0 unless the GCD is 1. The row's value is then only
            compared with ±1, and must hold still.
        excess: With 0, the row must have |x| < b, and the time is fixed. Otherwise |x| may reach
            ``excess·b``, and further passes step x down and up until it is in range. If b is zero,
            x must come out positive, and is left as it is.

    Ports:
        start: Reads the row, once after each reset.
        a, b: The operands, which must hold still from ``start`` on.
        row_gcd: The row's value, which is ±gcd, in carry-save form.
        row_x: The row's coefficient of a, in carry-save form.
        row_y: The row's coefficient of b, in carry-save form.
        finishing: High in the cycle before the result is there.
        coprime: With the result, high if the GCD is 1.
        gcd: The magnitude of the row's value.
        x: The reduced coefficient of a.
        y: The coefficient of b that goes with it, in two's complement.
    """

    def __init__(self, width: int, *, inverse_only: bool, excess: int = 0) -> None:
        self.inverse_only = inverse_only
        self.excess = excess
        x_width = width + 1 + excess.bit_length()
        self.pass_cycles = SegmentedAdder.latency_at(x_width) + 2
        # Each test of a whole word has one pass in which to settle.
        assert self.pass_cycles >= ALL_SET_LATENCY
        #: The cycles from the one with ``start`` to the first with the result.
        self.latency = range(3 * self.pass_cycles, 3 * self.pass_cycles + 1)
        if excess:
            self.latency = range(2 * self.pass_cycles + 2, (excess + 4) * self.pass_cycles + 3)

        members = {
            "start": In(1),
            "b": In(width),
            "row_gcd": In(CarrySave.signature(width + 1)),
            "row_x": In(CarrySave.signature(x_width)),
            "finishing": Out(1),
            "coprime": Out(1),
            "x": Out(width),
        }
        if not inverse_only:
            members |= {
                "a": In(width),
                "row_y": In(CarrySave.signature(width + 1)),
                "gcd": Out(width),
                "y": Out(width + 1),
            }
        super().__init__(members)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        x = _Accumulator(m, "x", self.row_x)
        m.d.comb += self.x.eq(x.value)
        row, step_up, step_down = [x], x.add(self.b), x.subtract(self.b)
        if self.inverse_only:
            value = CarrySave.at(m, "value", self.row_gcd)
            negative = all_set(m, "is_minus_one", value.matches(-1))
            m.d.comb += self.coprime.eq(all_set(m, "is_one", value.matches(1)) | negative)
        else:
            gcd, y = _Accumulator(m, "gcd", self.row_gcd), _Accumulator(m, "y", self.row_y)
            m.d.comb += [self.gcd.eq(gcd.value), self.y.eq(y.value)]
            m.d.comb += self.coprime.eq(all_set(m, "is_one", ~(gcd.value ^ 1)))
            row += [gcd, y]
            step_up += y.subtract(self.a)
            step_down += y.add(self.a)
            negative = gcd.negative

        b_is_zero = all_set(m, "b_is_zero", ~self.b) if self.excess else Const(0)
        too_high = ~x.negative & ~b_is_zero
        commit, turn = self._sequence(m, too_high, x.negative)
        with m.If(self.start):
            m.d.sync += [number.load() for number in row]
        with m.If(commit):
            m.d.sync += [number.commit() for number in row]
        with m.If(turn["SIGN"] & negative):
            m.d.sync += [number.negate() for number in row]
        if self.inverse_only:
            with m.If(turn["SIGN"] & ~self.coprime):
                m.d.sync += x.value.eq(0)
        if self.excess:
            with m.If(turn["DOWN"] & too_high):
                m.d.sync += step_down
        with m.If(turn["UP"] & x.negative):
            m.d.sync += step_up
        return m

    def _sequence(
        self, m: Module, too_high: Value, too_low: Value
    ) -> tuple[Signal, dict[str, Signal]]:
        """The line that ends each pass, and for each phase the line on which it acts.

        These drive whole words, so each comes from a register of its own. Decoded from the count
        and the phase, they would set the routed clock period.
        """
        timer = Signal(range(self.pass_cycles))
        next_timer = Signal.like(timer)
        commit = Signal()
        phases = ("SIGN", "DOWN", "UP") if self.excess else ("SIGN", "UP")
        turn = {phase: Signal(name=f"{phase.lower()}_turn") for phase in phases}
        begin_pass = next_timer.eq(self.pass_cycles - 1)
        m.d.sync += [timer.eq(next_timer), commit.eq(next_timer == 1)]

        with m.If(timer != 0):
            m.d.comb += next_timer.eq(timer - 1)
        with m.Else(), m.FSM(name="phase") as fsm:
            with m.State("IDLE"), m.If(self.start):
                m.d.comb += begin_pass
                m.next = "SIGN"

            with m.State("SIGN"):
                m.d.comb += begin_pass
                m.next = phases[1]

            if self.excess:
                with m.State("DOWN"):
                    with m.If(too_high):
                        m.d.comb += begin_pass
                    with m.Else():
                        m.next = "UP"

            with m.State("UP"):
                with m.If(too_low | (not self.excess)):
                    m.d.comb += begin_pass
                with m.If(~too_low | (not self.excess)):
                    m.next = "DONE"

            with m.State("DONE"):
                pass

        m.d.sync += [line.eq(commit & fsm.ongoing(phase)) for phase, line in turn.items()]
        if self.excess:
            with m.If(turn["DOWN"] & ~too_high):
                m.d.sync += turn["UP"].eq(1)
            m.d.comb += self.finishing.eq(turn["UP"] & ~too_low)
        else:
            m.d.comb += self.finishing.eq(commit & fsm.ongoing("DONE"))
        return commit, turn
