"""Each row of each matrix as a sum of a few terms, and the select lines that ask for them."""

from collections.abc import Sequence
from functools import cache

from amaranth.lib import data

from ...model.divsteps import Jump

#: The slots for each count of steps, in rows 0 and 1. A slot is a multiplexer, which gives one of
#: its terms or zero, and a row is the sum of its slots. Any lists would do that can make every row.
#: The reducer needs 2^K·f to be one term. `scripts/slots.py` searches for the cheapest lists.
_SLOTS = {
    (1, 0): ("2f 2g",),
    (1, 1): ("1g", "1f -1f"),
    (2, 0): ("2g 4f", "4g 2f -2f"),
    (2, 1): ("1g -1g", "1f -1f -4f", "2f 2g"),
    (3, 0): ("-2f -8f", "2g -2g 4g", "8g 4f 8f"),
    (3, 1): ("1g -1g", "1f -1f -2f", "-2g 4g 8g 4f -4f 8f"),
    (4, 0): ("2g -2g 4g", "4g 2f -2f -4f", "8g -8g 16g 8f -8f 16f"),
    (4, 1): ("1g -1g", "1f -1f -2f", "4g -4g -8g 16f", "16g 4f -4f -8f"),
    (5, 0): ("2g -2g 4g 16f", "8g -8g -16g 32f", "32g 2f -2f -4f", "32g 8f -8f -16f"),
    (5, 1): ("1g -1g", "1f -1f 2f", "-8g 16g -16f", "4g -4g -8g 32f", "16g 4f -4f 8f"),
    (6, 0): (
        "8g 16g -32f",
        "2g -2g 4g -32f",
        "32g 2f -2f -4f",
        "8g -8g -32g 64f",
        "64g 8f -8f 16f",
    ),
    (6, 1): (
        "1g -1g",
        "1f -1f -2f -16f",
        "4g -4g -8g 64f",
        "-8g 64g 4f -4f 8f",
        "16g -16g -32g 16f -16f -32f",
    ),
    (7, 0): (
        "8g -8g 16g",
        "64g -64g -32f",
        "2g -2g -4g 64g",
        "-32g 2f -2f -4f",
        "16g 8f -8f 16f",
        "32g -32f 64f 128f",
    ),
    (7, 1): (
        "1g -1g",
        "1f -1f -2f",
        "16g -16g 32g -64f",
        "-64g 16f -16f 32f",
        "4g -4g -8g -32g 128f",
        "128g 4f -4f 8f -64f",
    ),
    (8, 0): (
        "8g -8g -16g",
        "32g 2f -2f -4f",
        "128g 8f -8f -16f",
        "2g -2g 4g 64g -64g",
        "-64g 128g 32f -32f 64f",
        "32g -32g -64g 128f -128f 256f",
    ),
    (8, 1): (
        "1g -1g",
        "1f -1f -2f",
        "4g -4g -8g 256f",
        "4f -4f 8f -128f",
        "16g -16g -32g -64f",
        "256g 16f -16f 32f",
        "64g -64g -128g 64f -64f",
    ),
}


@cache
def slots(steps: int, row: int) -> tuple[tuple[tuple[int, int], ...], ...]:
    """The terms in each slot of a row. Each is ± a power of two, and the row that it multiplies."""
    return tuple(
        tuple((int(term[:-1]), "fg".index(term[-1])) for term in slot.split())
        for slot in _SLOTS[steps, row]
    )


def spare_slot(steps: int) -> int | None:
    """The smallest slot of row 0 that the row (2^K, 0) leaves at zero, if there is one."""
    found = slots(steps, 0)
    unused = [index for index, slot in enumerate(found) if (1 << steps, 0) not in slot]
    return min(unused, key=lambda index: len(found[index]), default=None)


def row_layout(steps: int, row: int) -> data.StructLayout:
    """The select lines of a row (p, q).

    ``terms`` has a line for each term, slot after slot. ``corrections`` has 2^K − p, 2^K − q and
    2^K − p − q: what a digit adds when the first entry has a borrow there, the second, or both.
    Row 0 is even, so its corrections leave out their lowest bit.
    """
    lines = sum(map(len, slots(steps, row)))
    return data.StructLayout({"terms": lines, "corrections": data.ArrayLayout(steps + row, 3)})


def jump_layout(steps: int) -> data.StructLayout:
    """A :class:`Jump` as select lines. η becomes (η XOR ``negates``) + ``offset``."""
    rows = {f"row{row}": row_layout(steps, row) for row in (0, 1)}
    return data.StructLayout({**rows, "negates": 1, "offset": range(-steps, steps + 1)})


def encode(steps: int, jump: Jump) -> int:
    """The bits of :func:`jump_layout` for ``jump``."""
    fields: dict[str, object] = {"negates": jump.negates, "offset": jump.offset + jump.negates}
    for row, (p, q) in enumerate(jump.rows):
        corrections = [(1 << steps) - weight >> 1 - row for weight in (p, q, p + q)]
        assert all(0 <= correction < 1 << steps + row for correction in corrections)
        fields[f"row{row}"] = {"terms": _sums(steps, row)[p, q], "corrections": corrections}
    bits: int = jump_layout(steps).const(fields).as_bits()
    return bits


@cache
def _sums(steps: int, row: int) -> dict[Sequence[int], int]:
    """Every row that the slots can make, with the fewest select lines for it."""
    found: dict[Sequence[int], int] = {(0, 0): 0}
    line = 1
    for slot in slots(steps, row):
        before = list(found.items())
        for factor, source in slot:
            for (p, q), lines in before:
                total = (p, q + factor) if source else (p + factor, q)
                found[total] = min(found.get(total, lines | line), lines | line, key=int.bit_count)
            line <<= 1
    return found
