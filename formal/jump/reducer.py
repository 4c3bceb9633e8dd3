# amaranth: UnusedElaboratable=no
"""The reducer gives the model's ``finish``, for any row in its range."""

from amaranth.hdl import ClockDomain, Const, Module, Mux, Signal, Value
from amaranth.lib.wiring import In

from ...host.sim.netlist import TOP
from ...rtl.jump.reducer import Reducer
from ...rtl.lib.logic import wire
from ...rtl.writer.convert import to_verilog
from ..lib.harness import Harness

# The cycle from which each number holds still. Cycle 0 resets, and cycle 1 starts.
_STILL_FROM = {"b": 0, "a": 1, "f": 1, "d": 2, "m": 2}


def reducer(width: int, *, inverse_only: bool, slowly: bool) -> Harness:
    """From any state with no reduction under way, and for any way of writing the row.

    f is odd with |f| < 2^width. Either −b < d < 2·b, or b is 0, f is positive and d is 0 or 1.
    An inverse-only reducer gets an odd b, and its x matters only if f is ±1.
    """
    unit = Reducer(width, inverse_only=inverse_only, slowly=slowly)
    verilog, shell = _verilog(unit)

    h = Harness(verilog, reach=unit.latency + 2)
    m, cycle = h.m, Signal(range(unit.latency + 3))
    m.d.sync += cycle.eq(cycle + 1)
    given: dict[str, Value] = {"rst": cycle == 0, "start": cycle == 1}
    for name in shell:
        if name.endswith("_pending"):
            given[name] = Const(1)
        elif name in ("a", "b") or name.endswith(("_sum", "_carry")):
            given[name] = _held(h, name, len(shell[name]), cycle <= _STILL_FROM[name[0]])
    copy = h.place("unit", **given)

    def number(name: str) -> Value:
        total = given[f"{name}_sum"] + given[f"{name}_carry"] + 1
        return wire(m, name, total, len(given[f"{name}_sum"])).as_signed()

    f, d, b = number("f"), number("d"), given["b"]
    x, coprime = Mux(f < 0, -d, d), (f == 1) | (f == -1)
    in_range = Mux(b == 0, (f > 0) & (d >= 0) & (d <= 1), (d > -b) & (d < 2 * b))
    excess = wire(m, "excess", Mux(b == 0, 0, (x >= b) - (x < 0) - (x < -b)))
    with m.If(cycle > 0):
        h.claim("done_on_time", copy["done"] == (cycle == unit.latency + 1))
    with m.If((cycle > 2) & f[0] & in_range & (b[0] if inverse_only else 1)):
        h.claim("coprime", copy["coprime"] == coprime)
        with m.If(copy["done"] & (coprime if inverse_only else 1)):
            h.claim("x", copy["x"] == x - excess * b)
            h.cover("two_additions", excess == -2)
            if not inverse_only:
                y = Mux(f < 0, -number("m"), number("m")) + excess * given["a"]
                h.claim("gcd", copy["gcd"] == abs(f))
                h.claim("y", copy["y"] == y[: width + 1])
    return h


def _held(h: Harness, name: str, width: int, loose: Value) -> Value:
    """A word that is free while ``loose`` is high, and then keeps its last value."""
    word = Signal(width, name=f"held_{name}")
    h.m.d.comb += word.eq(Mux(loose, h.free(f"free_{name}", width), h.past(word)))
    return word


def _verilog(unit: Reducer) -> tuple[str, dict[str, Signal]]:
    """A top module around ``unit``, and its ports by name."""
    m, ports = Module(), {}
    m.domains.sync = sync = ClockDomain()
    m.submodules.reducer = unit
    for path, member, inner in unit.signature.flatten(unit):
        name = "_".join(path)
        ports[name] = outer = Signal(len(inner), name=name)
        m.d.comb += inner.eq(outer) if member.flow is In else outer.eq(inner)
    return to_verilog(m, TOP, [sync.clk, sync.rst, *ports.values()]), ports
