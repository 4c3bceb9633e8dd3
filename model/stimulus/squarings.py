"""Short jobs for a ``vdf`` core."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING

from ..vdf import Form, VdfRequest

if TYPE_CHECKING:
    from ..design import Design


def squarings(design: Design, random: Random) -> Iterator[VdfRequest]:
    """Without end: one or two squarings of a random form, and among the first a few edge cases."""
    first = _draw(design, random)
    yield first
    yield replace(first, iterations=0)
    yield replace(first, a=0)
    # 3 divides both a and b, so this form cannot be squared.
    yield VdfRequest(first.discriminant // 12 * 12 - 9, 3, 3, 1)
    while True:
        yield _draw(design, random)


def _draw(design: Design, random: Random) -> VdfRequest:
    """A discriminant of the core's width, and a power of (2, 1) that has had time to grow."""
    while True:
        discriminant = random.getrandbits(design.width) | 1 << (design.width - 1) | 7
        form = Form.from_ab(-discriminant, 2, 1)
        for _ in range(design.width.bit_length()):
            if math.gcd(form.a, form.b) != 1:
                break
            form = form.squared()
        else:
            return VdfRequest(discriminant, form.a, form.b, random.randint(1, 2))
