"""Calls of the library, and what the host expects of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import gmpy2  # type: ignore[import-untyped, unused-ignore]
from system import Outcome, RunError

from xgcd.model import MODULI, Design

BITS = 255
PRIME = MODULI["p25519"]

# As in xgcd.h.
_OK, _NO_INVERSE, _BAD_OPERAND = 0, 1, 2
_SOFTWARE, _HARDWARE = 1, 2


class Way(Enum):
    """How a call is to run. Each value is the firmware's ``device`` argument."""

    POLLING = "&polled_device"
    INTERRUPT = "&interrupting_device"
    FALLBACK = "NULL"

    @property
    def title(self) -> str:
        """Its name in a table."""
        return "software" if self is Way.FALLBACK else f"hardware, {self.name.lower()}"


@dataclass(frozen=True)
class Call:
    """``function``, by its name in firmware/timing.c, on ``a`` and ``b``."""

    function: str
    way: Way
    a: int
    b: int
    bits: int = BITS

    def answer(self) -> tuple[int, int]:
        """The right status and result."""
        a, b = self.a, self.b
        too_large = (a | b) >> self.bits and self.function != "invert_p25519"
        if self.function == "jacobi":
            return (_BAD_OPERAND, 1) if too_large else (_OK, int(gmpy2.jacobi(a, b)) + 1)
        if too_large or (b == 0 and self.function != "xgcd_gcd"):
            return _BAD_OPERAND, 0
        if self.function == "xgcd_gcd":
            return _OK, math.gcd(a, b)
        if math.gcd(a, b) != 1:
            return _NO_INVERSE, 0
        dividend = b // 2 if self.function == "divide" else 1
        return _OK, self.in_memory(dividend * pow(a, -1, b) % b)

    def in_memory(self, number: int) -> int:
        """The words, least significant first, in which the function takes or gives ``number``."""
        if self.function != "invert_be":
            return number
        return int.from_bytes(number.to_bytes(-(-self.bits // 8), "big"), "little")


def check_design(design: Design) -> None:
    """Raises ``ValueError`` unless the library will give this core the example's job."""
    if design.width < BITS or not design.has_bound:
        raise ValueError(f"the firmware needs {BITS} bits and constant time, not: {design}")


def check(calls: Sequence[Call], outcomes: Sequence[Outcome]) -> None:
    """Raises ``RunError`` unless each call gave the right answer, and in the way it should."""
    if len(outcomes) != len(calls):
        raise RunError(f"the firmware made {len(outcomes)} calls, not {len(calls)}")
    for call, outcome in zip(calls, outcomes, strict=True):
        status, result = call.answer()
        expected = {
            "status": status,
            "result": result,
            "path": _SOFTWARE if call.way is Way.FALLBACK else _HARDWARE,
            "interrupts": int(call.way is Way.INTERRUPT),
        }
        for name, value in expected.items():
            if (found := getattr(outcome, name)) != value:
                raise RunError(f"{name} is {found:#x}, not {value:#x}, for {call}")
