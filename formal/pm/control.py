"""The loop takes the model's branch in every iteration. Each proof is an induction over cycles."""

from amaranth.hdl import Cat, Const, Module, Mux, Value, signed

from ...model import Design, pm
from ...model.pm_sizes import delta_bits
from ...rtl.lib.logic import one_hot, wire
from ...rtl.lib.table import table
from ...rtl.pm.decision import max_shift
from ..lib.harness import Copy, Harness
from ..lib.sums import terms
from ..ports.jobs import one_core
from .choice import Choice, columns, select_lines, steps
from .sequencing import ZERO_FLAGS

# Enough cycles for a reset, a request, and the first few iterations.
_REACH = 14


def control(design: Design) -> Harness:
    """In a job whose operands have the parity that the core takes:

    - The select lines are those of the model's branch and k, for the state in the registers.
    - δ starts at zero, and moves as in the model, modulo 2 to ``delta_bits``.
    - The loop loads in the job's first cycle, and then writes no row outside its iterations.

    The solver drives the quotients. This assumes that those of the iterations so far were exact.
    """
    cut = [*steps(design), *ZERO_FLAGS]
    h, core, jobs = one_core(design, induction=1, reach=_REACH, cut=cut)
    m = h.m
    A, B, delta = core["engine.job_a"], core["engine.job_b"], core["engine.loop.control.delta"]
    selects = select_lines(core, design)
    load, iterating = core["engine.loop.load"], h.past(core["engine.loop.run"])
    taken = B[0] if design.inverse_only else A[0] | B[0]

    choice = _model_choice(m, design, core)
    wanted = choice.selects(m)
    kinds = pm.branches(design.even, design.odd)
    change = one_hot(
        (iterating & (choice.branch == index), Const(kind.delta_change, signed(3)))
        for index, kind in enumerate(kinds)
    )
    model_delta = h.past(wire(m, "model_delta", Mux(load, 0, delta + change), delta_bits(design)))

    look_ahead = _look_ahead(m, core, choice, iterating)
    accepted = h.past(core["request_ready"])
    is_asked = jobs.started & taken & iterating & (selects == wanted)
    h.assume("exact_so_far", ~h.past(is_asked & ~_exact_step(m, core, choice)))

    with m.If(jobs.reset_seen & jobs.busy):
        h.claim("loads_first", load == accepted)
        with m.If(~iterating | load):
            h.claim("no_stray_write", ~selects.write_a & ~selects.write_b)
        with m.Elif(taken):
            h.claim("selects", selects == wanted)
            h.cover("widest_shift", choice.has_shift(max_shift(design)) & (choice.k != 0))
            h.cover("delta_negative", delta[-1])
        with m.If(taken & ~load):
            h.claim("delta", delta == model_delta)
            for name, fact in look_ahead.items():
                h.lemma(name, fact)
    return h


def _low_bits(m: Module, design: Design, core: Copy, bits: int) -> list[list[Value]]:
    """The lowest ``bits`` of each column's two rows, in binary."""
    rows = ([column.row(core, row) for row in "ab"] for column in columns(design))
    return [[wire(m, "low", sum(t[:bits] for t in row), bits) for row in pair] for pair in rows]


def _exact_step(m: Module, core: Copy, choice: Choice) -> Value:
    """That the low bits of each column's quotient are right, if its numerator is divisible."""
    design, bits = choice.design, max_shift(choice.design)
    right = []
    for column, rows in zip(columns(design), _low_bits(m, design, core, 2 * bits), strict=True):
        numerator = one_hot((choice.has_source(source), source.of(*rows)) for source in pm.Source)
        if column.sign:
            numerator += column.sign * choice.k * core[column.operand][: 2 * bits]
        numerator = wire(m, "numerator", numerator, 2 * bits)
        parts = terms(core, f"{column.path}.step.quotient_")
        quotient = wire(m, "quotient", sum(part[:bits] for part in parts), bits)
        for s in range(1, bits + 1):
            divides = choice.has_shift(s) & (numerator[:s] == 0)
            right.append(~divides | (quotient == numerator[s : s + bits]))
    return Cat(right).all()


def _look_ahead(m: Module, core: Copy, choice: Choice, iterating: Value) -> dict[str, Value]:
    """That each register of the precomputed control holds what the state says it should."""
    design, A, B = choice.design, core["engine.job_a"], core["engine.job_b"]
    if not design.precomputed_control:
        return {}

    def held(name: str) -> Value:
        return core[f"engine.loop.control.{name}"]

    bits = 2 * max_shift(design)
    low = _low_bits(m, design, core, bits)
    fields = [
        held("decision_use_a") == ~choice.has_source(pm.Source.B),
        held("decision_use_b") == ~choice.has_source(pm.Source.A),
        held("decision_subtract") == choice.has_source(pm.Source.DIFFERENCE),
        held("decision_into_b") == choice.where(lambda branch: branch.into_b),
        Cat(
            choice.has_shift(s) == (held("decision_shift") == s) for s in range(1, bits // 2 + 1)
        ).all(),
        held("offset") == (-choice.k * held("modulus"))[:bits],
    ]
    guide = Mux(B[0], Cat(low[1]), Cat(low[-1]))
    return {
        "windows": Cat(map(held, "abuy")) == Cat(low[0], guide),
        "modulus": held("modulus") == Mux(B[0], B[:bits], -A[:bits])[:bits],
        "decision": (held("decision_active") == iterating) & (~iterating | Cat(fields).all()),
    }


def _model_choice(m: Module, design: Design, core: Copy) -> Choice:
    """What the model's own ``choose`` and ``multiple`` return for the low bits of the state."""
    bits, kinds = max_shift(design), pm.branches(design.even, design.odd)

    def choose(a: int, b: int, negative: int) -> int:
        return kinds.index(pm.choose(a, b, -negative, design.even, design.odd))

    def multiple(shift: int, B: int, A: int, u: int, m: int) -> int:
        return pm.multiple(u, m, A, B, min(shift, bits)) if (A | B) % 2 else 0

    values, *coefficients = _low_bits(m, design, core, bits)
    branch = wire(m, "branch", table(choose, [*values, core["engine.loop.control.delta"][-1]]))
    lines = [(branch == index, kind) for index, kind in enumerate(kinds)]
    shift = wire(m, "shift", one_hot((line, Const(kind.shift)) for line, kind in lines))
    # An inverse-only core has no m. It takes only an odd B, for which the model does not read m.
    sources = [
        wire(m, "source", one_hot((line, kind.source.of(*rows)) for line, kind in lines), bits)
        for rows in (coefficients[0], coefficients[-1])
    ]
    operands = [core[f"engine.job_{name}"][:bits] for name in "ba"]
    return Choice(design, branch, wire(m, "k", table(multiple, [shift, *operands, *sources])))
