"""An extended GCD or an inversion, as a peripheral's job."""

from amaranth.hdl import Cat, Module, Mux, Value

from ...lib.logic import at_most, delayed, wire
from ..register_file import RegisterFile
from .binding import JobBinding
from .windows import WindowBinding


class GcdMapBinding(JobBinding):
    """What any integer engine's peripheral offers, wherever its numbers lie."""

    def capabilities(self) -> dict[str, int]:
        design = self.design
        return {
            "width": design.width,
            "constant_time": design.has_bound,
            "variable_time": not design.constant_time,
            "bezout": not design.inverse_only,
            "scale": design.with_scale,
            "step_count": design.with_step_count,
            "raw_state": design.with_raw_state,
            "montgomery": design.has_montgomery,
        }

    def unsupported(self, registers: RegisterFile) -> Value:
        config, has = registers.config, registers.capabilities
        unsupported: Value = ~config.variable_time & ~has.constant_time
        return unsupported | config.montgomery & ~has.montgomery


class GcdBinding(GcdMapBinding, WindowBinding):
    """The job of an integer engine that takes its numbers whole."""

    def request(self, m: Module, registers: RegisterFile) -> dict[str, Value]:
        """Too wide a job gets two even operands, which the engine flags in its usual time."""
        config, width = registers.config, self.design.width
        numbers = {name: getattr(registers, name) for name in ("a", "b")}
        if self.design.with_scale:
            numbers["scale"] = registers.scale
        bits_fit = wire(m, "bits_fit", at_most(config.operand_bits, width))
        excess = Cat(number[width:] for number in numbers.values())
        fits = delayed(m, "fits", bits_fit & ~excess.any())

        fields: dict[str, Value] = {
            **numbers,
            **{name: Cat(numbers[name][0] & fits, numbers[name][1:]) for name in "ab"},
            "operand_bits": Mux(bits_fit, config.operand_bits, 0),
            "constant_time": ~config.variable_time,
            "montgomery": config.montgomery,
        }
        if self.design.with_step_count:
            fields["iterations"] = registers.step_count.iterations
        return fields

    def latency_lines(self) -> list[str]:
        names = {
            "result_iterations": "ITERATIONS",
            "request_montgomery": "CONFIG.MONTGOMERY",
            "request_iterations": "STEP_COUNT",
        }
        lines = [f"  {line}" for line in self.engine.latency_lines()]
        for port, register in names.items():
            lines = [line.replace(port, register) for line in lines]
        return lines
