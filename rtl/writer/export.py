"""A core or a peripheral as a Verilog file, with a named port for each field."""

from amaranth.hdl import ClockDomain, Module, Shape, Signal, Value
from amaranth.lib.wiring import Component

from ...model import Design, DesignError
from ..engines import make_engine, ports
from ..interface import Port, stream_ports
from ..peripheral.buses import make_peripheral
from ..peripheral.buses.adapter import Adapter
from .convert import to_verilog
from .header import core_header, peripheral_header
from .identifiers import check_module_name


def verilog(design: Design, top: str = "xgcd", *, bus: str = "none", debug: bool = False) -> str:
    """The self-contained Verilog for ``design``. Only the arguments and versions affect the text.

    With a ``bus`` it is a peripheral, to which ``debug`` adds the debug mode.

    Raises:
        DesignError: ``top`` cannot name the module, the bus is unknown, or ``debug`` lacks one.
    """
    if bus != "none":
        adapter = make_peripheral(design, bus, debug=debug)
        check_module_name(top, ["clk", "rst", *(port.name for port in adapter.ports())])
        return peripheral_header(adapter, top) + _bus_verilog(adapter, top)
    if debug:
        raise DesignError("the debug mode needs a bus, since registers control it")
    check_module_name(top, [port.name for port in ports(design)])
    engine = make_engine(design)
    return core_header(engine, top) + stream_verilog(engine, top)


def stream_verilog(engine: Component, top: str) -> str:
    """The module ``top`` around any unit with an engine's two streams. It has no header."""
    m = Module()
    m.domains.sync = sync = ClockDomain()
    m.submodules.engine = engine
    outer = [_expose(m, port, inner) for port, inner in stream_ports(engine).items()]
    return to_verilog(m, top, [sync.clk, sync.rst, *outer])


def _bus_verilog(adapter: Adapter, top: str) -> str:
    m = Module()
    m.domains.sync = sync = ClockDomain()
    m.submodules.bus = adapter
    clock, reset = Signal(name=adapter.CLOCK), Signal(name=adapter.RESET)
    m.d.comb += [sync.clk.eq(clock), sync.rst.eq(reset if adapter.RESET_LEVEL else ~reset)]
    outer = [_expose(m, port, getattr(adapter, port.name)) for port in adapter.ports()[2:]]
    return to_verilog(m, top, [clock, reset, *outer])


def _expose(m: Module, port: Port, inner: Value) -> Signal:
    """The top module's ``port``, joined to ``inner``."""
    outer = Signal(Shape(port.width, port.signed), name=port.name)
    m.d.comb += outer.eq(inner) if port.output else inner.eq(outer)
    return outer
