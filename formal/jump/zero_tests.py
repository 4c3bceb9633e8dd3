"""The tests of whole numbers give the right answer for every word and every set of borrows."""

from ...model import Design
from ...rtl.jump.loop import formats
from ..lib.diagrams import Diagrams, varies
from ..lib.errors import require_cover
from ..lib.symbolic import SymbolicCycle, holding
from .numbers import after_the_loop, any_number, require_same


def zero_tests(design: Design) -> str:
    """Each answer comes two cycles after its number, and depends on nothing else.

    The sequencer learns whether g is zero, and the reducer whether f is ±1 and, in a full core,
    whether b is zero. An inverse-only reducer takes the sign of such an f from its second bit.
    """
    circuit, diagrams, form = after_the_loop(design), Diagrams(), formats(design)["fg"]
    f, g = (any_number(circuit, diagrams, form, f"engine.loop.fg.{n}") for n in ("first", "second"))
    is_minus_one = diagrams.equals(f.value, -1)
    is_zero, is_unit = diagrams.equals(g.value, 0), diagrams.equals(f.value, 1)
    is_unit = diagrams.any([is_unit, is_minus_one])
    given = f.given | g.given
    answers = {"engine.sequencer.is_zero": is_zero, "engine.reducer.coprime": is_unit}
    if not design.inverse_only:
        b = diagrams.variables(range(design.width))
        given |= holding(circuit, {"engine.job_b": b})
        answers["engine.reducer.b_is_zero"] = diagrams.equals(b, 0)

    cycle = SymbolicCycle(circuit, diagrams, given)
    later = cycle.then({}).then({})
    for path, wanted in answers.items():
        require_same(path, later[path], [wanted])
    if design.inverse_only:
        second_bit = cycle.read(circuit["engine.reducer.f_word"][1:2])
        require_same("the sign of f", [diagrams.all([is_unit, *second_bit])], [is_minus_one])
    require_cover("zero_with_borrows", varies(diagrams.all([is_zero, g.owes])))
    require_cover("minus_one_with_borrows", varies(diagrams.all([is_minus_one, f.owes])))
    return f"{len(answers)} tests are right for every number of {form.width} bits"
