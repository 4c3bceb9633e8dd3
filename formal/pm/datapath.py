"""Each branch of the loop computes its equation, and meets the preconditions of its shift."""

from functools import partial

from amaranth.hdl import Cat, Mux, Value, signed

from ...host.sim.netlist import netlist
from ...model import Design
from ...model.pm import Source, branches, start
from ...model.pm_sizes import coefficient_bits, value_bits
from ...rtl.lib.logic import one_hot, wire
from ...rtl.lib.shift import GUARD_BITS
from ...rtl.lib.table import table
from ...rtl.pm.decision import max_shift, multiples, quotients
from ..lib.harness import Copy, Harness
from ..lib.sums import congruent, implies_by_places, represents, terms, when
from .choice import Choice, ColumnSignals, columns, select_lines, steps

# What `ColumnStep` calls each source.
_SOURCES = {Source.A: "a", Source.B: "b", Source.SUM: "a_plus_b", Source.DIFFERENCE: "a_minus_b"}


def datapath(design: Design) -> Harness:
    """For any branch, any multiple k and any contents of the core's registers, in each column:

    - The branch's shift gets the numerator, source ± k·operand, modulo the column's width.
    - If the numerator is divisible and within the model's bound, the quotient is exact.
    - Short of a wipe, a row takes the quotient, or at a load the model's first value, or stays.
    """
    h = Harness(netlist(design).verilog)
    core = h.place("core")
    choice = Choice(
        design,
        branch=h.free("branch", range(len(branches(design.even, design.odd)))),
        k=h.free("k", signed(max_shift(design) + 1)),
    )
    exists = choice.where(lambda _: True) & choice.k.matches(0, *multiples(design))
    selected = select_lines(core, design) == choice.selects(h.m)
    asked = wire(h.m, "asked", exists & selected)
    for column in columns(design):
        source, shifted = _route(h, core, column, choice)
        with h.m.If(asked):
            _source(h, core, column, choice)
            multiple = _multiple(h, core, column, choice) if column.sign else []
            whole = congruent(h.m, len(source[0]), source + multiple, shifted)
            h.claim_places(f"{column.name}_numerator", whole)
            _quotient(h, core, column, choice, shifted)
        with h.m.If(~core["engine.wipe"]):
            for row in "ab":
                _update(h, core, design, column, row)
    return h


def registers(design: Design) -> Harness:
    """Short of a wipe, only an idle core changes its operands."""
    h = Harness(netlist(design).verilog, cut=steps(design))
    core = h.place("core")
    taken = Cat(core.next(f"engine.job_{name}") for name in "ab")
    offered, held = (Cat(core[f"{place}_{n}"] for n in "ab") for place in ("request", "engine.job"))
    with h.m.If(~core["engine.wipe"]):
        h.claim_places("follow", ~(taken ^ Mux(core["engine.idle"], offered, held)))
        h.cover("written", taken != 0)
    return h


def _name(design: Design, source: Source) -> str:
    return _SOURCES[source] if design.late_selects else "first_with_second"


def _number(core: Copy, column: ColumnSignals, choice: Choice, name: str) -> list[Value]:
    """The carry-save number that the column's ``ColumnStep`` calls ``name``.

    A shift infers the pending bit, so a number that only shifts may have no wire for it. The claims
    hold with the bit that is given here, and need no more than that there is one.
    """
    if name in ("a", "b"):
        return column.row(core, name)
    words = (core[f"{column.path}.step.{name}_{part}"] for part in ("sum", "carry"))
    return [*words, choice.has_source(Source.DIFFERENCE)]


def _takes_away(column: ColumnSignals, choice: Choice) -> Value:
    """Whether the column's multiple is negative, which leaves a bit pending in its numerator."""
    return choice.k < 0 if column.sign > 0 else choice.k > 0


def _route(h: Harness, core: Copy, column: ColumnSignals, choice: Choice) -> list[list[Value]]:
    """The branch's own source, and the number that reaches its own shift."""
    options = []
    for source, shift in quotients(choice.design):
        name = _name(choice.design, source)
        numerator = f"{name}_aligned" if column.sign else name
        unit = f"{column.path}.step.{numerator}_over_{1 << shift}"
        # The shift has no port for the pending bit, which it infers.
        shifted = [
            core[f"{unit}.i_sum"],
            core[f"{unit}.i_carry"],
            _takes_away(column, choice) if column.sign else _number(core, column, choice, name)[2],
        ]
        line = choice.has_source(source) & choice.has_shift(shift)
        options.append([(line, part) for part in _number(core, column, choice, name) + shifted])
    chosen = [wire(h.m, "routed", one_hot(part)) for part in zip(*options, strict=True)]
    return [chosen[:3], chosen[3:]]


