"""Repeated squaring in a class group, as a peripheral's job."""

from typing import ClassVar

from amaranth.hdl import Cat, Module, Value

from ....model.registers import WORD_BITS
from ....model.vdf.contract import form_bits
from ...lib.logic import all_equal, delayed
from ..register_file import RegisterFile
from .windows import WindowBinding


class VdfBinding(WindowBinding):
    """The job of the ``vdf`` engine. It can last for days, so its progress shows."""

    RESULTS: ClassVar = {**{name: f"result_{name}" for name in "abc"}, "iterations": "progress"}

    def capabilities(self) -> dict[str, int]:
        return {"width": self.design.width}

    def cycle_count_limit(self) -> int:
        return (1 << WORD_BITS * self.design.job.registers.registers["cycles"].words) - 1

    def request(self, m: Module, registers: RegisterFile) -> dict[str, Value]:
        """Too wide a job gets an even discriminant, which the engine flags."""
        discriminant, a, b = registers.discriminant, registers.a, registers.b
        half = form_bits(self.design)
        excess = Cat(discriminant[self.design.width :], a[half:])
        sign_is_extended = all_equal(b[half:])
        fits = delayed(m, "fits", sign_is_extended & ~excess.any())
        return {
            "discriminant": Cat(discriminant[0] & fits, discriminant[1:]),
            "a": a,
            "b": b,
            "iterations": registers.squarings,
        }

    def latency_lines(self) -> list[str]:
        most = self.engine.max_cycles
        return [f"  It depends on the numbers. PROGRESS rises, or the job ends, within {most}."]
