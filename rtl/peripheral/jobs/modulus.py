"""An inversion by a built-in modulus, as a peripheral's job."""

from collections.abc import Mapping

from amaranth.hdl import Cat, Module, Mux, Signal, Value

from ....model import Design, Status
from ...lib.logic import documented
from ..control import JobControl
from ..register_file import RegisterFile
from .gcd import GcdBinding


def asks_for_another(design: Design, registers: RegisterFile) -> Value:
    """Whether B or CONFIG asks for another modulus or width than the built-in ones."""
    return registers.b_differs | ~registers.config.operand_bits.matches(0, design.width)


class ModulusBinding(GcdBinding):
    """The engine has no port by which to hear of a bad job, so it runs every job alike.

    The registers then show BAD_OPERANDS and zeros in place of its result.
    """

    def built_in(self) -> dict[str, int]:
        assert self.design.built_in_modulus
        return {"b": self.design.built_in_modulus}

    def window_bits(self) -> dict[str, int]:
        return super().window_bits() | {"b": self.design.width}

    def operands(self, m: Module, registers: RegisterFile) -> dict[str, Value]:
        return self.windows(registers)

    def result(
        self, m: Module, registers: RegisterFile, control: JobControl
    ) -> Mapping[str, Value]:
        excess = Cat(number[self.design.width :] for number in self.windows(registers).values())
        flagged = Signal(name="flagged")
        documented(flagged, "The job's registers held what the core does not take.")
        with m.If(control.starting):
            m.d.sync += flagged.eq(asks_for_another(self.design, registers) | excess.any())

        fields = super().result(m, registers, control)
        return {name: Mux(flagged, 0, value) for name, value in fields.items()} | {
            "status": Mux(flagged, Status.BAD_OPERANDS, fields["status"]),
            "iterations": fields["iterations"],
        }
