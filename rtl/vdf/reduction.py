"""Reducing a form, as a routine for a program."""

from amaranth.hdl import Value

from ..arithmetic.formula import Variable
from ..arithmetic.program import Program


def reduce_form(p: Program, form: tuple[Variable, Variable, Variable], spare: Variable) -> None:
    """Make ``form`` reduced: −a < b ≤ a ≤ c, with b ≥ 0 if a = c. b must be odd.

    Each step takes a power of two for its quotient, so it needs no product. A form that is nearly
    reduced needs few. No step makes a coefficient larger.
    """
    a, b, c = form

    def translate(small: Variable, large: Variable, j: Value | int) -> None:
        """Move b by 2^(j+1) times ``small`` towards zero, and keep the discriminant."""
        p.set(large, large - (abs(b) << j) + (small << 2 * j))
        p.set(b, b - (small << (j + 1)).negated_if(b.negative))

    def make_positive_on_a_tie() -> None:
        with p.when(spare.zero & b.negative):
            p.set(b, -b)

    with p.loop() as reducing, p.block() as step:
        # The lengths decide most steps, and each of these steps shortens b.
        with p.when((b.length > a.length) & (a.length <= c.length), then_leave=step):
            translate(a, c, b.length - a.length - 1)
        with p.when(b.length > c.length, then_leave=step):
            translate(c, a, b.length - c.length - 1)

        p.set(spare, c - a)
        with p.when(spare.negative):
            p.set(a, c)
            p.set(b, -b)
            p.set(c, c - spare)
        make_positive_on_a_tie()

        p.set(spare, a - abs(b))
        p.leave_if(~spare.negative, reducing)
        translate(a, c, 0)
    make_positive_on_a_tie()
