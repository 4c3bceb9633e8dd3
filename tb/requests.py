"""Requests for one design: operands, together with a mode and an operand width."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from typing import TypeVar

from ..model import Design, Request
from ..model.contract import has_odd_operand
from .operands import families

_Item = TypeVar("_Item")


class Requests:
    """Draws up to ``jobs`` requests of each kind. The mode is random where the core has one."""

    def __init__(self, design: Design, random: Random, jobs: int) -> None:
        self._design = design
        self._random = random
        self._jobs = jobs

    def one(self, bits: int = 0) -> Request:
        """Random operands that the core takes, with ``operand_bits = bits``."""
        length = bits or self._design.width
        while True:
            a, b = self._random.getrandbits(length), self._random.getrandbits(length)
            if has_odd_operand(self._design, a, b):
                return self._request(a, b, bits)

    def structured(self) -> list[Request]:
        """Operands that the core takes, from each of the families."""
        return [
            self._request(a, b)
            for family in families(self._design.width, self._random)
            for a, b in self._some([p for p in family if has_odd_operand(self._design, *p)])
        ]

    def narrow(self) -> list[Request]:
        """Operands that fill their ``operand_bits``, which go from 1 to the core's width."""
        found = []
        for bits in self._lengths(self._design.width):
            request, top = self.one(bits), 2 ** (bits - 1)
            found.append(replace(request, a=request.a | top, b=request.b | top))
        return found

    def bad_parity(self) -> list[Request]:
        """Two even operands, or an even modulus for an inverse-only core."""
        even, other = (self._random.getrandbits(self._design.width) & ~1 for _ in "ab")
        pairs = [(0, 0), (even, other), *self._some([(0, even), (even, 0), (2, 2), (even, even)])]
        if self._design.inverse_only:
            pairs += [(even + 1, other), (1, 0)]
        return [self._request(a, b) for a, b in pairs]

    def too_wide(self) -> list[Request]:
        """One bit set beyond ``operand_bits``, or more ``operand_bits`` than the core has."""
        width, found = self._design.width, []
        for bits in self._lengths(width - 1):
            request = self.one(bits)
            near, far = 2**bits, 2 ** self._random.randrange(bits, width)
            into_a, into_b = self._random.sample((near, far), 2)
            found.append(replace(request, a=request.a | into_a))
            found.append(replace(request, b=request.b | into_b))
        beyond = self._some(range(width + 1, 2 ** width.bit_length()))
        return found + [replace(self.one(), operand_bits=bits) for bits in beyond]

    def mixed(self) -> list[Request]:
        """Good and bad requests of every kind, in random order."""
        found = self.structured() + self.narrow() + self.bad_parity() + self.too_wide()
        self._random.shuffle(found)
        return found

    def _request(self, a: int, b: int, bits: int = 0) -> Request:
        return Request(a, b, self._design.has_mode and self._random.random() < 0.5, bits)

    def _lengths(self, longest: int) -> list[int]:
        return [1, *self._some(range(2, longest)), longest]

    def _some(self, items: Sequence[_Item]) -> list[_Item]:
        return self._random.sample(items, min(self._jobs, len(items)))
