"""Finding runs that come close to the worst case, to show how tight a bound is."""

from heapq import nsmallest
from itertools import product

from xgcd.model import pm

from ..lib.errors import NotProvedError
from .certificate import Certificate
from .loops import State, operands
from .search import plus_minus_hulls


def slow_operands(even: int, odd: int, bits: int) -> tuple[int, int]:
    """The operands below 2^bits, for 8 bits or more, with the longest run that we can find."""
    # Operands near powers of two take δ further out than the walk through the hulls goes.
    top, offsets = 1 << bits, range(1, 20)
    firsts = [A for offset in offsets for A in (offset, top // 2 + offset, top - offset)]
    candidates = list(product(firsts, (top - offset for offset in offsets[::2])))
    candidates.append(operands(*slow_start(plus_minus_hulls(even, odd), bits), bits))
    return max(candidates, key=lambda pair: pm.iterations(pair[0], pair[1], even, odd))


def slow_start(certificate: Certificate, bits: int, *, beam: int = 40) -> tuple[int, int]:
    """The first values of a long run on operands below 2^bits.

    It walks back from a = ±1, b = ±1, one iteration before the end. At each step it keeps the
    ``beam`` states that lie deepest inside their hulls, since those have the most room to grow.
    """
    loop, edge = certificate.loop, certificate.edge

    def depth(state: State) -> tuple[int, State]:
        a, b, delta = state
        return certificate.hull(delta, (a % 2, b % 2)).gauge(a << 32, b << 32), state

    def plausible(state: State) -> bool:
        a, b, delta = state
        return abs(delta) <= edge and max(abs(a), abs(b)) < 2 << bits

    # Negating both values changes no branch, so one sign of a stands for both.
    states = list(product((1,), (1, -1), range(-edge, edge + 1)))
    slowest = None
    while states:
        for (a, b, delta), sign in product(states, (1, -1)):
            if loop.is_start((sign * a, sign * b, delta), bits):
                slowest = sign * a, sign * b
        states = nsmallest(beam, filter(plausible, loop.predecessors(states)), key=depth)
    if slowest is None:
        raise NotProvedError(f"found no run at {bits} bits")
    return slowest
