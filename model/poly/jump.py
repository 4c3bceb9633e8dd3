"""Recursive jumpdivsteps: Algorithm 2 of Jian, Wang, Yang and Chen.

The next n divsteps depend only on δ and the lowest n coefficients of f and g. So half of the steps
are taken on half of the coefficients, and their matrix carries the others along in one jump. Nearly
all the work is then in products of polynomials, for which there are fast methods.
"""

from .dense import Poly, combination, over_x, truncated
from .divsteps import PolyState
from .matrices import Matrix, Unsaturated

#: The paper's vector registers have eight 16-bit coefficients.
REGISTER_SLOTS = 8


def jumpdivsteps(
    prime: int,
    n: int,
    delta: int,
    f: Poly,
    g: Poly,
    *,
    form: type[Matrix] = Unsaturated,
    slots: int = REGISTER_SLOTS,
) -> PolyState:
    """What :func:`.divsteps.divsteps` gives, by way of :func:`transition`."""
    first = PolyState.first(delta, f, g)
    if n == 0:
        return first
    delta, matrix = transition(prime, n, delta, f, g, form=form, slots=slots)
    return PolyState.of(delta, *matrix.apply(f, g), *matrix.upper_row(), matrix.q, matrix.r)


def transition(
    prime: int, n: int, delta: int, f: Poly, g: Poly, *, form: type[Matrix], slots: int
) -> tuple[int, Matrix]:
    """δ after n ≥ 1 steps, and their matrix in this ``form``.

    The recursion ends where an entry of the matrix fits ``slots`` coefficients.
    """
    if slots <= form.spare:
        raise ValueError(f"one step needs {form.spare + 1} slots in this form, not {slots}")
    f, g = truncated(f, n), truncated(g, n)
    if n + form.spare <= slots:
        return _step_by_step(prime, n, delta, f, g, form)
    j = n // 2
    delta, first = transition(prime, j, delta, f, g, form=form, slots=slots)
    f, g = first.apply(f, g)
    delta, second = transition(prime, n - j, delta, f, g, form=form, slots=slots)
    return delta, second.after(first)


def _step_by_step(
    prime: int, n: int, delta: int, f: Poly, g: Poly, form: type[Matrix]
) -> tuple[int, Matrix]:
    """Algorithm 1 again, but in arrays whose lengths never change."""
    u = r = truncated([1], n + form.spare)
    v = q = truncated([], n + form.spare)
    for step in range(1, n + 1):
        if delta > 0 and g[0]:
            delta, f, g, u, v, q, r = -delta, g, f, q, r, u, v
        delta, f0, g0 = delta + 1, f[0], g[0]
        g = [*over_x(combination(prime, f0, g, -g0, f)), 0]
        q, r = combination(prime, f0, q, -g0, u), combination(prime, f0, r, -g0, v)
        u, v = form.raise_degree(u, last=step == n), form.raise_degree(v, last=step == n)
    return delta, form(prime, n, u, v, q, r)
