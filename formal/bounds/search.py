"""Finding a certificate. Nothing here is trusted: a mistake can only make the check fail."""

from collections import defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product

from ..lib.errors import NotProvedError
from .certificate import Certificate
from .loops import LinearLoop, Parity, half_delta_divsteps, plus_minus
from .polygon import Point, Polygon

#: Corners lie on a grid of this many points to the unit.
_GRID = 1 << 56
_EDGE = 12
#: The ratio is this much above the one asked for. Over 8192 iterations that comes to under 1%.
_MARGIN = 1 + Fraction(1, 1 << 20)
#: A new corner goes this much further out than it must, so that the search ends.
_OVERSHOOT = 1 + Fraction(1, 1 << 22)
#: A hull at δ = 0 that grows beyond this shows that the loop is slower than the rate asked for.
_HOPELESS = 16
_MAX_ROUNDS = 1000

# Iterations per bit, just above the least at which the search finds hulls.
_RATES = {
    (2, 4): "2",
    (4, 4): "1.640",
    (8, 4): "1.640",
    (2, 8): "2",
    (4, 8): "1.556",
    (8, 8): "1.556",
}
_DIVSTEP_RATE = "2.30353"


def search(loop: LinearLoop, rate: Fraction) -> Certificate:
    """Hulls that halve every ``rate`` iterations, grown until no move leads out of them."""
    shrink = _power_of_two(-1 / rate)
    tiny = (-_GRID >> 24, _GRID >> 24)
    speck = Polygon(product(tiny, tiny), _GRID)
    certificate = Certificate(
        loop=loop,
        ratio=shrink * _MARGIN,
        edge=_EDGE,
        widen=_power_of_two(Fraction(1, 2)),
        narrow=shrink,
        hulls=dict.fromkeys(product(range(-_EDGE, _EDGE + 1), loop.parities), speck),
    )
    missing: dict[tuple[int, Parity], list[Point]] = defaultdict(list)
    for parity, region in loop.starts:
        scale = _GRID // region.unit
        missing[0, parity] += [(x * scale, y * scale) for x, y in region.corners]

    followed: set[tuple[int, Parity, Point, int]] = set()
    for _ in range(_MAX_ROUNDS):
        hulls = dict(certificate.hulls)
        for state, points in missing.items():
            hulls[state] = Polygon([*hulls[state].corners, *points], _GRID)
        certificate = replace(certificate, hulls=hulls)
        missing = _escapes(certificate, followed)
        if not missing:
            return certificate
        if any(max(hulls[0, parity].extent()) > _HOPELESS for parity in loop.parities):
            break
    raise NotProvedError(f"found no hulls that halve every {float(rate):.4f} iterations")


def _power_of_two(exponent: Fraction) -> Fraction:
    return Fraction(round(2 ** (32 + float(exponent))), 1 << 32)


def _escapes(
    certificate: Certificate, followed: set[tuple[int, Parity, Point, int]]
) -> dict[tuple[int, Parity], list[Point]]:
    """The points that stored hulls must gain, to hold the images of corners not yet followed."""
    missing = defaultdict(list)
    for delta, parity in certificate.states():
        source = certificate.hull(delta, parity)
        for corner in source.corners:
            if (delta, parity, corner, source.unit) in followed:
                continue
            followed.add((delta, parity, corner, source.unit))
            for move in certificate.loop.moves_from(delta, parity):
                target = move.next_delta(delta)
                x, y, unit = certificate.image(move, corner, source.unit)
                if not certificate.hull(target, move.after).contains(x, y, unit):
                    stored, distance = certificate.nearest(target)
                    along_a, along_b = certificate.stretch(target)
                    scale = _OVERSHOOT * _GRID / unit
                    point = int(x * scale / along_a**distance), int(y * scale / along_b**distance)
                    missing[stored, move.after].append(point)
    return missing


@cache
def plus_minus_hulls(even: int, odd: int) -> Certificate:
    """For the plus-minus loop with odd factor 4 or 8."""
    return search(plus_minus(even, odd), Fraction(_RATES[even, odd]))


@cache
def divstep_hulls(*, ordered: bool = False) -> Certificate:
    """For half-delta divsteps. Unless ``ordered``, g may start above f."""
    return search(half_delta_divsteps(ordered=ordered), Fraction(_DIVSTEP_RATE))
