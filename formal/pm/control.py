"""The loop takes the model's branch in every iteration. Each proof is an induction over cycles."""

from collections.abc import Callable, Sequence
from itertools import product

from amaranth.hdl import Cat, Const, Module, Mux, Value, signed

from ...host.netlist import netlist
from ...model import Design, pm
from ...rtl.logic import one_hot, wire
from ...rtl.pm.decision import max_shift, selects_layout
from ...rtl.pm.step import needs_triple
from ..harness import Copy, Harness
from ..jobs import Jobs
from ..sums import represents
from .choice import Choice, columns
from .lemmas import figures

# Enough cycles for a reset, a request, and the first few iterations.
_REACH = 14


def control(design: Design) -> Harness:
    """In a job whose operands have the parity that the core takes:

    - The select lines are those of the model's branch and k, for the state in the registers.
    - δ starts at zero, and moves as in the model.
    - The loop loads in the job's first cycle, and then writes no row outside its iterations.

    With a factor of 8, this assumes what :func:`triples` proves.
    """
    h = Harness(netlist(design).verilog, induction=3, reach=_REACH)
    m, core = h.m, h.place("core")
    jobs = Jobs(h, design, core)
    A, B, delta = core["engine.job_a"], core["engine.job_b"], core["engine.loop.control.delta"]
    selects = selects_layout(design)(core["engine.loop.control.selects"])
    load, iterating = core["engine.loop.load"], h.past(core["engine.loop.run"])
    taken = B[0] if design.inverse_only else A[0] | B[0]

    choice = _model_choice(m, design, core)
    wanted = choice.selects(m)
    kinds = pm.branches(design.even, design.odd)
    change = one_hot(
        (iterating & (choice.branch == index), Const(kind.delta_change, signed(3)))
        for index, kind in enumerate(kinds)
    )
    model_delta = h.past(wire(m, "model_delta", Mux(load, 0, delta + change), len(delta)))

    windows_match = _windows_match(m, design, core) if design.precomputed_control else Const(1)
    accepted = h.past(core["request_ready"])

    with m.If(jobs.reset_seen & jobs.busy):
        h.claim("loads_first", load == accepted)
        with m.If(~iterating | load):
            h.claim("no_stray_write", ~selects.write_a & ~selects.write_b)
        with m.Elif(taken):
            h.claim("selects", selects == wanted)
            h.cover("widest_shift", choice.has_shift(max_shift(design)) & (choice.k != 0))
            h.cover("delta_negative", delta[-1])
        with m.If(iterating):
            for column in columns(design)[1:] if needs_triple(design) else ():
                low = slice(2 * max_shift(design))
                tripled = (3 * core[column.operand][low])[low]
                h.assume(f"{column.name}_triple", core[f"{column.path}.triple"][low] == tripled)
        with m.If(taken & ~load):
            h.claim("delta", delta.as_unsigned() == model_delta)
            h.lemma("windows", windows_match)
    return h


def triples(design: Design) -> Harness:
    """With a factor of 8, a column's ``triple`` is three times its operand in each iteration."""
    settling = figures(design).loop.columns["uy"].settling
    h = Harness(netlist(design).verilog, induction=settling + 1, reach=_REACH)
    core = h.place("core")
    jobs = Jobs(h, design, core)
    iterating = h.past(core["engine.loop.run"])
    with h.m.If(jobs.reset_seen & jobs.busy & iterating):
        for column in columns(design)[1:]:
            operand, triple = core[column.operand], core[f"{column.path}.triple"]
            width = max(len(triple), len(operand) + 2)
            words = [wire(h.m, "word", operand.shift_left(s), width) for s in (0, 1)]
            h.claim(f"{column.name}_triple", represents(h.m, [*words, Const(0)], triple).all())
            h.cover(f"{column.name}_top_bit", triple[len(operand) + 1])
    return h


def _low_bits(m: Module, design: Design, core: Copy, bits: int) -> list[list[Value]]:
    """The lowest ``bits`` of each column's two rows, in binary."""
    rows = ([column.row(core, row) for row in "ab"] for column in columns(design))
    return [[wire(m, "low", sum(t[:bits] for t in row), bits) for row in pair] for pair in rows]


def _windows_match(m: Module, design: Design, core: Copy) -> Value:
    """That the control's own registers hold the low bits of the values, and of the guide to k."""
    low = _low_bits(m, design, core, 2 * max_shift(design))
    guide = Mux(core["engine.job_b"][0], Cat(low[1]), Cat(low[-1]))
    return Cat(core[f"engine.loop.control.{name}"] for name in "abuy") == Cat(low[0], guide)


def _model_choice(m: Module, design: Design, core: Copy) -> Choice:
    """What the model's own ``choose`` and ``multiple`` return for the low bits of the state."""
    bits, kinds = max_shift(design), pm.branches(design.even, design.odd)

    def choose(a: int, b: int, negative: int) -> int:
        return kinds.index(pm.choose(a, b, -negative, design.even, design.odd))

    def multiple(shift: int, B: int, A: int, u: int, m: int) -> int:
        return pm.multiple(u, m, A, B, min(shift, bits)) if (A | B) % 2 else 0

    values, *coefficients = _low_bits(m, design, core, bits)
    branch = wire(m, "branch", _table(choose, [*values, core["engine.loop.control.delta"][-1]]))
    lines = [(branch == index, kind) for index, kind in enumerate(kinds)]
    shift = wire(m, "shift", one_hot((line, Const(kind.shift)) for line, kind in lines))
    # An inverse-only core has no m. It takes only an odd B, for which the model does not read m.
    sources = [
        wire(m, "source", one_hot((line, kind.source.of(*rows)) for line, kind in lines), bits)
        for rows in (coefficients[0], coefficients[-1])
    ]
    operands = [core[f"engine.job_{name}"][:bits] for name in "ba"]
    return Choice(design, branch, wire(m, "k", _table(multiple, [shift, *operands, *sources])))


def _table(function: Callable[..., int], arguments: Sequence[Value]) -> Value:
    """``function`` of unsigned ``arguments`` as a circuit, from its value at every point."""

    def tree(results: list[int], bits: Value) -> Value:
        if len(set(results)) == 1:
            return Const(results[0])
        low, high = results[::2], results[1::2]
        if low == high:
            return tree(low, bits[1:])
        return Mux(bits[0], tree(high, bits[1:]), tree(low, bits[1:]))

    # The first argument changes fastest, as in the number that `Cat` makes of them.
    points = product(*(range(1 << len(argument)) for argument in reversed(arguments)))
    return tree([function(*reversed(point)) for point in points], Cat(arguments))
