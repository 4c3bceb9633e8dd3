"""Requests for the squarer."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from math import isqrt
from random import Random

from ...model import Design, Status
from ...model.vdf import VdfRequest, core
from ...model.vdf.contract import form_bits
from ..arithmetic.numbers import awkward


def small_forms(limit: int) -> Iterator[tuple[int, int, int]]:
    """(−D, a, b) for each odd D above ``-limit``: every reduced form, and their near neighbours."""
    for size in range(3, limit, 4):
        for a in range(1, isqrt(size) + 1):
            for b in range(-2 * a - 1, 2 * a + 2, 2):
                if (b * b + size) % (4 * a) == 0:
                    yield size, a, b


def any_form(design: Design, random: Random, iterations: int) -> VdfRequest:
    """A form whose a, b and D have any lengths that fit. It need not be reduced or primitive."""
    half, most = form_bits(design), 1 << design.width
    while True:
        a, b, size = (awkward(random, bits) for bits in (half, half, design.width))
        a, b, size = max(a, ~a, 1), b | 1, max(size, ~size)
        size -= (b * b + size) % (4 * a)
        if 0 < size < most:
            return VdfRequest(size, a, b, iterations)


def any_ports(design: Design, random: Random) -> VdfRequest:
    """A request that is nearly always malformed, and often only just."""
    form = any_form(design, random, random.randrange(3))
    fields = {"discriminant": design.width, "a": form_bits(design), "b": form_bits(design)}
    name, bits = random.choice(list(fields.items()))
    flipped = getattr(form, name) ^ 1 << random.choice((0, 1, 2, random.randrange(bits)))
    return VdfRequest(**vars(form) | {name: random.choice((0, flipped, flipped, flipped))})


def good(design: Design, random: Random, squarings: int, sign: int = 1) -> VdfRequest:
    """A request in which D, a and b all have their top bits set, and which is not flagged."""
    top = 1 << form_bits(design) - 1
    while True:
        a, b = top + random.randrange(top), sign * (top + random.randrange(top) | 1)
        discriminant = 4 * a * ((random.getrandbits(design.width) + b * b) // (4 * a)) - b * b
        request = VdfRequest(discriminant, a, b, squarings)
        if discriminant >> design.width - 1 == 1 and core.run(design, request).status is Status.OK:
            return request


def both_signs(design: Design, random: Random, squarings: int) -> list[VdfRequest]:
    """Two good ones. A form's inverse has the other sign of b, and so has its square."""
    request = good(design, random, squarings)
    return [request, replace(request, b=-request.b)]


def stuck(design: Design, after: int, squarings: int) -> VdfRequest:
    """One that ends with NO_INVERSE once ``after`` of its ``squarings`` are done."""
    for discriminant in count(15, 8):
        request = VdfRequest(discriminant, 2, 1, after + 1)
        result = core.run(design, request)
        if (result.status, result.iterations) == (Status.NO_INVERSE, after):
            break
    return replace(request, iterations=squarings)


def malformed(request: VdfRequest) -> list[VdfRequest]:
    """Changes to a good one that each make BAD_OPERANDS."""
    return [
        replace(request, discriminant=request.discriminant ^ 2),
        replace(request, discriminant=request.discriminant ^ 4),
        replace(request, a=0),
    ]
