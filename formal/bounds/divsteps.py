"""Half-delta divsteps: a loop with a published bound, against which to try the checker."""

from functools import cache

from .loops import Loop, Move
from .polygon import Polygon


def count_divsteps(f: int, g: int) -> int:
    """How many steps it takes until g is zero, for odd f. It makes no use of the moves below."""
    twice_delta, steps = 1, 0
    while g:
        if g % 2 and twice_delta > 0:
            twice_delta, f, g = -twice_delta, g, -f
        twice_delta, g, steps = twice_delta + 2, (g + g % 2 * f) // 2, steps + 1
    return steps


@cache
def half_delta_divsteps() -> Loop:
    """Half-delta divsteps on (f, g) = (a, b), for f odd and 0 ≤ g ≤ f. Our δ is theirs less ½."""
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
    triangle = Polygon([(0, 0), (1, 0), (1, 1)])
    return Loop((((1, 0), triangle), ((1, 1), triangle)), tuple(moves))
