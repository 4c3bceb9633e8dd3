# amaranth: UnusedElaboratable=no
"""The reducer gives the model's ``finish``, for any row in its range."""

from amaranth.hdl import Cat, ClockDomain, Const, Module, Mux, Signal, Value
from amaranth.lib import data
from amaranth.lib.wiring import In

from ...host.sim.netlist import TOP
from ...model import Design
from ...model.jump import goes_downward
from ...rtl.jump.borrow_save import BorrowSaveFormat
from ...rtl.jump.loop import formats
from ...rtl.jump.reducer import Reducer
from ...rtl.lib.logic import wire
from ...rtl.writer.convert import to_verilog
from ..lib.harness import Harness

# Cycle 0 resets, and this one starts.
_START = 2


def reducer(design: Design) -> Harness:
    """From any state with no reduction under way, and for any way of writing the row.

    f is odd with |f| < 2^width. Either −b < d < 2·b, or b is 0, f is positive and d is 0 or 1.
    An inverse-only reducer gets an odd b, and its x matters only if f is ±1. Where the multiples go
    downward, −2·b < d < b instead.

    In place of the loop stands what ``loop`` proves of it. A move shows two cycles after it is
    asked for, and is right only modulo 2 to the format's width, so any overflow is here too. Each
    number is written anew with any borrows in each cycle, until the loop rests.
    """
    unit, width = Reducer(design), design.width
    verilog, ports = _verilog(unit)
    end = _START + unit.latency
    h = Harness(verilog, reach=end + 2)
    m, cycle = h.m, Signal(range(end + 3))
    m.d.sync += cycle.eq(cycle + 1)

    a, b = (_constant(h, name, width, cycle) for name in "ab")
    given = {name: Signal.like(ports[name]) for name in ports if name[:2] in ("f_", "d_", "m_")}
    operand = {} if design.inverse_only else {"b": b}
    copy = h.place("unit", rst=cycle == 0, start=cycle == _START, **given, **operand)
    add, subtract, rest = (copy[name] & (cycle > 0) for name in ("add", "subtract", "rest"))
    moves = Signal(range(-end, end), name="moves")
    m.d.sync += moves.eq(moves + h.past(add) - h.past(subtract))
    held = h.past(h.past(rest))

    row, steps = {}, {"f": Const(0), "d": b, "m": -a}
    for letters, form in formats(design).items():
        name = letters[0]
        row[name] = _constant(h, name, form.width, cycle).as_signed()
        is_valid = cycle >= _START + (name != "f")
        number = Cat(given[f"{name}_word"], given[f"{name}_borrows"])
        written = _written(h, name, form, row[name] + moves * steps[name])
        written = Mux(is_valid, written, h.free(f"{name}_before", len(number)))
        m.d.comb += number.eq(Mux(held, h.past(number), written))

    def result(name: str) -> Value:
        return Mux(copy["negate"], ~copy[name], copy[name])

    f, d = row["f"], row["d"]
    x, coprime = Mux(f < 0, -d, d), (f == 1) | (f == -1)
    least, most = (-2 * b, b) if goes_downward(design) else (-b, 2 * b)
    in_range = Mux(b == 0, (f > 0) & (d >= 0) & (d <= 1), (d > least) & (d < most))
    in_range &= f[0] & (abs(f) < 1 << width) & (b[0] if design.inverse_only else 1)
    excess = wire(m, "excess", Mux(b == 0, 0, (x >= b) - (x < 0) - (x < -b)))
    with m.If(cycle > 0):
        h.claim("done_on_time", copy["done"] == (cycle == end))
        h.claim("one_thing_at_a_time", add + subtract + rest <= (cycle >= _START))
    with m.If((cycle >= _START + 2) & in_range):
        h.claim("coprime", copy["coprime"] == coprime)
        with m.If(copy["done"] & (coprime if design.inverse_only else 1)):
            h.claim("x", result("x") == x - excess * b)
            h.cover("two_additions", (excess == -2) & given["d_borrows"].all())
            if not design.inverse_only:
                y = Mux(f < 0, -row["m"], row["m"]) + excess * a
                h.claim("gcd", result("gcd") == abs(f))
                h.claim("y", result("y") == y[: width + 1])
    return h


def _constant(h: Harness, name: str, width: int, cycle: Value) -> Value:
    """A word that the solver picks once."""
    word = Signal(width, name=f"held_{name}")
    h.m.d.comb += word.eq(Mux(cycle == 0, h.free(f"free_{name}", width), h.past(word)))
    return word


def owed(form: BorrowSaveFormat, borrows: Value) -> Value:
    """What a number's ``borrows`` take off its word."""
    return sum(bit.shift_left(at) for bit, at in zip(borrows, form.borrow_places, strict=True))


def _written(h: Harness, name: str, form: BorrowSaveFormat, value: Value) -> Value:
    """A word and any borrows, which stand for ``value`` modulo 2 to the format's width."""
    borrows = h.free(f"free_{name}_borrows", len(form.borrow_places))
    return Cat(wire(h.m, f"{name}_written", value + owed(form, borrows), form.width), borrows)


def _verilog(unit: Reducer) -> tuple[str, dict[str, Signal]]:
    """A top module around ``unit``, and its ports by name."""
    m, ports = Module(), {}
    m.domains.sync = sync = ClockDomain()
    m.submodules.reducer = unit
    for path, member, inner in unit.signature.flatten(unit):
        is_number = isinstance(inner, data.View)
        fields = {(*path, n): inner[n] for n, _ in inner.shape()} if is_number else {path: inner}
        for parts, field in fields.items():
            name = "_".join(parts)
            ports[name] = outer = Signal(len(field), name=name)
            m.d.comb += field.eq(outer) if member.flow is In else outer.eq(field)
    return to_verilog(m, TOP, [sync.clk, sync.rst, *ports.values()]), ports
