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
            "built_in": bool(design.built_in_modulus),
            "self_check": design.self_check,
        }

    def unsupported(self, registers: RegisterFile) -> Value:
        config, has = registers.config, registers.capabilities
        unsupported: Value = ~config.variable_time & ~has.constant_time
        return unsupported | config.montgomery & ~has.montgomery


class GcdBinding(GcdMapBinding, WindowBinding):
    """The job of an integer engine that takes its numbers whole."""

    def windows(self, registers: RegisterFile) -> dict[str, Value]:
        """The whole words of each number of the engine's request."""
        ports = self.engine.request_layout(self.design).members
        return {name: getattr(registers, name) for name in ("a", "b", "scale") if name in ports}

    def operands(self, m: Module, registers: RegisterFile) -> dict[str, Value]:
        """Too wide a job gets two even operands, which the engine flags in its usual time."""
        config, width, numbers = registers.config, self.design.width, self.windows(registers)
        bits_fit = wire(m, "bits_fit", at_most(config.operand_bits, width))
        excess = Cat(number[width:] for number in numbers.values())
        fits = delayed(m, "fits", bits_fit & ~excess.any())
        return {
            **numbers,
            **{name: Cat(numbers[name][0] & fits, numbers[name][1:]) for name in "ab"},
            "operand_bits": Mux(bits_fit, config.operand_bits, 0),
        }

    def request(self, m: Module, registers: RegisterFile) -> dict[str, Value]:
        fields: dict[str, Value] = {
            **self.operands(m, registers),
            "constant_time": ~registers.config.variable_time,
            "montgomery": registers.config.montgomery,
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
