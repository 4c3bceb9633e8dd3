"""A peripheral as a Verilog file, under a comment on its use."""

from amaranth.hdl import ClockDomain, Module, Signal
from amaranth.lib.wiring import Out

from ..interface import Port
from ..writer.convert import to_verilog
from ..writer.header import comment, port_lines, title_lines
from ..writer.identifiers import check_module_name
from .buses.adapter import Adapter


def ports(adapter: Adapter) -> list[Port]:
    """The Verilog ports in order: clock, reset, the bus and the interrupt."""
    return [
        *(Port(name, 1, output=False) for name in (adapter.CLOCK, adapter.RESET)),
        *(
            Port(name, len(getattr(adapter, name)), member.flow == Out)
            for name, member in adapter.signature.members.items()
        ),
    ]


def peripheral_verilog(adapter: Adapter, top: str) -> str:
    """The self-contained Verilog for ``adapter``, as the module ``top``."""
    check_module_name(top, ["clk", "rst", *(port.name for port in ports(adapter))])
    m = Module()
    m.domains.sync = sync = ClockDomain()
    m.submodules.bus = adapter
    outer = {port.name: Signal(port.width, name=port.name) for port in ports(adapter)}
    m.d.comb += [
        sync.clk.eq(outer[adapter.CLOCK]),
        sync.rst.eq(outer[adapter.RESET] if adapter.RESET_LEVEL else ~outer[adapter.RESET]),
    ]
    for name, member in adapter.signature.members.items():
        inner = getattr(adapter, name)
        m.d.comb += outer[name].eq(inner) if member.flow == Out else inner.eq(outer[name])
    return _header(adapter, top) + to_verilog(m, top, list(outer.values()))


def _header(adapter: Adapter, top: str) -> str:
    peripheral, job = adapter.peripheral, adapter.peripheral.job
    version = f"{job.MAP.major}.{job.MAP.minor}"
    level = "high" if adapter.RESET_LEVEL else "low"
    lines = [
        *title_lines(top, f"{job.TITLE} for {adapter.TITLE}", peripheral.design),
        "",
        f"Ports (one clock, a synchronous active-{level} reset, and a level interrupt):",
        *port_lines(ports(adapter)),
        "",
        f"Registers (map {version}), with their byte offsets and 32-bit words:",
        *(
            f"  0x{job.MAP.registers[name].offset:04X} {words:3} {name.upper()}"
            for name, words in peripheral.sizes.items()
        ),
        "",
    ]
    if peripheral.debug:
        numbers = (f"{index} {name}" for index, name in enumerate(peripheral.engine.state))
        lines += [f"DEBUG_SELECT: {', '.join(numbers)}.", ""]
    lines += ["Latency, as CYCLES counts it:", *job.latency_lines()]
    return comment(lines)
