"""A batch of polynomials, whose rows may each name a ring of their own."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

from ...model import Design, DesignError
from ...model.notation.integers import abridge
from ...model.poly import Ring
from ..errors import InputError
from ..notation.cells import describe, unwrapped
from ..notation.coefficients import Notation, parse_polynomial
from .job_file import JobFile
from .spool import Batch, Row, spooled

# The columns that might seem to say what a row's polynomial or ring is.
_UNREAD = {
    "packed": "give --packed for all rows",
    "positions": "give --positions for all rows",
    **dict.fromkeys(
        ("q", "prime", "modulus", "preset"), "name the ring under ring, or with --ring"
    ),
    "scale": "scale the inverse afterwards",
}


@contextmanager
def open_poly_batch(
    path: str,
    named: Design | None,
    notation: Notation,
    *,
    on_board: bool = False,
    tuning: Mapping[str, Any] | None = None,
    traced: bool = False,
) -> Iterator[tuple[list[Design], Batch]]:
    """The designs that the file at ``path`` calls for, and its rows.

    A row is the place of its design in that list, and then its coefficients.

    Args:
        path: As for :func:`.integers.open_batch`, whose errors this has too.
        named: The one design that every row must agree with, if there is one.
        notation: How every row's numbers are meant.
        on_board: That design is a board's, and not the command line's.
        tuning: Without that design, the options of each besides its ring.
        traced: Refuse a second ring.
    """
    places: dict[Design, int] = {}
    named_by = "the board has" if on_board else "the command line asks for"

    @cache
    def look_up(name: str) -> tuple[int, Ring]:
        design = _design(unwrapped(name), named, named_by, tuning or {})
        place = places.setdefault(design, len(places))
        if place and traced:
            raise InputError("this is a second ring, and --trace records only one core")
        return place, Ring.parse(design.ring)

    def parse(cells: list[object]) -> Row:
        poly, name = cells
        name = "" if name is None and named else name
        if not isinstance(name, str):
            raise InputError(f"ring is {describe(name)}, not a name")
        place, ring = look_up(name)
        return place, *parse_polynomial(poly, ring, notation)

    columns, optional = (["poly"], ["ring"]) if named else (["poly", "ring"], [])
    file = JobFile(path, columns, optional, unread=_UNREAD, hexadecimal=notation.hexadecimal)
    with spooled(file.read(parse)) as rows:
        yield list(places), rows


def _design(name: str, named: Design | None, named_by: str, tuning: Mapping[str, Any]) -> Design:
    if not name:
        if named:
            return named
        raise InputError("ring is empty: name one there, or with --ring NAME")
    try:
        design = Design(engine="poly", ring=name, **({} if named else tuning))
    except DesignError as error:
        raise InputError(str(error)) from None
    if named and design.ring != named.ring:
        raise InputError(
            f"the ring is {abridge(design.ring)}, but {named_by} {abridge(named.ring)}"
        )
    return named or design
