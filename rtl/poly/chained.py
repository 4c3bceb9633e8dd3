"""Rows in RAM that take several steps in each pass."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value

from ...model.poly.schedule import CHAIN_START
from ..lib.logic import delayed, delayed_by, wire
from ..lib.ram import Ram
from .chain import PassChooser, through_stages
from .lanes import Lanes
from .ram_rows import RamRows
from .sweep import Sweep


class ChainedRows(RamRows):
    """Each pass sends the rows' words through a chain of stages, one for each of its s steps.

    ======== ==================================================================================
    Cycle    For one word
    ======== ==================================================================================
    0        The sweep gives its address.
    1        The RAMs answer.
    2        It is in ``a`` and ``b``. From the first word, the chooser starts to decide.
    4 + i    It enters stage i, counted from 0.
    4 + s    It is written back.
    ======== ==================================================================================

    The stages hold zeros until the first pass, so clearing and loading write past them.
    """

    def elaborate(self, platform: object) -> Module:
        m = Module()
        schedule, width = self.schedule, self.ring.bits * self.lanes
        m.submodules.sweep = sweep = Sweep(schedule)
        m.submodules.chooser = chooser = PassChooser(schedule)
        m.submodules.upper = upper = Ram(width=width, depth=sweep.depth)
        m.submodules.lower = lower = Ram(width=width, depth=sweep.depth)

        passing = wire(m, "passing", sweep.sweeping & ~sweep.clearing)
        wanted = delayed_by(m, "wanted", passing | sweep.unloading, 1)
        a = delayed(m, "a", Mux(wanted, upper.read_data, 0))
        b = delayed(m, "b", Mux(wanted, lower.read_data, 0))
        m.d.comb += [
            upper.read_address.eq(sweep.address),
            lower.read_address.eq(sweep.address),
            chooser.first.eq(delayed_by(m, "first", passing & (sweep.address == 0), 2)),
            chooser.upper_start.eq(a),
            chooser.lower_start.eq(b),
            chooser.closing.eq(sweep.unloading),
            self.invertible.eq(chooser.invertible),
        ]
        new_upper, new_lower = through_stages(m, schedule, chooser, a, b)
        loaded, filled = self._ports(m, sweep, a, chooser.factor)

        latency = CHAIN_START + schedule.steps
        returning = delayed_by(m, "returning", passing, latency)
        returned = delayed_by(m, "address", sweep.address, latency)
        address = wire(m, "write_address", Mux(returning, returned, sweep.address))
        writing = wire(m, "writing", returning | sweep.clearing)
        first_upper = self._word(self.first_upper, sweep.address, sweep.clearing)
        first_lower = self._word(self.first_lower, sweep.address, sweep.clearing | sweep.loading)
        m.d.comb += [
            upper.write_enable.eq(writing),
            upper.write_address.eq(address),
            upper.write_data.eq(new_upper | first_upper),
            lower.write_enable.eq(writing | filled),
            lower.write_address.eq(address),
            lower.write_data.eq(Mux(sweep.loading, loaded, new_lower) | first_lower),
        ]
        return m

    def _ports(self, m: Module, sweep: Sweep, a: Value, scale: Value) -> tuple[Value, Value]:
        """Loads and unloads. Returns the operand's word, and when that is full."""
        bits = self.ring.bits
        word = Signal(len(a), reset_less=True)
        shift, fetch, filled = self._transfer(m, sweep)
        shifted = wire(m, "shifted", Cat(word[bits:], Mux(self.push, self.coefficient, 0)))
        with m.If(fetch):
            m.d.sync += word.eq(a)
        with m.Elif(shift):
            m.d.sync += word.eq(shifted)

        m.submodules.scaler = scaler = Lanes(self.ring, 1)
        m.d.comb += [
            scaler.next_factor.eq(scale),
            scaler.a.eq(word[:bits]),
            self.inverse.payload.eq(scaler.sums),
        ]
        return shifted, filled
