"""Running any unit that has an engine's two streams in Verilator, one request after another."""

from collections.abc import Iterator
from contextlib import contextmanager

from amaranth.hdl import Shape
from amaranth.lib.wiring import Component

from ...host.sim.backend import Backend
from ...host.sim.netlist import TOP, Netlist, PayloadField
from ...host.sim.verilator_backend import open_verilator
from ...rtl.writer.export import stream_verilog


@contextmanager
def open_unit(unit: Component, *, max_cycles: int) -> Iterator[Backend]:
    """Simulate ``unit``. A job that takes more than ``max_cycles`` raises ``ToolError``."""
    request, result = (
        tuple(
            PayloadField(name, field.width, Shape.cast(field.shape).signed)
            for name, field in stream.payload.shape()
        )
        for stream in (unit.request, unit.result)
    )
    netlist = Netlist(
        title=type(unit).__name__,
        verilog=stream_verilog(unit, TOP),
        request=request,
        result=result,
        max_cycles=max_cycles,
    )
    with open_verilator(netlist, None, lambda message: None) as backend:
        yield backend
