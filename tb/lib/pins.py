"""An engine's Verilog ports, one clock cycle at a time."""

from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple, Self

from amaranth.hdl import Shape
from cocotb.triggers import Timer

from ...model.signed import to_signed
from ...rtl.engines import engine_class
from .settings import BenchSettings


class Outputs(NamedTuple):
    """What a core shows just before a rising edge. ``result`` is ``None`` unless it is valid."""

    request_ready: bool
    result: dict[str, int] | None


class Pins:
    """The ports of ``dut``, for any kind of job.

    Attributes:
        design: The core's design.
        jobs: How hard to test it.
        random: The source of all choices, seeded by the design.
        request_shapes: The shape of each field of a request.
        storage: The handles of the registers and of the RAMs' words, which power up with noise.
    """

    def __init__(self, dut: Any) -> None:
        settings = BenchSettings.from_environment()
        self.dut, self.design, self.jobs = dut, settings.design, settings.jobs
        self.random = Random(str(self.design))
        self.storage = [location.within(dut) for location in settings.registers]
        self.storage += (word for ram in settings.memories for word in ram.within(dut))
        self._half_period = Timer(5, "ns")
        engine = engine_class(self.design)
        self.request_shapes, self._result = (
            {name: Shape.cast(field.shape) for name, field in layout(self.design)}
            for layout in (engine.request_layout, engine.result_layout)
        )

    @classmethod
    async def start(cls, dut: Any, **options: Any) -> Self:
        """A core that has just powered up."""
        pins = cls(dut, **options)
        await pins.power_up()
        return pins

    async def power_up(self) -> None:
        """Fills the storage with noise, and resets the core for the least time: one cycle."""
        values = [self._noise(len(handle)) for handle in self.storage]
        for handle, value in zip(self.storage, values, strict=True):
            handle.value = value
        await Timer(1, "ns")
        assert self.state() == values, "the registers did not take their power-up values"
        await self.drive(reset=True)

    def state(self) -> list[int]:
        """What the storage holds."""
        return [int(handle.value) for handle in self.storage]

    async def drive(
        self, offer: Mapping[str, int] | None = None, *, ready: bool = False, reset: bool = False
    ) -> Outputs:
        """Drives the inputs while the clock is low, reads the outputs, and raises the clock.

        With no ``offer``, the request's fields are noise. A result that is not valid must be zeros.
        """
        dut = self.dut
        dut.clk.value = 0
        dut.rst.value = reset
        dut.request_valid.value = bool(offer)
        dut.result_ready.value = ready
        for name, shape in self.request_shapes.items():
            value = offer[name] if offer else self.random.getrandbits(shape.width)
            dut[f"request_{name}"].value = value % 2**shape.width if shape.signed else value
        await self._half_period
        result = {}
        for name, shape in self._result.items():
            value = int(dut[f"result_{name}"].value)
            result[name] = to_signed(value, shape.width) if shape.signed else value
        valid = dut.result_valid.value
        assert valid or reset or not any(result.values()), f"there is no result, but {result} shows"
        outputs = Outputs(bool(dut.request_ready.value), result if valid else None)
        dut.clk.value = 1
        await self._half_period
        return outputs

    def _noise(self, bits: int) -> int:
        """Random bits, or else all zeros or all ones, which a wide word would never be by luck."""
        noise = self.random.getrandbits(bits)
        return self.random.choice((noise, noise, 0, 2**bits - 1))
