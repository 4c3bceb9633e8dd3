"""Binary decision diagrams, which give each function of some bits one number.

Those of sums and comparisons grow only in step with the width, however the carries are found, as
long as the bits of each place are tested together. So they prove what a SAT solver cannot finish.
"""

import sys
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import count

#: A function. Equal functions have equal numbers, and 0 and 1 are the constants.
Bit = int
#: A number's bits, lowest first.
Word = Sequence[Bit]

# A diagram is as deep as it has variables. Calls between Python functions take no C stack.
_DEPTH = 1_000_000


def varies(bit: Bit) -> bool:
    """Whether some input makes ``bit`` high, and some makes it low."""
    return bit not in (0, 1)


class Diagrams:
    """Makes variables, and functions of them."""

    def __init__(self) -> None:
        # Each node is the rank of the variable that it tests, and the nodes for a 0 and a 1 there.
        self._nodes = [(-1, 0, 0), (-1, 1, 1)]
        self._numbers: dict[tuple[int, int, int], Bit] = {}
        self._chosen: dict[tuple[Bit, Bit, Bit], Bit] = {}
        self._serial = count()
        sys.setrecursionlimit(_DEPTH)

    def variables(self, places: Iterable[int]) -> list[Bit]:
        """A new variable at each of these places. A diagram tests the highest place first."""
        return [self._node(place << 32 | next(self._serial), 0, 1) for place in places]

    def choose(self, select: Bit, high: Bit, low: Bit) -> Bit:
        """``high`` if ``select``, and otherwise ``low``."""
        if select < 2 or high == low:
            return high if select else low
        if (high, low) == (1, 0):
            return select
        if (found := self._chosen.get(key := (select, high, low))) is None:
            (s, s0, s1), (h, h0, h1) = self._nodes[select], self._nodes[high]
            t, t0, t1 = self._nodes[low]
            top = max(s, h, t)
            if s != top:
                s0 = s1 = select
            if h != top:
                h0 = h1 = high
            if t != top:
                t0 = t1 = low
            found = self._node(top, self.choose(s0, h0, t0), self.choose(s1, h1, t1))
            self._chosen[key] = found
        return found

    def negated(self, bit: Bit) -> Bit:
        """NOT."""
        return self.choose(bit, 0, 1)

    def all(self, bits: Iterable[Bit]) -> Bit:
        """AND. It is quickest from the lowest place up."""
        return reduce(lambda below, bit: self.choose(bit, below, 0), bits, 1)

    def any(self, bits: Iterable[Bit]) -> Bit:
        """OR. It is quickest from the lowest place up."""
        return reduce(lambda below, bit: self.choose(bit, 1, below), bits, 0)

    def xor(self, first: Bit, second: Bit) -> Bit:
        """XOR. It is quickest if ``second`` is the smaller."""
        return self.choose(first, self.negated(second), second)

    def gate(self, kind: str, reads: Sequence[Bit]) -> Bit:
        """What a gate of a ``FlatCircuit`` gives."""
        match kind, reads:
            case "same", [a]:
                return a
            case "not", [a]:
                return self.negated(a)
            case "and", [a, b]:
                return self.choose(a, b, 0)
            case "or", [a, b]:
                return self.choose(a, 1, b)
            case "xor", [a, b]:
                return self.xor(a, b)
            case "mux", [low, high, select]:
                return self.choose(select, high, low)
            case "sum", [a, b, carry, _]:
                return self.xor(carry, self.xor(a, b))
            case "carry", [a, b, carry]:
                return self.choose(self.xor(a, b), carry, a)
        raise ValueError(f"there is no {kind} gate with {len(reads)} inputs")

    def add(self, first: Word, second: Word, carry: Bit = 0) -> list[Bit]:
        """The sum, modulo 2 to the width of both."""
        total = []
        for a, b in zip(first, second, strict=True):
            total.append(self.gate("sum", (a, b, carry, 0)))
            carry = self.gate("carry", (a, b, carry))
        return total

    def subtract(self, first: Word, second: Word, borrow: Bit = 0) -> list[Bit]:
        """The difference, likewise."""
        return self.add(first, [self.negated(bit) for bit in second], self.negated(borrow))

    def equals(self, word: Word, constant: int) -> Bit:
        """Whether ``word`` is ``constant``, modulo 2 to its width."""
        return self.all(b if constant >> at & 1 else self.negated(b) for at, b in enumerate(word))

    def _node(self, rank: int, low: Bit, high: Bit) -> Bit:
        if low == high:
            return low
        if (found := self._numbers.get(node := (rank, low, high))) is None:
            found = self._numbers[node] = len(self._nodes)
            self._nodes.append(node)
        return found
