"""The rings F_q[x]/(M) that polynomials are inverted in, and their names."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple, Self

from ..primes import is_prime

#: The hardware has a table of q reciprocals, and the C library has 16-bit coefficients.
MAX_PRIME = 32749
MIN_DEGREE, MAX_DEGREE = 2, 65535

_NUMBER = "(0|[1-9][0-9]{0,14})"
# Sage calls the variable of a quotient ring xbar.
_TERM = re.compile(rf"([+-]){_NUMBER}?(?:(?(2)\*?)(x|xbar)(?:(?:\^|\*\*){_NUMBER})?)?")


class RingError(ValueError):
    """The name or the numbers describe no ring that is supported."""


@dataclass(frozen=True)
class Ring:
    """The polynomials modulo a prime and a monic modulus, which need not be irreducible.

    Attributes:
        prime: q.
        modulus: The coefficients of M, constant term first. They are stored in [0, q).
    """

    prime: int
    modulus: tuple[int, ...]

    def __post_init__(self) -> None:
        _check_prime(self.prime)
        _check_degree(self.degree)
        object.__setattr__(self, "modulus", tuple(c % self.prime for c in self.modulus))
        if self.modulus[-1] != 1:
            raise RingError(f"the modulus must be monic, but it leads with {self.modulus[-1]}")

    @classmethod
    def parse(cls, text: str) -> Self:
        """The ring with this name, or the one that is spelt as in ``4591:x^761-x-1``."""
        spelling = _compact(text)
        found = re.fullmatch(r"(0|[1-9][0-9]{0,8}):(.+)", RINGS.get(spelling, spelling))
        if not found:
            raise RingError(
                f"there is no ring {text[:60]!r}: give a name that `xgcd presets` lists, such as "
                "sntrup761-rq or bike1, or a prime and a modulus, as in 7:x^5-x-1"
            )
        terms = parse_terms(found[2], "the modulus")
        _check_degree(max(terms))
        return cls(int(found[1]), tuple(terms.get(power, 0) for power in range(max(terms) + 1)))

    @property
    def degree(self) -> int:
        """That of the modulus, which is how many coefficients an element has."""
        return len(self.modulus) - 1

    @property
    def bits(self) -> int:
        """The width of a coefficient in [0, q)."""
        return (self.prime - 1).bit_length()

    @property
    def spelling(self) -> str:
        """The prime and the modulus, as :meth:`parse` reads them."""
        words = []
        for power in reversed(range(self.degree + 1)):
            if residue := self.modulus[power]:
                coefficient = self.centred(residue)
                variable = {0: "", 1: "x"}.get(power, f"x^{power}")
                size = "" if variable and abs(coefficient) == 1 else abs(coefficient)
                words.append(f"{'-' if coefficient < 0 else '+'}{size}{variable}")
        return f"{self.prime}:{''.join(words)[1:]}"

    def centred(self, coefficient: int) -> int:
        """The residue that is nearest to zero. Modulo 2 it is 0 or 1."""
        least = -((self.prime - 1) // 2)
        return (coefficient - least) % self.prime + least

    def __str__(self) -> str:
        """Its name, or else its spelling."""
        spelling = self.spelling
        return next((name for name, text in RINGS.items() if text == spelling), spelling)


def needs_multipliers(prime: int) -> bool:
    """Whether a product of coefficients is more than the few gates that it is modulo 2 or 3."""
    return prime > 3


class RingOutline(NamedTuple):
    """What a core's size depends on, and the ring's name or else its spelling."""

    name: str
    prime: int
    degree: int


def outline(text: str) -> RingOutline:
    """That of ``Ring.parse(text)``. Every command makes the presets, so a name is not expanded."""
    if start := re.match(r"(\d+):x\^(\d+)", RINGS.get(text, "")):
        return RingOutline(text, int(start[1]), int(start[2]))
    ring = Ring.parse(text)
    return RingOutline(str(ring), ring.prime, ring.degree)


def parse_terms(text: str, subject: str) -> dict[int, int]:
    """The coefficient of each power in a sum such as ``-1 + 3*x^2``. Errors call it ``subject``."""
    text = _compact(text)
    terms: dict[int, int] = {}
    for word in re.findall(r"[+-][^+-]*", text if text.startswith(("+", "-")) else f"+{text}"):
        term = _TERM.fullmatch(word)
        if not term or not (term[2] or term[3]):
            raise RingError(
                f"{subject} has a term {word[:60]!r}, which is not like +3x^2: "
                "write up to 15 decimal digits, with no leading zero, and a power of x"
            )
        power = int(term[4] or 1) if term[3] else 0
        terms[power] = terms.get(power, 0) + int(term[1] + (term[2] or "1"))
    return terms


def _compact(text: str) -> str:
    """A space between two digits stays, so that they are not read as one number."""
    text = re.sub("[\N{MINUS SIGN}\N{EN DASH}]", "-", " ".join(text.lower().split()))
    return re.sub(r"(?<![0-9]) | (?![0-9])", "", text)


def _check_prime(q: int) -> None:
    if not (q <= MAX_PRIME and is_prime(q)):
        raise RingError(f"a ring needs a prime from 2 to {MAX_PRIME}, not {q}")


def _check_degree(degree: int) -> None:
    if not MIN_DEGREE <= degree <= MAX_DEGREE:
        raise RingError(
            f"the modulus must have a degree from {MIN_DEGREE} to {MAX_DEGREE}, not {degree}"
        )


def _cyclotomic(n: int) -> str:
    """Φ_n, for a prime n."""
    return "+".join([*(f"x^{power}" for power in range(n - 1, 1, -1)), "x", "1"])


_SNTRUP = {653: 4621, 761: 4591, 857: 5167, 953: 6343, 1013: 7177, 1277: 7879}
_BIKE = {1: 12323, 3: 24659, 5: 40973}
_NTRU = {
    "hps2048509": 509,
    "hps2048677": 677,
    "hps4096821": 821,
    "hps40961229": 1229,
    "hrss701": 701,
    "hrss1373": 1373,
}

#: The spelling of each named ring: Streamlined NTRU Prime's R/q and R/3, BIKE's, and NTRU's S/2 and
#: S/3. NTRU's own q is a power of two, and its inverse there is lifted from the one in S/2.
RINGS: Mapping[str, str] = MappingProxyType(
    {
        **{
            f"sntrup{p}-{suffix}": f"{prime}:x^{p}-x-1"
            for p, q in _SNTRUP.items()
            for suffix, prime in (("rq", q), ("r3", 3))
        },
        **{f"bike{level}": f"2:x^{r}+1" for level, r in _BIKE.items()},
        **{
            f"ntru{name}-s{prime}": f"{prime}:{_cyclotomic(n)}"
            for name, n in _NTRU.items()
            for prime in (2, 3)
        },
    }
)
