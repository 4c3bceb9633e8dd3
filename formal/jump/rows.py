"""Each row of the loop computes its equation, at the core's full width."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from ...model import Design
from ...rtl.jump.borrow_save import BorrowSaveFormat
from ...rtl.jump.loop import formats
from ..lib.algebra import Polynomial, Terms, expand, word_terms
from ..lib.circuit import FlatCircuit, Net
from ..lib.errors import NotProvedError
from .lines import RowLines
from .retiming import OPERANDS

# The sign of the multiple that each column of coefficients takes.
_SIGNS = {"de": 1, "mn": -1}


def prove_rows(circuit: FlatCircuit, design: Design) -> None:
    """For each jump and k that ``RowLines`` allows, and whatever the entries hold:

    If p·first + q·second ± k·operand is divisible by 2^K, the row's result is the quotient, modulo
    2 to the width of its format. The format has room for any quotient within the model's bounds.
    All this is for a cycle that follows one in which the loop did not rest.
    """
    for letters, number in formats(design).items():
        limit = (2 if letters in _SIGNS else 1) << design.width
        if limit + sum(1 << place for place in number.borrow_places) > 1 << (number.width - 1):
            raise NotProvedError(f"found no room for the borrows of column {letters}")
        if min(number.borrow_places) < design.steps:
            raise NotProvedError(f"found a borrow in the look-ahead's bits of column {letters}")
        for row in (0, 1):
            _row(circuit, design, letters, row)


def _row(circuit: FlatCircuit, design: Design, letters: str, row: int) -> None:
    steps, number, path = design.steps, formats(design)[letters], f"engine.loop.{letters}"
    lines = RowLines(circuit, design, letters, row)
    entries = [
        _value(number, circuit[f"{path}.{name}_word"], circuit[f"{path}.{name}_borrows"])
        for name in ("first", "second")
    ]
    # What each setting of the lines must add, as multiples of those numbers and of the operand.
    weights = {high: list(zip(pair, entries, strict=True)) for high, pair in lines.weights.items()}
    operand = _operand(circuit, design, letters)
    multiples = {high: [(k, operand)] for high, k in lines.multiples.items()}

    width, total = number.width + steps, _numerator(circuit, lines.path, number, steps)
    found = expand(circuit, total, width, lines.prove_held(circuit), cache(lines.can_be_high))

    by_multiple = {high: found.pop(high) for high in list(found) if high & ~lines.own}
    if any(high & lines.own for high in by_multiple):
        raise NotProvedError(f"found a multiple in {lines.path} that depends on the jump")
    # The row may be 1 short in all, so only one of its two parts may ever be.
    allowed = {0, 1}
    for polynomial, wanted in ((found, weights), (by_multiple, multiples)):
        seen = set()
        for high, products in wanted.items():
            seen.add(_shortfall(polynomial, high, products, width))
            if not seen <= allowed:
                factors = [factor for factor, _ in products]
                raise NotProvedError(
                    f"found a wrong sum in {lines.path}, for the factors {factors}"
                )
        allowed -= seen - {0}


def _operand(circuit: FlatCircuit, design: Design, letters: str) -> Terms:
    """What a column adds k times."""
    if letters not in _SIGNS:
        return []
    if modulus := design.built_in_modulus:
        return [(modulus, ())]
    bits = circuit[OPERANDS[letters]][: design.width]
    return [(_SIGNS[letters] << place, (net,)) for place, net in enumerate(bits)]


def _numerator(circuit: FlatCircuit, path: str, number: BorrowSaveFormat, steps: int) -> Terms:
    """2^K times a row's result, plus a remainder.

    The remainder is l + r − 2^K·c, for the low K bits l and r of the row's last two words, where
    c is the OR of their top bits. If the whole is a multiple of 2^K, then l + r is 0 or 2^K, and
    the remainder is 0. If it is 1 short of one, l + r is 2^K − 1, and the remainder is −1. Either
    way, 2^K times the result is that multiple.
    """
    quotient = _value(number, circuit[f"{path}.result_word"], circuit[f"{path}.result_borrows"])
    left, right = (circuit[f"{path}.{name}"][:steps] for name in ("left", "right"))
    carry: Terms = [(1, left[-1:]), (1, right[-1:]), (-1, (left[-1], right[-1]))]
    return [
        *((weight << steps, nets) for weight, nets in quotient),
        *((1 << place, (net,)) for word in (left, right) for place, net in enumerate(word)),
        *((-weight << steps, nets) for weight, nets in carry),
    ]


def _value(number: BorrowSaveFormat, word: Sequence[Net], borrows: Sequence[Net]) -> Terms:
    """A two's complement word, less its borrows."""
    return [
        *word_terms(word, is_signed=True),
        *((-1 << place, (net,)) for place, net in zip(number.borrow_places, borrows, strict=True)),
    ]


def _shortfall(
    found: Polynomial, high: int, products: Sequence[tuple[int, Terms]], width: int
) -> int | None:
    """The sum of ``products`` less ``found``, if that is constant with just the lines ``high``."""
    difference: Counter[frozenset[Net]] = Counter()
    for lines, terms in found.items():
        if lines & ~high == 0:
            difference.update(terms)
    for factor, number in products:
        for weight, nets in number:
            difference[frozenset(nets)] -= factor * weight
    mask = (1 << width) - 1
    excess = difference.pop(frozenset(), 0)
    return None if any(each & mask for each in difference.values()) else -excess & mask
