"""The table of jumps is made of the very moves whose count the hulls bound."""

from xgcd.model import divsteps

from ..lib.errors import require
from .loops import Matrix, half_delta_divsteps


def prove_table(steps: int) -> int:
    """Each jump is what K moves do from any η and any odd f and g that select it. Counts them.

    After i moves, 2^i·g is an integer combination of the first f and g. If g ≡ ratio·f modulo 2^K,
    that is f times the same combination of 1 and the ratio. So for i < K the ratio decides the
    parity of g, and the last row divides exactly. An entry at either end of η's range stands for
    every η beyond it too, so no move of its own may depend on that.
    """
    loop, table = half_delta_divsteps(), divsteps.jumps(steps)
    require(len(table) == 2 * steps << steps, f"the table of {steps} steps has gaps")
    for (eta, ratio), found in table.items():
        beyond = (eta == steps - 1) - (eta == -steps)
        matrix: Matrix = ((1, 0), (0, 1))
        flip, change = 1, 0
        for step in range(steps):
            delta, g = flip * eta + change, (matrix[1][0] + matrix[1][1] * ratio) >> step
            move = next(loop.moves_from(delta, (1, g % 2)))
            is_firm = g % 2 == 0 or flip * beyond != (1 if delta < 0 else -1)
            require(is_firm, f"the jump for η = {eta} does not serve those beyond")
            columns = [move.numerators(*column) for column in zip(*matrix, strict=True)]
            matrix = (columns[0][0], columns[1][0]), (columns[0][1], columns[1][1])
            flip, change = flip * move.flip, move.next_delta(change)
        same = (matrix, flip < 0, change) == (found.rows, found.negates, found.offset)
        require(same, f"the table of {steps} steps is wrong for η = {eta} and g/f = {ratio}")
    return len(table)
