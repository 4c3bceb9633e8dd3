"""Running one unit of an engine by itself."""

from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any

from amaranth.hdl import ClockDomain, Elaboratable, Module, Shape
from amaranth.lib.wiring import Component
from amaranth.sim import Simulator, SimulatorContext

from ...host.sim.backend import Backend
from ...host.sim.netlist import Netlist, PayloadField
from ...host.sim.verilator_backend import open_verilator
from ...model.top_level import TOP
from ...rtl.writer.convert import to_verilog
from ...rtl.writer.top import TopLevel


def simulate(
    unit: Elaboratable, bench: Callable[[SimulatorContext], Coroutine[Any, Any, None]]
) -> None:
    """Run ``bench`` on ``unit`` in Amaranth's simulator, with a clock."""
    m = Module()
    m.domains.sync = ClockDomain()
    m.submodules.unit = unit
    simulator = Simulator(m)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()


@contextmanager
def open_unit(unit: Component, *, max_cycles: int) -> Iterator[Backend]:
    """Simulate ``unit``, which has an engine's two streams, in Verilator.

    A job that takes more than ``max_cycles`` raises ``ToolError``.
    """
    request, result = (
        tuple(
            PayloadField(name, field.width, Shape.cast(field.shape).signed)
            for name, field in stream.payload.shape()
        )
        for stream in (unit.request, unit.result)
    )
    level = TopLevel(unit)
    netlist = Netlist(
        title=type(unit).__name__,
        verilog=to_verilog(level.elaborate(), TOP, level.signals),
        request=request,
        result=result,
        max_cycles=max_cycles,
    )
    with open_verilator(netlist, None, lambda message: None) as backend:
        yield backend
