"""Each row of the loop computes its equation, at the core's full width."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product

from ...model import Design
from ...model.divsteps import jumps
from ...rtl.jump.borrow_save import BorrowSaveFormat
from ...rtl.jump.loop import formats
from ...rtl.jump.multiples import multiple_slots
from ...rtl.jump.terms import encode, jump_layout
from ..lib.sby import UnprovedError
from .algebra import Polynomial, Terms, expand
from .circuit import FlatCircuit, Net
from .copies import held_lines

# The sign of the multiple that each column of coefficients takes, and the operand's register.
_MULTIPLES = {"de": (1, "engine.job_b"), "mn": (-1, "engine.job_a")}


def prove_rows(circuit: FlatCircuit, design: Design) -> None:
    """For each jump in the table, each k that the slots can give, and whatever the entries hold:

    If p·first + q·second ± k·operand is divisible by 2^K, the row's result is the quotient, modulo
    2 to the width of its format. The format has room for any quotient within the model's bounds.
    All this is for a cycle that follows one in which the loop did not rest.
    """
    for letters, number in formats(design).items():
        limit = (2 if letters in _MULTIPLES else 1) << design.width
        if limit + sum(1 << place for place in number.borrow_places) > 1 << (number.width - 1):
            raise UnprovedError(f"found no room for the borrows of column {letters}")
        if min(number.borrow_places) < design.steps:
            raise UnprovedError(f"found a borrow in the look-ahead's bits of column {letters}")
        for row in (0, 1):
            _row(circuit, design, letters, row)


def _row(circuit: FlatCircuit, design: Design, letters: str, row: int) -> None:
    steps, number, path = design.steps, formats(design)[letters], f"engine.loop.{letters}"
    field = jump_layout(steps)[f"row{row}"]
    selects = circuit.struct(
        f"engine.loop.chooser.{'jump' if letters in _MULTIPLES else 'next_jump'}_row{row}",
        field.shape,
    )
    first, second = (
        _value(number, circuit[f"{path}.{name}_word"], circuit[f"{path}.{name}_borrows"])
        for name in ("first", "second")
    )
    # What each setting of the lines must add, as multiples of those numbers.
    weights = {
        (encode(steps, jump) >> field.offset) % (1 << field.width): list(
            zip(jump.rows[row], (first, second), strict=True)
        )
        for jump in jumps(steps).values()
    }
    multiples: dict[int, list[tuple[int, Terms]]] = {0: []}
    prefix = f"{path}.row{row}"
    copies = held_lines(circuit, prefix, ("terms", "corrections"), selects, weights)
    if letters in _MULTIPLES:
        sign, register = _MULTIPLES[letters]
        operand: Terms
        if modulus := design.built_in_modulus:
            operand = [(modulus, ())]
        else:
            operand = [(1 << i, (net,)) for i, net in enumerate(circuit[register][: design.width])]
        asked = circuit[f"engine.loop.multiple_finder.multiples_row{row}"]
        settings = _multiples(design, row)
        held = held_lines(circuit, prefix, ("multiple",), asked, settings)
        copies |= {net: mask << field.width for net, mask in held.items()}
        multiples = {high << field.width: [(sign * k, operand)] for high, k in settings.items()}

    @cache
    def can_be_high(lines: int) -> bool:
        own = lines % (1 << field.width)
        parts = ((own, weights), (lines - own, multiples))
        return all(any(part & ~high == 0 for high in settings) for part, settings in parts)

    width = number.width + steps
    found = expand(circuit, _numerator(circuit, prefix, number, steps), width, copies, can_be_high)

    by_multiple = {lines: found.pop(lines) for lines in list(found) if lines >> field.width}
    if any(lines % (1 << field.width) for lines in by_multiple):
        raise UnprovedError(f"found a multiple in {prefix} that depends on the jump")
    # The row may be 1 short in all, so only one of its two parts may ever be.
    allowed = {0, 1}
    for polynomial, wanted in ((found, weights), (by_multiple, multiples)):
        seen = set()
        for high, products in wanted.items():
            seen.add(_shortfall(polynomial, high, products, width))
            if not seen <= allowed:
                factors = [factor for factor, _ in products]
                raise UnprovedError(f"found a wrong sum in {prefix}, for the factors {factors}")
        allowed -= seen - {0}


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
        *((1 << place, (net,)) for place, net in enumerate(word[:-1])),
        (-1 << (len(word) - 1), word[-1:]),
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


def _multiples(design: Design, row: int) -> Mapping[int, int]:
    """The multiple for each setting of its lines that has at most one high in each slot."""
    choices, line = [], 0
    for slot in multiple_slots(design, row):
        choices.append([(0, 0), *((1 << line + index, k) for index, k in enumerate(slot))])
        line += len(slot)
    return {sum(h for h, _ in picks): sum(k for _, k in picks) for picks in product(*choices)}
