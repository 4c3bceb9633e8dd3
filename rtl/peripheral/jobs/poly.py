"""The inversion of a polynomial, as a peripheral's job."""

from amaranth.hdl import Module, Mux, Signal, Value

from ....model import DesignError, Status
from ....model.poly import Ring
from ....model.poly.schedule import Schedule, lane_latency
from ....model.registers import POLY_MAP, WORD_BITS
from ...interface import Engine
from ...lib.logic import latched, wire
from ..control import JobControl
from ..register_file import RegisterFile
from .binding import JobBinding, show_verdict


class PolyBinding(JobBinding):
    """The job of the ``poly`` engine. Its coefficients pass through, and are stored only there."""

    STREAMED = True

    def __init__(self, engine: Engine) -> None:
        super().__init__(engine)
        self.ring = Ring.parse(self.design.ring)
        if engine.max_cycles >> WORD_BITS:
            raise DesignError(
                f"a job of {engine.max_cycles} cycles is more than CYCLES can count: "
                f"a peripheral for this ring needs more lanes than {self.design.lanes}"
            )

    def capabilities(self) -> dict[str, int]:
        return {"degree": self.ring.degree}

    def constants(self) -> dict[str, int]:
        ring, modulus = (POLY_MAP.registers[name] for name in ("ring", "modulus"))
        constant, linear, *middle, _ = self.ring.modulus
        return {
            "ring": ring.word(prime=self.ring.prime, lanes=self.design.lanes),
            "modulus": modulus.word(constant=constant, linear=linear, other_terms=any(middle)),
        }

    def connect_handshakes(self, m: Module, registers: RegisterFile, control: JobControl) -> None:
        request, result = self.engine.request, self.engine.result
        count = Signal(range(self.ring.degree))
        ready = wire(m, "ready", control.starting & ~self.clearing)
        m.d.comb += [
            registers.status.ready.eq(ready),
            registers.operand_ready.eq(ready),
            request.valid.eq(registers.operand_strobes.any()),
            result.ready.eq(registers.result_taken & control.answered),
            control.request_ready.eq(request.valid & (count == self.ring.degree - 1)),
            control.result_valid.eq(result.valid),
        ]
        with m.If(request.valid):
            m.d.sync += count.eq(count + 1)
        with m.If(control.begins):
            m.d.sync += [self.clearing.eq(1), count.eq(0)]

    def connect_data(self, m: Module, registers: RegisterFile, control: JobControl) -> None:
        self._answer(m, registers, control, bad_word=self._ask(m, registers, control))

    def _ask(self, m: Module, registers: RegisterFile, control: JobControl) -> Signal:
        """Passes on OPERAND. Returns whether a word of this job was partial, or too wide.

        The engine cannot be made to flag these, since modulo 2 all that fits its port is a residue.
        """
        request, word = self.engine.request, registers.operand
        bad_word = Signal()
        m.d.comb += request.payload.coefficient.eq(word)
        is_unfit = ~registers.operand_strobes.all() | word[self.ring.bits :].any()
        m.d.sync += bad_word.eq((bad_word & ~control.begins) | (request.valid & is_unfit))
        return bad_word

    def _answer(
        self, m: Module, registers: RegisterFile, control: JobControl, bad_word: Value
    ) -> None:
        """Shows the engine's next coefficient in RESULT, and its status in ERROR."""
        result, shown = self.engine.result, registers.result
        offered = wire(m, "offered", control.answered & result.valid)
        m.d.comb += [
            shown.valid.eq(offered),
            shown.last.eq(offered & result.payload.last),
            shown.coefficient.eq(Mux(offered & ~bad_word, result.payload.coefficient, 0)),
        ]
        # The engine forgets its status with the last coefficient, and ERROR must not.
        status = Mux(bad_word, Status.BAD_OPERANDS, result.payload.status)
        show_verdict(m, registers, control, latched(m, "verdict", status, control.busy))

    def clearing_cycles(self) -> int:
        """STATUS.CLEARING is 0 for a read that acts this many cycles after a wipe or a start."""
        schedule = Schedule.of(self.design)
        return 4 if schedule.is_flat else schedule.word_count + lane_latency(self.ring) + 6

    def latency_lines(self) -> list[str]:
        return [
            f"  Always {self.engine.max_cycles}, from the last write to OPERAND.",
            "",
            f"STATUS.CLEARING ends {self.clearing_cycles()} cycles after a wipe or a start.",
        ]
