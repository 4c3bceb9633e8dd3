"""Requests for one design: operands, together with the options that its ports offer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, TypeVar

from ..contract import Request, has_odd_operand
from .operands import families, values_for

if TYPE_CHECKING:
    from ..design import Design

_Item = TypeVar("_Item")
_SEARCH = 1000


def most_iterations(design: Design) -> int:
    """The longest job that a bench draws. A step count may ask for more than the worst case."""
    return design.worst_case() * (2 if design.with_step_count else 1)


class Requests:
    """Draws up to ``jobs`` requests of each kind.

    The mode, the scale, the step count and the Montgomery flag are random where the core has them.
    A core with a built-in modulus gets only that, at its full width, since it has no other ports.
    """

    def __init__(self, design: Design, random: Random, jobs: int) -> None:
        self._design = design
        self._modulus = design.built_in_modulus
        self._random = random
        self._jobs = jobs

    def one(self, bits: int = 0) -> Request:
        """Random operands that the core takes, with ``operand_bits = bits``."""
        length = bits or self._design.width
        if self._modulus:
            a = self._random.getrandbits(length)
            return self._request(a, self._modulus, self._design.width if bits else 0)
        while True:
            a, b = self._random.getrandbits(length), self._random.getrandbits(length)
            if has_odd_operand(self._design, a, b):
                return self._request(a, b, bits)

    def search(self, bits: int = 0) -> Iterator[Request]:
        """Requests like :meth:`one`'s, among which to look for some verdict.

        The last have an ``a`` of 0, since by chance a large prime modulus never lacks an inverse.
        """
        yield from (self.one(bits) for _ in range(_SEARCH))
        yield from (replace(self.one(bits), a=0) for _ in range(self._jobs))

    def structured(self) -> list[Request]:
        """Operands that the core takes, from each of the families."""
        if self._modulus:
            values = values_for(self._design.width, self._modulus, self._random)
            return [self._request(a, self._modulus) for each in values for a in self._some(each)]
        return [
            self._request(a, b)
            for family in families(self._design.width, self._random)
            for a, b in self._some([p for p in family if has_odd_operand(self._design, *p)])
        ]

    def narrow(self) -> list[Request]:
        """Operands that fill their ``operand_bits``, which go from 1 to the core's width."""
        if self._modulus:
            return [self.one(bits) for bits in self._lengths(self._design.width)]
        found = []
        for bits in self._lengths(self._design.width):
            request, top = self.one(bits), 2 ** (bits - 1)
            found.append(replace(request, a=request.a | top, b=request.b | top))
        return found

    def bad_parity(self) -> list[Request]:
        """Two even operands, or an even modulus for an inverse-only core."""
        if self._modulus:
            return []
        even, other = (self._random.getrandbits(self._design.width) & ~1 for _ in "ab")
        pairs = [(0, 0), (even, other), *self._some([(0, even), (even, 0), (2, 2), (even, even)])]
        if self._design.inverse_only:
            pairs += [(even + 1, other), (1, 0)]
        return [self._request(a, b) for a, b in pairs]

    def too_wide(self) -> list[Request]:
        """One bit set beyond ``operand_bits``, or more ``operand_bits`` than the core has."""
        if self._modulus:
            return []
        width, found = self._design.width, []
        for bits in self._lengths(width - 1):
            request = self.one(bits)
            near, far = 2**bits, 2 ** self._random.randrange(bits, width)
            into_a, into_b = self._random.sample((near, far), 2)
            found.append(replace(request, a=request.a | into_a))
            found.append(replace(request, b=request.b | into_b))
        beyond = self._some(range(width + 1, 2 ** width.bit_length()))
        return found + [replace(self.one(), operand_bits=bits) for bits in beyond]

    def bad_scale(self) -> list[Request]:
        """A scale just above ``max(b, 1)``, or anywhere above it, if the core takes a scale."""
        if not self._design.with_scale:
            return []
        width = self._design.width
        if self._modulus:
            requests = [self.one() for _ in range(self._jobs) if self._modulus < 2**width - 1]
        else:
            requests = [self.one(bits) for bits in self._lengths(width - 1)]
            requests += [self._request(1, b) for b in (0, 1, 2**width - 3)]
        return [
            replace(request, scale=scale)
            for request in requests
            for least in [max(request.b, 1) + 1]
            for scale in (least, self._random.randrange(least, 2**width))
        ]

    def bad(self) -> list[Request]:
        """Requests that break each of the rules."""
        return self.bad_parity() + self.too_wide() + self.bad_scale()

    def counted(self) -> list[Request]:
        """Step counts from 1 to beyond the worst case, if the core takes one."""
        if not self._design.with_step_count:
            return []
        counts = [2, self._design.worst_case(), *self._lengths(most_iterations(self._design))]
        return [replace(self.one(), iterations=count) for count in counts]

    def mixed(self) -> list[Request]:
        """Good and bad requests of every kind, in random order."""
        found = self.structured() + self.narrow() + self.bad() + self.counted()
        self._random.shuffle(found)
        return found

    def _request(self, a: int, b: int, bits: int = 0) -> Request:
        design, random = self._design, self._random
        request = Request(a, b, design.has_mode and random.random() < 0.5, bits)
        if design.with_scale:
            most = max(b, 1)
            anywhere = [random.randint(0, most) for _ in range(4)]
            request = replace(request, scale=random.choice((0, 1, most - 1, most, *anywhere)))
        if design.with_step_count and random.random() < 0.25:
            request = replace(request, iterations=random.randint(1, 2 * design.worst_case(bits)))
        return replace(request, montgomery=design.has_montgomery and random.random() < 0.5)

    def _lengths(self, longest: int) -> list[int]:
        return [1, *self._some(range(2, longest)), longest]

    def _some(self, items: Sequence[_Item]) -> list[_Item]:
        return self._random.sample(items, min(self._jobs, len(items)))
