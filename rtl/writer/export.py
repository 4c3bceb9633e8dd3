"""An engine as a Verilog file: one named port for each field, under a comment on its use."""

from amaranth.hdl import ClockDomain, Module, Shape, Signal
from amaranth.lib.wiring import Component

from ...model import Design, DesignError, Status
from ..engines import make_engine, ports
from ..interface import Engine, stream_ports
from ..peripheral import make_peripheral
from ..peripheral.export import peripheral_verilog
from .convert import to_verilog
from .header import comment, port_lines, title_lines
from .identifiers import check_module_name


def verilog(design: Design, top: str = "xgcd", *, bus: str = "none", debug: bool = False) -> str:
    """The self-contained Verilog for ``design``. Only the arguments and versions affect the text.

    With a ``bus`` it is a peripheral, to which ``debug`` adds the debug mode.

    Raises:
        DesignError: ``top`` cannot name the module, the bus is unknown, or ``debug`` lacks one.
    """
    if bus != "none":
        return peripheral_verilog(make_peripheral(design, bus, debug=debug), top)
    if debug:
        raise DesignError("the debug mode needs a bus, since registers control it")
    check_module_name(top, [port.name for port in ports(design)])
    engine = make_engine(design)
    return _header(engine, top) + stream_verilog(engine, top)


def stream_verilog(engine: Component, top: str) -> str:
    """The module ``top`` around any unit with an engine's two streams. It has no header."""
    m = Module()
    m.domains.sync = sync = ClockDomain()
    m.submodules.engine = engine

    inner = {"clk": sync.clk, "rst": sync.rst}
    for name in ("request", "result"):
        stream = getattr(engine, name)
        inner |= {f"{name}_valid": stream.valid, f"{name}_ready": stream.ready}
        inner |= {f"{name}_{field}": stream.payload[field] for field, _ in stream.payload.shape()}

    outer = [sync.clk, sync.rst]
    layouts = (engine.request.payload.shape(), engine.result.payload.shape())
    for port in stream_ports(*layouts)[len(outer) :]:
        signal = Signal(Shape(port.width, port.signed), name=port.name)
        m.d.comb += signal.eq(inner[port.name]) if port.output else inner[port.name].eq(signal)
        outer.append(signal)
    for name, member in engine.signature.members.items():
        if member.is_port:
            outer.append(Signal(member.shape, name=name))
            m.d.comb += outer[-1].eq(getattr(engine, name))
    return to_verilog(m, top, outer)


def _header(engine: Engine, top: str) -> str:
    names = {port.name for port in ports(engine.design)}
    lines = [
        *title_lines(top, engine.TITLE, engine.design),
        "",
        "Ports (one clock, a synchronous active-high reset, and two valid/ready streams):",
        *port_lines(ports(engine.design)),
        "",
        "result_status: " + ", ".join(f"{status.value} {status.name}" for status in Status) + ".",
        *(f"{name}: {note}" for name, note in engine.NOTES.items() if name in names),
        "The result's fields are 0 unless result_valid is high.",
        "Nothing is transferred while rst is high, whatever the handshake shows.",
        "",
        "Latency, in clock edges from accepting a request to offering its result:",
        *(f"  {line}" for line in engine.latency_lines()),
    ]
    return comment(lines)
