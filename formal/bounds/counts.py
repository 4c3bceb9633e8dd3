"""From shrinking hulls to an iteration count.

A run that has not converged after N iterations is at one of the few integer points, with neither
value zero, in the hulls at that time. So we walk back from all of those, dropping every point that
lies outside the hulls for its own time. If none is left, or none is a start, no such run exists.
"""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import count, product
from math import ceil

from ..lib.errors import NotProvedError, require
from .certificate import Certificate, verify
from .loops import State

_FINE = 1 << 64
#: Widths share a walk when their scales round up to the same multiple of 1/_COARSE.
_COARSE = 64


class RefutedError(NotProvedError):
    """An iteration count is false: the run from the values ``first`` takes longer."""

    def __init__(self, bits: int, limit: int, first: tuple[int, int]) -> None:
        super().__init__(f"at {bits} bits, the run from {first} takes over {limit} iterations")
        self.args = self.bits, self.limit, self.first = bits, limit, first  # Pickle reads `args`.


def prove(
    certificate: Certificate,
    iterations: Callable[[int], int],
    widths: Iterable[int],
    *,
    max_points: int = 200_000,
) -> None:
    """Prove that operands below 2^n converge within ``iterations(n)``, for each n in ``widths``.

    Raises :class:`RefutedError` with a run that takes longer, or :class:`NotProvedError` if
    ``max_points`` integer points do not settle the claim.
    """
    verify(certificate)
    walker = _Walker(certificate, max_points)
    dead_ends: list[tuple[Fraction, int]] = []  # A walk from this scale ends after so many steps.
    scale, last_bits, last_limit = Fraction(1), 0, 0
    for bits in widths:
        limit = iterations(bits)
        require(limit >= 0, f"the count for {bits} bits is negative")
        # At least 2^bits · ratio^limit.
        factor = Fraction(2) ** (bits - last_bits) * certificate.ratio ** (limit - last_limit)
        scale, last_bits, last_limit = _round_up(scale * factor, _FINE), bits, limit
        if not any(scale <= larger and steps <= limit for larger, steps in dead_ends):
            coarse = _round_up(scale, _COARSE)
            steps = walker.walk_back(coarse, bits, limit)
            if steps is not None:
                dead_ends.append((coarse, steps))


class _Walker:
    """Walks back through the hulls, and gives up after ``allowance`` points in all."""

    def __init__(self, certificate: Certificate, allowance: int) -> None:
        self.certificate = certificate
        self.allowance = allowance

    def walk_back(self, scale: Fraction, bits: int, limit: int) -> int | None:
        """How many steps back no point is left, or ``None`` if some last but none is a start."""

        def spend(points: int) -> None:
            self.allowance -= points
            require(self.allowance >= 0, f"too many runs might exceed {limit} at {bits} bits")

        certificate, loop = self.certificate, self.certificate.loop
        states = set(_unconverged(certificate, scale, spend))
        for steps in range(limit):
            if not states:
                return steps
            spend(len(states))
            scale = _round_up(scale / certificate.ratio, _FINE)
            states = {s for s in loop.predecessors(states) if _inside(certificate, scale, s)}
        for state in sorted(states):
            if loop.is_start(state, bits):
                raise RefutedError(bits, limit, state[:2])
        return None


def _unconverged(
    certificate: Certificate, scale: Fraction, spend: Callable[[int], None]
) -> Iterator[State]:
    """Every integer state in the hulls at this scale that has neither value zero."""
    for parity, outwards in product(certificate.loop.parities, (1, -1)):
        for delta in count(0 if outwards > 0 else -1, outwards):
            x, y = (int(size * scale) for size in certificate.hull(delta, parity).extent())
            # Further out, the boxes get narrower still along one of the values.
            if abs(delta) > certificate.edge and (y if delta > 0 else x) == 0:
                break
            if x and y:
                spend(4 * x * y)
                for a, b in product(range(-x, x + 1), range(-y, y + 1)):
                    state = a, b, delta
                    if a and b and (a % 2, b % 2) == parity and _inside(certificate, scale, state):
                        yield state


def _inside(certificate: Certificate, scale: Fraction, state: State) -> bool:
    a, b, delta = state
    unit, factor = scale.as_integer_ratio()
    return certificate.hull(delta, (a % 2, b % 2)).contains(a * factor, b * factor, unit)


def _round_up(value: Fraction, denominator: int) -> Fraction:
    return Fraction(ceil(value * denominator), denominator)
