"""The carry-save operators are exact, for every way of writing their operands."""

from amaranth.hdl import Module, Signal, signed

from ...model.top_level import TOP
from ...rtl.lib.carry_save import CarrySave
from ...rtl.lib.shift import GUARD_BITS
from ...rtl.writer.convert import to_verilog
from ..lib.harness import Harness
from ..lib.sums import congruent, implies_by_places, represents, terms

_SHIFTS = (1, 2, 3)


def operators(width: int) -> Harness:
    """Sums are right modulo ``2**width``, and shifts are exact under their preconditions."""
    h = Harness(_verilog(width))
    m, unit = h.m, h.place("unit")
    a, b = terms(unit, "a_"), terms(unit, "b_")
    equations = {
        "add": (a + b, []),
        "subtract": (a, b),
        "plus_word": (a + b[1:], []),
    }
    for name, (added, taken) in equations.items():
        h.claim_places(name, congruent(m, width, added, taken + terms(unit, f"o_{name}_")))
    either = terms(unit, "o_plus_or_minus_")
    with m.If(unit["subtract"]):
        h.claim_places("choose_subtract", congruent(m, width, a, b + either))
    with m.Else():
        h.claim_places("choose_add", congruent(m, width, a + b, either))

    for amount in _SHIFTS:
        # Times 2**amount, this is any value that the shift accepts.
        name = f"shift_{amount}"
        quotient = h.free(f"quotient_{amount}", signed(width - GUARD_BITS + 1 - amount))
        given = represents(m, a, quotient.shift_left(amount))
        exact = represents(m, terms(unit, f"o_{name}_"), quotient)
        h.claim_places(name, implies_by_places(m, given, exact))
        h.cover(f"{name}_negative_with_carry", given.all() & quotient[-1] & a[2])
    return h


def _verilog(width: int) -> str:
    """A module with the inputs ``a``, ``b`` and ``subtract``, and an output for each operator."""
    m = Module()
    a, b = CarrySave.signal(m, "a", width), CarrySave.signal(m, "b", width)
    subtract = Signal()
    results = {
        "add": a + b,
        "subtract": a - b,
        "plus_word": a.plus_word("a_plus_word", b.carry, b.pending),
        "plus_or_minus": a.plus_or_minus(b, subtract),
        **{f"shift_{amount}": a >> amount for amount in _SHIFTS},
    }
    numbers = [a, b]
    for name, result in results.items():
        numbers.append(CarrySave.signal(m, f"o_{name}", width))
        m.d.comb += numbers[-1].eq(result)
    ports = [part for number in numbers for part in (number.sum, number.carry, number.pending)]
    return to_verilog(m, TOP, [subtract, *ports])
