"""Requests that reach the corners of the closing pass, which random ones seldom do."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from ...model import Design, Request
from ...model.limb.core import trace


def corner(design: Design, request: Request) -> tuple[bool, int, bool]:
    """The sign of the last f, and the floor of ±d/m, and whether m divides d."""
    states = trace(request.a, request.b, request.scale)
    last = next(islice(states, design.worst_case(request.operand_bits), None))
    times, rest = divmod(last.d * last.f, request.b)
    return last.f < 0, times, rest == 0


def corner_requests(design: Design, random: Random) -> Iterator[Request]:
    """One invertible request for each :func:`corner` that a search meets."""
    seen = set()
    for _ in range(20_000):
        bits = random.randint(1, min(design.width, 24))
        b = random.getrandbits(bits) | 1
        scale = random.choice((0, 1, b, random.randint(0, b))) if design.with_scale else 1
        request = Request(random.getrandbits(bits), b, operand_bits=bits, scale=scale)
        if not design.model(request).status and (found := corner(design, request)) not in seen:
            seen.add(found)
            yield request
