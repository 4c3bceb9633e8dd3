"""An engine's Verilog ports, one clock cycle at a time."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from cocotb.triggers import Timer

from ...model import Design, Result
from ...model.vdf import VdfResult
from ...rtl import ports
from .verilog import Location

_READERS: Mapping[str, Callable[[dict[str, int]], object]] = {
    "vdf": VdfResult.from_ports,
    "poly": dict,
}


@dataclass(frozen=True)
class Outputs:
    """What a core shows just before a rising edge. ``result`` is ``None`` unless it is valid.

    It is a ``Result``, or for a ``vdf`` core a ``VdfResult``, or for ``poly`` a dictionary.
    """

    request_ready: bool
    result: Any


class Pins:
    """The ports of ``dut``, which was generated from ``design``.

    Attributes:
        request_widths: The bits in each field of a request.
    """

    def __init__(self, dut: Any, design: Design) -> None:
        self._dut = dut
        self._from_ports = _READERS.get(design.engine, Result.from_ports)
        self._half_period = Timer(5, "ns")
        fields = [port for port in ports(design) if not port.name.endswith(("_valid", "_ready"))]
        self._result = [port for port in fields if port.name.startswith("result_")]
        self.request_widths = {
            port.name.removeprefix("request_"): port.width
            for port in fields
            if port.name.startswith("request_")
        }

    async def cycle(
        self, fields: Mapping[str, int], *, valid: bool, ready: bool, reset: bool
    ) -> Outputs:
        """Drives the inputs while the clock is low, reads the outputs, and raises the clock.

        A result that is not valid must be zeros.
        """
        dut = self._dut
        dut.clk.value = 0
        dut.rst.value = reset
        dut.request_valid.value = valid
        dut.result_ready.value = ready
        for name, value in fields.items():
            dut[f"request_{name}"].value = value
        await self._half_period
        result = self._read_result() if dut.result_valid.value else None
        if result is None and not reset:
            shown = [port.name for port in self._result if int(dut[port.name].value)]
            assert not shown, f"there is no result, but {shown} are not zero"
        outputs = Outputs(bool(dut.request_ready.value), result)
        dut.clk.value = 1
        await self._half_period
        return outputs

    def inner(self, location: Location) -> Any:
        """The handle of a signal that the simulator was built to show."""
        return location.within(self._dut)

    def _read_result(self) -> object:
        fields = {}
        for port in self._result:
            value = self._dut[port.name].value
            name = port.name.removeprefix("result_")
            fields[name] = value.to_signed() if port.signed else int(value)
        return self._from_ports(fields)
