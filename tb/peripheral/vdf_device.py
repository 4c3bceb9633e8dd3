"""Working a squarer's peripheral from a cocotb test, as firmware would."""

from collections.abc import Mapping
from typing import Any, ClassVar

from ...model.signed import to_signed
from ...model.vdf import core
from ...model.vdf.contract import VdfRequest, VdfResult
from .datasheet import StatusBits, verdict
from .device import WindowDevice

FORM = ("result_a", "result_b", "result_c")


class VdfDevice(WindowDevice[VdfRequest, VdfResult]):
    """A squarer. Its map is written out here so that the generator cannot move it."""

    OFFSETS: ClassVar[Mapping[str, int]] = {
        "id": 0x00, "version": 0x04, "capabilities": 0x08, "max_cycles": 0x0C,
        "command": 0x14, "status": 0x18, "error": 0x1C, "interrupt": 0x28,
        "debug_stop": 0x30, "debug_select": 0x34, "debug_format": 0x38,
        "squarings": 0x40, "progress": 0x48, "cycles": 0x50,
        "a": 0x0400, "b": 0x0800, "discriminant": 0x0C00,
        "result_a": 0x1000, "result_b": 0x1400, "result_c": 0x1800,
        "debug_sum": 0x3000, "debug_carry": 0x3400,
    }  # fmt: skip
    # Enough for a dozen squarings.
    POLLS, rest = 400, 100

    def __init__(self, dut: Any) -> None:
        super().__init__(dut)
        n, half = self.design.width, (self.design.width + 1) // 2
        #: The bits that count in each register.
        self.bits = {name: 32 for name in self.OFFSETS if self.debug or "debug" not in name}
        self.bits |= {"squarings": 64, "progress": 64, "cycles": 64}
        self.bits |= {"discriminant": n, "a": half, "b": half + 1}
        self.bits |= {"result_a": half, "result_b": half + 1, "result_c": n}
        if self.debug:
            self.bits |= {"debug_sum": self.debug_bits, "debug_carry": self.debug_bits}
        self.sizes = {name: -(-bits // 32) for name, bits in self.bits.items()}

    def inputs(self, request: VdfRequest) -> dict[str, int]:
        numbers = {"discriminant": request.discriminant, "a": request.a, "b": request.b}
        return numbers | {"squarings": request.iterations}

    async def outcome(self, besides: int = 0) -> VdfResult:
        """Waits for the job, and reads its result. ERROR must have the causes ``besides`` too."""
        assert await self.wait() & ~StatusBits.INTERRUPT == StatusBits.DONE
        fields = await self.read_many(["error", "progress", *FORM])
        return VdfResult(
            status=verdict(fields["error"], besides),
            a=fields["result_a"],
            b=to_signed(fields["result_b"], 32 * self.sizes["result_b"]),
            c=fields["result_c"],
            iterations=fields["progress"],
        )

    async def finish(self, request: VdfRequest, besides: int = 0) -> VdfResult:
        """The :meth:`outcome` of the running job, which must be the model's for ``request``."""
        result, expected = await self.outcome(besides), core.run(self.design, request)
        assert result == expected, f"{request} gave {result}, and the model {expected}"
        return result
