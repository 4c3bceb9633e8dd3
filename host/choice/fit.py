"""Least squares, in plain Python."""

from collections.abc import Sequence

# Keeps the equations solvable when the measurements cannot tell two terms apart.
_RIDGE = 1e-9


def dot(left: Sequence[float], right: Sequence[float]) -> float:
    """The sum of their products."""
    return sum(a * b for a, b in zip(left, right, strict=True))


def fit(terms: Sequence[Sequence[float]], values: Sequence[float]) -> list[float]:
    """Weights that bring ``dot(weights, terms[i])`` near to ``values[i]``, in relative error.

    A term whose weight would be negative gets none. So an estimate never falls as a term grows,
    however far it is from the measurements.
    """
    rows = ([term / value for term in row] for row, value in zip(terms, values, strict=True))
    columns = {n: column for n, column in enumerate(zip(*rows, strict=True)) if any(column)}
    while True:
        weights = dict(zip(columns, _least_squares(list(columns.values())), strict=True))
        lowest = min(weights, key=lambda n: weights[n] * sum(columns[n]))
        if weights[lowest] >= 0:
            return [weights.get(n, 0) for n in range(len(terms[0]))]
        del columns[lowest]


def _least_squares(columns: Sequence[Sequence[float]]) -> list[float]:
    """The mix of ``columns`` that is nearest to all ones, by Gauss-Jordan elimination."""
    rows = [[*(dot(column, other) for other in columns), sum(column)] for column in columns]
    for n, row in enumerate(rows):
        row[n] *= 1 + _RIDGE
    for n, pivot in enumerate(rows):
        for row in rows[:n] + rows[n + 1 :]:
            factor = row[n] / pivot[n]
            row[:] = (a - factor * b for a, b in zip(row, pivot, strict=True))
    return [row[-1] / row[n] for n, row in enumerate(rows)]
