"""The chooser gives the model's jump and η, in every cycle of a job."""

from collections.abc import Callable

from amaranth.hdl import Cat, Module, Mux, Value

from ...host.sim.netlist import netlist
from ...model import Design
from ...model.divsteps import Jump, look_up
from ...rtl.jump.terms import encode, jump_layout
from ...rtl.lib.logic import wire
from ...rtl.lib.table import table
from ..lib.harness import Harness


class _Lookup:
    """The model's jump for a signed ``eta`` and a ``ratio`` of g to f, as circuits."""

    def __init__(self, m: Module, eta: Value, ratio: Value) -> None:
        self._m, self._steps, self._ratio = m, len(ratio), ratio
        steps = self._steps
        index = Mux(eta < -steps, 0, Mux(eta >= steps, 2 * steps - 1, eta + steps))
        self._index = wire(m, "index", index, (2 * steps - 1).bit_length())
        self.lines = self.read(lambda jump: encode(steps, jump))

    def read(self, function: Callable[[Jump], int]) -> Value:
        """Any integer that the jump decides."""

        def entry(ratio: int, index: int) -> int:
            return function(look_up(self._steps, index - self._steps, 1, ratio))

        return wire(self._m, "entry", table(entry, [self._ratio, self._index]))


def chooser(design: Design) -> Harness:
    """After a cycle that does not rest, ``jump`` is the model's for η and the registers f and g.

    That is if the jump before was the model's and kept η within the width, so that η has moved as
    in the model. If g is zero, it is so for any η. A load sets η to −K, and its jump is the model's
    for that and a zero g. Since a load also shifts g up, that jump only shifts it back and brings η
    to 0. All this is for the cycles of a job, in which there is no wipe and no store, and from any
    state once each copy of a register has had an edge to agree with it.
    """
    h = Harness(netlist(design).verilog, reach=3)
    m, core, steps = h.m, h.place("core"), design.steps
    load, layout = core["engine.loop.load"], jump_layout(steps)
    jump = core.struct("engine.loop.chooser.jump", layout).as_value()
    next_rows = Cat(
        core.struct(f"engine.loop.chooser.next_jump_{row}", layout[row].shape)
        for row in ("row0", "row1")
    )
    eta = core["engine.loop.chooser.eta"].as_signed()
    f, g = (core[f"engine.loop.fg.{name}_word"][:steps] for name in ("first", "second"))

    ratio = h.free("ratio", steps)
    model = _Lookup(m, eta, ratio)
    moved = Mux(model.read(lambda j: j.negates), -eta, eta) + model.read(lambda j: j.offset)
    follows = ~load & (jump == model.lines) & (abs(moved) <= design.width)
    looks_up = h.past(1) & ~load & ~core["engine.reducer.rest"]
    before = (load, looks_up, follows, moved, next_rows)
    loaded, looked_up, followed, model_eta, announced = map(h.past, before)
    h.assume("in_a_job", ~core.matching(r"engine\.(wipe\d*|loop\.store)").any())

    is_ratio = f[0] & ((ratio * f)[:steps] == g)
    with m.If(Mux(loaded, ratio == 0, looked_up & is_ratio & (followed | (g == 0)))):
        h.claim("jump", (jump == model.lines) & (jump[: len(announced)] == announced))
        h.cover("swap", model.read(lambda j: j.negates))
    with m.If(loaded):
        h.claim("first_eta", eta == -steps)
    with m.If(followed):
        h.claim("eta", eta == model_eta)
        h.cover("far_eta", eta == -design.width)
    return h
