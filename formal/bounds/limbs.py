"""How large the ``limb`` engine's numbers can grow.

A pass is 16 single divsteps on (d, e)/m, any that η allows, on real numbers. After the last, each
row loses any k/2^16 that its multiple can be.
"""

from collections.abc import Hashable
from fractions import Fraction
from functools import cache
from itertools import product
from random import Random

from xgcd.model import divsteps
from xgcd.model.limb import core
from xgcd.model.limb.schedule import LIMB_BITS

from ..lib.errors import require
from .regions import GRID, Affine, Graph, regions

#: All η this far from zero, or further, share a region.
_EDGE = 20
_RADIX = 1 << LIMB_BITS


def prove_limit(limit: Fraction | int) -> Fraction:
    """Prove that |d| and |e| stay below ``limit``·m between passes, and return the bound found."""
    found = _extent()
    require(found < limit, f"a coefficient may reach {float(found):.3f} m, and not only {limit} m")
    return found


@cache
def _extent() -> Fraction:
    # (d, e) starts as (0, s), for any s from 0 to m.
    start = product((-1, 1), (-1, GRID + 1))
    polygons = regions(_graph(), (0, 0, False), start)
    between = (polygons.get((eta, 0, False)) for eta in range(-_EDGE, _EDGE + 1))
    return max(max(polygon.extent()) for polygon in between if polygon)


def _graph() -> Graph:
    """A state is η, the steps that the pass has taken, and whether d may need a multiple.

    It needs none unless a step after the first has swapped: until then its row is (2^16, 0) or
    (0, 2^16), whose total is already divisible.
    """
    least, most = _multiples()
    graph: dict[Hashable, set[tuple[Affine, Hashable]]] = {}
    for eta, needs in product(range(-_EDGE - 1, _EDGE + 2), (False, True)):
        for done, g in product(range(LIMB_BITS), (0, 1)):
            step = divsteps.take_steps(1, eta, 1, g)
            require(step.rows[0] == ((0, 2) if step.negates else (2, 0)), f"{step} mixes d's row")
            after = _clamp(step.eta_after(eta)), done + 1, needs or (step.negates and done > 0)
            moves = graph.setdefault((_clamp(eta), done, needs), set())
            moves.add((Affine(step.rows, (0, 0), (0, 0), 2), after))
        same = ((_RADIX, 0), (0, _RADIX))
        corrected = Affine(same, (-most * needs, -most), (-least * needs, -least), _RADIX)
        graph[_clamp(eta), LIMB_BITS, needs] = {(corrected, (_clamp(eta), 0, False))}
    return graph


def _multiples() -> tuple[int, int]:
    """The least and the greatest k that the model gives. Another modulus only reorders them."""
    m = Random(1).getrandbits(64) | 1
    found = [core.multiple(total, m) for total in range(_RADIX)]
    is_exact = all((total - k * m) % _RADIX == 0 for total, k in enumerate(found))
    require(is_exact and found[0] == 0, "a multiple leaves a remainder, or is taken for nothing")
    return min(found), max(found)


def _clamp(eta: int) -> int:
    return max(-_EDGE, min(eta, _EDGE))
