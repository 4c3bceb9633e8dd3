"""Each row's multipliers and adders give p·x + q·y − k·m, for a line of any numbers.

A solver cannot match products. So each register of the pipeline is expanded into a polynomial in
the registers before it, and compared with what it should take.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...model import Design
from ...model.limb.schedule import ARRANGEMENTS, LIMB_BITS
from ..lib.algebra import Terms, expand, word_terms
from ..lib.circuit import Net
from ..lib.errors import NotProvedError
from .gates import LimbCircuit
from .stages import MULTIPLIED, ONE, RowPaths, rows


@dataclass(frozen=True)
class _Number:
    """An integer to which some registers' ``terms`` are congruent, modulo 2 to the ``bits``.

    Attributes:
        stage: That in which they hold it.
        limit: Its greatest magnitude.
        lower_limit: The same, in any line but a number's last.
        is_exact: The terms equal it.
    """

    terms: Terms
    bits: int
    stage: int
    limit: int
    lower_limit: int
    is_exact: bool


def totals(design: Design) -> str:
    """If |p| and |q| are at most 2^16, then modulo 2 to each register's width:

    - A lane's sum is p·x + q·y for its limbs. ``low_multiple`` is lane 0's times the reciprocal.
    - A line's total is p·x + q·y − k·m. If x and y have no spare bits, that is within the limit.

    No stage adds a constant, so lines of zeros give zeros for any p, q and k. So does a wipe.
    """
    circuit, shape = LimbCircuit(design), ARRANGEMENTS[design.multipliers]
    for row in rows(shape):
        _Pipeline(circuit, row).prove()
    return f"the totals of {shape.multipliers} multipliers are right"


class _Pipeline:
    """One row, from its multipliers' operands to its total."""

    def __init__(self, circuit: LimbCircuit, row: RowPaths) -> None:
        self._circuit, self._row = circuit, row

    def prove(self) -> None:
        row, shape = self._row, self._row.shape
        lanes = [self._sum(lane) for lane in range(shape.lanes)]
        if row.has_modulus:
            low = word_terms(self._circuit[row.sums[0]][:LIMB_BITS])
            wanted = _times(low, word_terms(self._circuit[row.reciprocal]))
            found = word_terms(self._circuit[row.low_multiple])
            self._compare(row.low_multiple, found, wanted, LIMB_BITS)
            lanes = [self._corrected(lane, total) for lane, total in enumerate(lanes)]
        span = 1
        while len(lanes) > 1:
            weight, span = 1 << LIMB_BITS * span, 2 * span
            lanes = [
                self._register(
                    f"lanes{at * span}_to_{(at + 1) * span - 1}", (1, low), (weight, high)
                )
                for at, (low, high) in enumerate(zip(lanes[::2], lanes[1::2], strict=True))
            ]
        (total,) = lanes
        self._expect(total, row.total, row.total_stage)
        if not total.lower_limit <= row.total_limit < 1 << total.bits - 1:
            raise NotProvedError(f"found a total in {row.path} that may be too large")

    def _sum(self, lane: int) -> _Number:
        row, products = self._row, []
        for entry, number in ("px", "qy"):
            factor = self._operand(row.factors(entry)[lane], MULTIPLIED, is_signed=True, limit=ONE)
            is_top = lane == row.shape.lanes - 1
            limb = self._operand(row.limbs(number)[lane], MULTIPLIED, is_signed=is_top)
            limb = replace(limb, lower_limit=ONE - 1)
            products.append((1, self._product(f"{entry}{number}{lane}", factor, limb)))
        total = self._register(f"sum{lane}", *products)
        self._expect(total, row.sums[lane], row.shape.summed)
        return total

    def _expect(self, number: _Number, path: str, stage: int) -> None:
        """The other proofs take ``number`` to fill the register at ``path``, in that ``stage``."""
        whole = word_terms(self._circuit[path], is_signed=True)
        if (number.terms, number.bits, number.stage) != (whole, len(whole), stage):
            raise NotProvedError(f"found that {path} is not what the other proofs take it to be")

    def _corrected(self, lane: int, total: _Number) -> _Number:
        row = self._row
        multiple = self._operand(row.multiple, row.modulus_stage, is_signed=True)
        limb = self._operand(row.limbs("m")[lane], row.modulus_stage, is_signed=False)
        taken = self._product(f"km{lane}", multiple, limb)
        for delay in range(taken.stage - total.stage):
            total = self._register(f"sum{lane}_{delay + 1}", (1, total))
        return self._register(f"corrected{lane}", (1, total), (-1, taken))

    def _operand(self, path: str, stage: int, *, is_signed: bool, limit: int = 0) -> _Number:
        nets = self._circuit[path]
        limit = limit or (1 << len(nets) - 1 if is_signed else (1 << len(nets)) - 1)
        return _Number(word_terms(nets, is_signed=is_signed), len(nets), stage, limit, limit, True)

    def _product(self, name: str, factor: _Number, limb: _Number) -> _Number:
        limits = factor.limit * limb.limit, factor.lower_limit * limb.lower_limit
        bits, terms = factor.bits + limb.bits, _times(factor.terms, limb.terms)
        whole = _Number(terms, bits, factor.stage, *limits, is_exact=True)
        if self._row.shape.is_narrow:
            low, high, carry = (self._nets(f"{name}_{part}") for part in ("low", "high", "carry"))
            pieces = [
                *word_terms(low),
                *_times([(ONE, ())], [*word_terms(high), *word_terms(carry)]),
            ]
            whole = self._taken(name, pieces, LIMB_BITS + len(high), [(1, whole)])
        return self._register(name, (1, whole))

    def _register(self, name: str, *parts: tuple[int, _Number]) -> _Number:
        """The signed register that takes the sum of these weighted ``parts``."""
        nets = self._nets(name)
        inputs = [self._circuit.registers[net] for net in nets]
        # Any bits above these only repeat the sign.
        bits = max(at for at, net in enumerate(inputs) if net != inputs[-1]) + 2
        held = self._taken(name, word_terms(nets, is_signed=True), bits, parts)
        return replace(held, is_exact=held.limit < 1 << bits - 1)

    def _taken(
        self, name: str, terms: Terms, bits: int, parts: Sequence[tuple[int, _Number]]
    ) -> _Number:
        circuit, path = self._circuit, f"{self._row.path}.{name}"
        (stage,) = {part.stage for _, part in parts}
        if any(not p.is_exact and (weight << p.bits) % (1 << bits) for weight, p in parts):
            raise NotProvedError(f"found that what {path} takes may have overflowed")
        if any(circuit.initial[net] != "0" for _, (net,) in terms):
            raise NotProvedError(f"found that a wipe does not zero {path}")
        taken = [(weight, (circuit.registers[net],)) for weight, (net,) in terms]
        wanted = [term for weight, part in parts for term in _times([(weight, ())], part.terms)]
        self._compare(path, taken, wanted, bits)
        limit = sum(abs(weight) * part.limit for weight, part in parts)
        lower_limit = sum(abs(weight) * part.lower_limit for weight, part in parts)
        return _Number(terms, bits, stage + 1, limit, lower_limit, is_exact=False)

    def _compare(self, path: str, terms: Terms, wanted: Terms, bits: int) -> None:
        found = Counter(expand(self._circuit, terms, bits)[0])
        if not found:
            raise NotProvedError(f"found that {path} is always zero")
        for weight, nets in wanted:
            found[frozenset(nets)] -= weight
        if any(weight % (1 << bits) for weight in found.values()):
            raise NotProvedError(f"found a wrong sum in {path}")

    def _nets(self, name: str) -> list[Net]:
        return self._circuit[f"{self._row.path}.{name}"]


def _times(first: Terms, second: Terms) -> Terms:
    return [(a * b, (*left, *right)) for a, left in first for b, right in second]
