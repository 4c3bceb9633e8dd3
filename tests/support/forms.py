"""The forms of small discriminants."""

import math

from xgcd.model.vdf import Form


def reduced_forms(D):
    """Every reduced form of a small discriminant, by search."""
    limit = math.isqrt(-D // 3)
    pairs = ((a, b) for a in range(1, limit + 1) for b in range(-a, a + 1))
    forms = (Form.from_ab(D, a, b) for a, b in pairs if (b * b - D) % (4 * a) == 0)
    return [form for form in forms if form.is_reduced]
