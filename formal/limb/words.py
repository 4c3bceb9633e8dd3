"""The RAMs' words, of which the other proofs follow just one."""

import re

from amaranth.hdl import Mux, ShapeLike, Signal, Value

from ...host.sim.netlist import netlist
from ...model import Design
from ...model.limb.schedule import ARRANGEMENTS, LIMB_BITS
from ...rtl.lib.logic import wire
from ...rtl.limb.formats import numbers_layout
from ..lib.circuit import FlatCircuit
from ..lib.cycle import GateCycle
from ..lib.errors import NotProvedError, require_cover
from ..lib.verilog import module_name
from .jobs import RAMS
from .timed import TimedCore, implies

# All that a RAM's module may have, without its comments, attributes and spaces.
_PLAIN = (
    "(inputwireclk,inputwirewrite_enable,inputwire{address}write_address,inputwire{word}write_data,"
    "inputwire{address}read_address,outputreg{word}read_data);"
    "reg{word}words[0:{last}];"
    "always@(posedgeclk)if(write_enable)words[write_address]<=write_data;"
    "always@(posedgeclk)read_data<=words[read_address];"
)


def rams(design: Design) -> str:
    """Each RAM's Verilog is an array of the lines, with one plain write and one plain read.

    The covers are that the core uses these very modules: their writes are not tied off, and what
    they read reaches a register.
    """
    verilog, shape = netlist(design).verilog, ARRANGEMENTS[design.multipliers]
    last, widths = (
        shape.depth(design.width) - 1,
        (numbers_layout(shape).size, LIMB_BITS * shape.lanes),
    )
    address = f"[{last.bit_length() - 1}:0]" * (last > 1)
    for ram, width in zip(RAMS, widths, strict=True):
        (body,) = re.findall(rf"(?ms)^module {module_name(ram)}\b(.*?)^endmodule", verilog)
        wanted = _PLAIN.format(address=address, word=f"[{width - 1}:0]", last=last)
        if re.sub(r"//.*|\(\*.*?\*\)|\s", "", body) != wanted:
            raise NotProvedError(f"found that {ram} is no plain array")

    circuit = FlatCircuit(verilog)
    cycle = GateCycle(circuit, {})
    read = cycle.sources(circuit.registers.values())
    for ram in RAMS:
        name = ram.rpartition(".")[2]
        require_cover(f"{name}_written", bool(cycle.sources(circuit[f"{ram}.write_enable"])))
        require_cover(f"{name}_read", not read.isdisjoint(circuit[f"{ram}.read_data"]))
    return f"both are plain arrays of {last + 1} words"


class TrackedLine:
    """The word that each RAM has at one address, which the solver picks. It obeys :func:`rams`.

    A read of the word that the same edge writes gives anything, as it may in a block RAM.

    Attributes:
        line: That address.
        numbers: The word of ``number_ram``.
        modulus: That of ``modulus_ram``.
    """

    def __init__(self, timed: TimedCore, depth: int) -> None:
        self._timed = timed
        self.line = self._from_any("line", range(depth))
        timed.h.assume("line_exists", self.line < depth)
        self.numbers, self.modulus = self._word("number_ram"), self._word("modulus_ram")

    def _word(self, ram: str) -> Value:
        timed = self._timed
        data, shown = timed[f"{ram}.write_data"], timed[f"{ram}.read_data"]
        writes = timed[f"{ram}.write_enable"] & (timed[f"{ram}.write_address"] == self.line)
        word = self._from_any(ram, data.shape(), writes, data)
        was_read = timed.ago((timed[f"{ram}.read_address"] == self.line) & ~writes, 1)
        timed.h.assume(f"{ram}_is_read", implies(was_read, shown == word))
        return word

    def _from_any(
        self, name: str, shape: ShapeLike, writes: Value | int = 0, data: Value | int = 0
    ) -> Value:
        """A register that powers up with any value."""
        h, held = self._timed.h, Signal(shape, name=f"held_{name}")
        value = wire(
            h.m, name, Mux(self._timed.jobs.reset_seen, held, h.free(f"any_{name}", held.shape()))
        )
        h.m.d.sync += held.eq(Mux(writes, data, value))
        return value
