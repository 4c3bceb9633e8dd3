# amaranth: UnusedElaboratable=no
"""The vdf engine: a jump engine and a machine that runs the squaring program."""

from typing import ClassVar

from amaranth.hdl import Module, Shape, signed, unsigned
from amaranth.lib import data

from ...model import Design, Status
from ...model.vdf.binary import STEPS
from ...model.vdf.contract import SQUARING_BITS, form_bits
from ..arithmetic.machine import Machine
from ..arithmetic.toom import Toom3
from ..interface import Engine, Stored
from ..jump.engine import JumpEngine
from .squaring import SquaringProgram


class VdfEngine(Engine):
    """Squares a form as often as a request asks.

    Ports:
        request.discriminant: The magnitude of the negative discriminant D.
        request.a: The first coefficient of a form of that discriminant, unsigned. The form need
            not be reduced, and the core works out c.
        request.b: The form's second coefficient, signed.
        request.iterations: How many times to square the form. With 0, it is only reduced.
        result.status: 0 OK: all the squarings are done. 1 NO_INVERSE: the form reached has
            gcd(a, b) > 1. 2 BAD_OPERANDS: D is not 1 modulo 4, a is 0, or 4a does not divide
            b² − D. The GCD's bound rules out 3 NOT_CONVERGED.
        result.a: The reduced form's first coefficient, or 0 unless the status is OK.
        result.b: Its second coefficient, signed, or 0 unless the status is OK.
        result.c: Its third coefficient, or 0 unless the status is OK.
        result.iterations: The squarings done. After NO_INVERSE, that form has gcd(a, b) > 1.
        progress: The squarings done so far in this job, or else in the last one. Before the first
            job it may have any value.
    """

    TITLE = "a class-group squaring"
    PUBLIC = True
    OUTPUTS: ClassVar = {"progress": SQUARING_BITS}

    def __init__(self, design: Design) -> None:
        super().__init__(design)
        self.gcd = JumpEngine(
            Design(
                engine="jump",
                width=form_bits(design),
                steps=STEPS,
                inverse_only=True,
                with_scale=True,
                with_step_count=True,
                with_raw_state=True,
            )
        )
        self.program = SquaringProgram(self, self.gcd)
        self.machine = Machine(self.program)
        self.max_cycles = self._longest_silence()

    @staticmethod
    def request_layout(design: Design) -> data.StructLayout:
        fields = {"discriminant": unsigned(design.width), **_form_fields(design)}
        return data.StructLayout(fields | {"iterations": unsigned(SQUARING_BITS)})

    @staticmethod
    def result_layout(design: Design) -> data.StructLayout:
        fields = {"status": Status, **_form_fields(design), "c": unsigned(design.width)}
        return data.StructLayout(fields | {"iterations": unsigned(SQUARING_BITS)})

    def latency_lines(self) -> list[str]:
        return [
            "It depends on the forms. While a job runs, progress counts the squarings,",
            f"and stands still for at most {self.max_cycles}.",
        ]

    def cycles(self, iterations: int) -> range:
        return range(1, (iterations + 1) * self.max_cycles + 1)

    @property
    def state(self) -> dict[str, Stored]:
        return {number.name: Stored(number.value.as_unsigned()) for number in self.program.form}

    def build(self, m: Module) -> None:
        m.submodules.gcd = self.gcd
        m.submodules.machine = self.machine
        result, program = self.answer, self.program
        m.d.comb += [result[number.name].eq(number.value) for number in program.form]
        m.d.comb += [result.status.eq(program.status), result.iterations.eq(program.done)]
        m.d.comb += self.progress.eq(program.done)

    def _longest_silence(self) -> int:
        """A loose bound on the cycles for which the count can stand still, for watchdogs.

        It lets every step wait for the longest product and repeat as often as any division's loop.
        Each step of the reduction shortens b, but for a last few, and takes under 16 cycles.
        """
        program, division = self.program, self.program.division
        digits = -(-program.bits // program.digit_bits)
        slowest_step = Toom3.INTERVAL * digits**2 + Toom3.LATENCY + 6
        repeats = max(division.rounds, program.bits // division.stride + 1)
        gcd = self.gcd.cycles(self.gcd.design.worst_case())[0]
        return len(program.steps) * repeats * slowest_step + 16 * program.bits + 2 * gcd


def _form_fields(design: Design) -> dict[str, Shape]:
    return {"a": unsigned(form_bits(design)), "b": signed(form_bits(design) + 1)}