def _source(h: Harness, core: Copy, column: ColumnSignals, choice: Choice) -> None:
    a, b = (column.row(core, row) for row in "ab")
    sides = {
        Source.A: (a, []),
        Source.B: (b, []),
        Source.SUM: (a + b, []),
        Source.DIFFERENCE: (a, b),
    }
    for source in dict.fromkeys(source for source, _ in quotients(choice.design)):
        added, taken = sides[source]
        built = _number(core, column, choice, _name(choice.design, source))
        with h.m.If(choice.has_source(source)):
            equal = congruent(h.m, len(a[0]), added, taken + built)
            h.claim_places(f"{column.name}_source_{_SOURCES[source]}", equal)


def _multiple(h: Harness, core: Copy, column: ColumnSignals, choice: Choice) -> list[Value]:
    """The word and the bit that the step adds to its source."""
    word, bit = core[f"{column.path}.step.multiple"], _takes_away(column, choice)
    options = []
    for k in multiples(choice.design):
        # `triples.py` proves that this register holds three times the operand.
        if abs(k) == 3:
            size = core[f"{column.path}.triple"]
        else:
            size = core[column.operand].shift_left(abs(k).bit_length() - 1)
        options.append((choice.k == k, size))
    size = wire(h.m, "size", one_hot(options))
    equal = congruent(h.m, len(word), when(~bit, [size]), [*when(bit, [size]), word, bit])
    h.claim_places(f"{column.name}_multiple", equal)
    return [word, bit]


def _quotient(
    h: Harness, core: Copy, column: ColumnSignals, choice: Choice, shifted: list[Value]
) -> None:
    m, design = h.m, choice.design
    bits = coefficient_bits(design) if column.sign else value_bits(design)
    numerator = h.free(f"{column.name}_numerator", signed(bits + 1))
    guard = wire(m, "extended", numerator, len(shifted[0]))[-GUARD_BITS:]
    h.claim(f"{column.name}_in_range_of_shift", guard == numerator[-1].replicate(GUARD_BITS))

    shifts = [(choice.has_shift(s), s) for s in range(1, max_shift(design) + 1)]
    quotient = one_hot((line, numerator.shift_right(s)) for line, s in shifts)
    given = represents(m, shifted, numerator)
    exact = represents(m, terms(core, f"{column.path}.step.quotient_"), quotient)
    with m.If(one_hot((line, numerator[:s] == 0) for line, s in shifts)):
        h.claim_places(f"{column.name}_quotient", implies_by_places(m, given, exact))
        h.cover(f"{column.name}_negative_with_carry", given.all() & numerator[-1] & shifted[1][0])


def _update(h: Harness, core: Copy, design: Design, column: ColumnSignals, row: str) -> None:
    m, letter = h.m, column.name["ab".index(row)]
    write = select_lines(core, design)[f"write_{row}"]
    upcoming, quotient = column.next_row(core, row), terms(core, f"{column.path}.step.quotient_")
    with m.If(write | ~core["engine.loop.load"]):
        wanted = Mux(write, Cat(quotient), Cat(column.row(core, row)))
        h.claim_places(f"{letter}_written", ~wanted ^ Cat(upcoming))
    with m.Else():
        A, B = core["engine.job_a"], core["engine.job_b"]
        first = {name: [table(partial(_first, name), [A[0], B[0]])] for name in "umyn"}
        for value, (of_A, of_B) in (("a", "um"), ("b", "yn")):
            first[value] = [*when(first[of_A][0], [A]), *when(first[of_B][0], [B])]
        h.claim_places(f"{letter}_loaded", congruent(m, len(upcoming[0]), upcoming, first[letter]))


def _first(coefficient: str, A: int, B: int) -> int:
    """What the model starts ``coefficient`` at, for operands of these parities."""
    entry: int = getattr(start(A, B), coefficient)
    return entry
