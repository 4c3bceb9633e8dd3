# amaranth: UnusedElaboratable=no
"""A peripheral's Verilog in a harness, and the names by which the proofs read it."""

from amaranth.hdl import Cat, Const, Mux, Signal, Value

from ...model import Design, Status
from ...model.registers import GCD_REGISTERS, WORD_BITS, WORD_BYTES, Access
from ...model.top_level import TOP
from ...rtl import make_peripheral, verilog
from ..lib.harness import Harness
from ..lib.verilog import flip_flops
from .rules.common import Reset

BLOCK = "bus.peripheral"
ENGINE = f"{BLOCK}.engine"


class PeripheralCopy:
    """One copy of a peripheral. ``device["control.busy"]`` reads a signal of its register block.

    Without ``engine``, the solver drives the engine's outputs, and the claims hold for any engine.
    With ``upsets``, it drives the alarms of a self-check.

    Attributes:
        sizes: The words in each register that is mapped.
        flip_flops: Those of the Verilog that are in the harness, with their initial values.
        stand_ins: The words of the register that a built-in modulus has taken the place of.
            Like ``is_flagged``, they are the harness's own, and :mod:`.built_in` drives them.
        is_flagged: The block is to show BAD_OPERANDS, whatever the engine says of the job.
        read: Like ``write``, ``address``, ``write_data``, ``strobes``, ``read_data``, ``error`` and
            ``stall``, a signal of the neutral bus.
    """

    def __init__(
        self,
        design: Design,
        bus: str,
        *,
        debug: bool,
        engine: bool,
        reach: int,
        induction: int,
        upsets: bool = False,
    ) -> None:
        adapter = make_peripheral(design, bus, debug=debug)
        text = verilog(design, TOP, bus=bus, debug=debug)
        cut = [] if engine else [ENGINE]
        self.design, self.debug = design, debug
        self.h = Harness(
            text, reach=reach, induction=induction, clock=adapter.CLOCK, cut=cut, upsets=upsets
        )
        self.core = self.h.place("core")
        self.reset = Reset(self.h, self.core[adapter.RESET] == adapter.RESET_LEVEL)
        self.sizes: dict[str, int] = adapter.peripheral.sizes
        self.flip_flops = {
            path: initial
            for path, initial in flip_flops(text).items()
            if engine or not path.startswith(f"{ENGINE}.")
        }
        self.stand_ins = {
            name: [Signal(WORD_BITS, name=f"{name}_word{at}") for at in range(self.sizes[name])]
            for name in ["b"] * bool(design.modulus)
        }
        self.is_flagged = Signal(name="is_flagged")
        self.read, self.write = self["bus_read"], self["bus_write"]
        self.address, self.strobes = self["bus_address"], self["bus_strobes"]
        self.may_stall = adapter.peripheral.may_stall
        self.stall = self["bus_stall"] if self.may_stall else Const(0, 1)
        self.write_data = self["bus_write_data"]
        self.read_data, self.error = self["bus_read_data"], self["bus_error"]

    def __getitem__(self, path: str) -> Value:
        return self.core[f"{BLOCK}.{path}"]

    def result(self, name: str) -> Value:
        """A field of the engine's result, as the registers are to show it."""
        value = self[f"engine.result_{name}"]
        if name == "iterations" or not self.design.modulus:
            return value
        return Mux(self.is_flagged, Status.BAD_OPERANDS if name == "status" else 0, value)

    def at(self, name: str, place: int | None = None) -> Value:
        """Whether the neutral bus's address is in the register ``name``, or that word of it."""
        first, words = (0, self.sizes[name]) if place is None else (place, 1)
        start = self.design.job.registers.registers[name].offset + WORD_BYTES * first
        return (self.address >= start) & (self.address < start + WORD_BYTES * words)

    def at_writable(self) -> Value:
        """Whether that address is in a register that takes a write."""
        registers, read_only = self.design.job.registers.registers, (Access.READ, Access.POP)
        return Cat(self.at(n) for n in self.sizes if registers[n].access not in read_only).any()

    def commands(self, name: str) -> Value:
        """Whether the neutral bus is writing a 1 to this field of COMMAND."""
        bit = GCD_REGISTERS["command"][name].offset
        return self.write & self.at("command") & self.write_data[bit] & self.strobes[bit // 8]

    def changed(self, *, in_block: bool) -> dict[str, Value]:
        """Whether each flip-flop of the block, or else of the adapter, is off its initial value."""
        return {
            path: self.core[path] != initial
            for path, initial in self.flip_flops.items()
            if path.startswith(f"{BLOCK}.") == in_block
        }


def field_of(word: Value, register: str, name: str) -> Value:
    """One field of ``word``, which is laid out like ``register``."""
    field = GCD_REGISTERS[register][name]
    return word[field.offset : field.offset + field.width]


def none_of(conditions: dict[str, Value]) -> Value:
    """Whether all of ``conditions`` are false, as they are if there are none."""
    return ~Cat(Const(0, 1), *conditions.values()).any()
