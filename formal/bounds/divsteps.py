"""Half-delta divsteps, the ``jump`` engine's loop, as the checker sees them."""

from functools import cache

from .loops import LinearLoop, Move
from .polygon import Polygon


@cache
def half_delta_divsteps(*, ordered: bool = False) -> LinearLoop:
    """The loop on (f, g) = (a, b), from f odd and f, g ≥ 0. Our δ is theirs less ½.

    With ``ordered`` it starts only from the triangle g ≤ f, and otherwise from the whole square.
    """
    halve, add, swap = ((2, 0), (0, 1)), ((2, 0), (1, 1)), ((0, 2), (-1, 1))
    rules = [  # δ < 0, g mod 2, matrix, flip, change
        (False, 0, halve, 1, 1),
        (True, 0, halve, 1, 1),
        (True, 1, add, 1, 1),
        (False, 1, swap, -1, 0),
    ]
    moves = (
        Move(
            negative=negative,
            before=(1, g),
            after=(1, next_g),
            matrix=matrix,
            shift=1,
            flip=flip,
            change=change,
        )
        for negative, g, matrix, flip, change in rules
        for next_g in (0, 1)
    )
    triangle = [(0, 0), (1, 0), (1, 1)]
    region = Polygon(triangle if ordered else [*triangle, (0, 1)])
    return LinearLoop((((1, 0), region), ((1, 1), region)), tuple(moves))
