"""The reducer asks for the moves that bring d into range, and reads the row once it holds still."""

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value, signed

from ...model import Design
from ...model.jump import goes_downward
from ...rtl.jump.binary import pace
from ..lib.harness import Copy, Harness
from ..ports.jobs import one_core
from ..ports.lemmas import lemmas_for
from .binary import sign_of
from .lemmas import JumpPhases


class _Row:
    """All that the reducer's control can learn of the last row. The solver picks it at the start.

    Attributes:
        is_negative: f is.
        is_unit: f is ±1.
        b_is_zero: There is no modulus to move by.
        quotient: d, less 1 if f is negative, divided by b and rounded down. It follows the moves,
            which show two cycles after they are asked for.
    """

    def __init__(self, h: Harness, design: Design, core: Copy) -> None:
        m, start = h.m, core["engine.reducer.start"]
        self.is_negative, self.is_unit, self.b_is_zero = (
            _picked(m, start, h.free(name)) for name in ("is_negative", "is_unit", "b_is_zero")
        )
        if design.inverse_only:
            self.b_is_zero = Const(0)
        least = -2 if goes_downward(design) else -1
        first = h.free("first_quotient", signed(2))
        h.assume("in_range", (first >= least) & (first <= least + 2))
        add, subtract = (h.past(core[f"engine.loop.{name}"]) for name in ("add", "subtract"))
        self.quotient = Signal(signed(5), name="quotient")
        m.d.sync += self.quotient.eq(Mux(start, first, self.quotient + add - subtract))


def reducer(design: Design) -> Harness:
    """In any job, for any row that the bounds allow, with its signs from the solver:

    - One move at most is asked for at a time, none if b is zero, and |d| stays within 4·b.
    - For as long as the conversion needs before ``done``, ``negate`` says whether f is negative,
      the loop has rested, and d less that bit lies in [0, b), or for a negative f in [−b, 0).

    The signs are assumed to be as ``binary`` and ``zero_tests`` prove. A number has the sign of its
    quotient by b. An inverse-only core's row matters only if f is ±1.
    """
    registers, latency = pace(design), lemmas_for(design).engine.reducer.latency
    signs = {name: sign_of(design, name) for name in ["de", "fg"][: 2 - design.inverse_only]}
    cut = ["engine.loop", "engine.sequencer.counter", *(path for path, _ in signs.values())]
    cut += ["engine.reducer.b_is_zero"] * (not design.inverse_only)
    h, core, jobs = one_core(design, induction=latency + 2, cut=cut)
    m, row, stage = h.m, _Row(h, design, core), JumpPhases(core).reducing
    negate, rest = core["engine.reducer.negate"], core["engine.loop.rest"]
    add, subtract = core["engine.loop.add"], core["engine.loop.subtract"]
    sign = {name: core[path][place] for name, (path, place) in signs.items()}

    def since(cycles: int) -> Value:
        """Whether that many cycles of a reduction have passed."""
        return jobs.reset_seen & Cat(core["engine.reducer.start"], stage)[cycles:].any()

    # f is there from the start, and d a cycle later. f is odd, so less 1 it has the same sign.
    was_below = h.past(row.quotient < 0) if registers.before else row.quotient < 0
    with m.If(since(1 + registers.before) & (negate == row.is_negative)):
        h.assume("sign_of_d", sign["de"] == was_below)
    if design.inverse_only:
        with m.If(since(0) & row.is_unit):
            h.assume("sign_of_f", core["engine.reducer.f_word"][1] == row.is_negative)
    else:
        with m.If(since(registers.before)):
            h.assume("sign_of_f", sign["fg"] == row.is_negative)
        with m.If(since(0)):
            h.assume("b_is_zero", core["engine.reducer.b_is_zero"] == row.b_is_zero)

    landed = row.b_is_zero | (row.quotient == -row.is_negative)
    ready, rested = landed & (negate == row.is_negative), h.past(h.past(rest))
    steady, negated = ready, h.past(negate)
    for _ in range(sum(registers)):
        steady = ready & rested & h.past(steady)
    with m.If(since(0)):
        h.claim("one_move", add + subtract <= ~row.b_is_zero)
    with m.If(since(1) & (row.is_unit if design.inverse_only else 1)):
        h.claim("fits", (row.quotient >= -4) & (row.quotient < 4))
        with m.If(core["engine.reducer.done"]):
            h.claim("reduced", steady)
            h.claim("rests", rest)
            h.claim("negate_in_time", negated == negate)
            h.cover("negative_row", row.is_negative & ~row.b_is_zero)
    return h


def _picked(m: Module, start: Value, free: Signal) -> Value:
    """``free`` as it was at the last ``start``."""
    held = Signal.like(free, name=f"{free.name}_held")
    now = Mux(start, free, held)
    m.d.sync += held.eq(now)
    return now
