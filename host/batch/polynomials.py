"""A batch of polynomials, whose rows may each name a ring of their own."""

from collections.abc import Iterator
from contextlib import contextmanager

from ...model import Design, DesignError
from ...model.poly import Ring
from ..errors import InputError
from ..notation.coefficients import Notation, parse_polynomial
from ..notation.numbers import abridge
from .integers import Batch, Row, spooled
from .job_file import JobFile
from .records import describe, unwrapped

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
    path: str, named: Design | None, notation: Notation, *, lanes: int = 0, traced: bool = False
) -> Iterator[tuple[list[Design], Batch]]:
    """The designs that the file at ``path`` calls for, and its rows.

    A row is the place of its design in that list, and then its coefficients.

    Args:
        path: As for :func:`.batch.open_batch`, whose errors this has too.
        named: The one design that every row must agree with, if there is one.
        notation: How every row's numbers are meant.
        lanes: Those of each design otherwise, or 0 for the usual number.
        traced: Refuse a second ring.
    """
    reader = _RowReader(named, notation, lanes=lanes, traced=traced)
    columns, optional = (["poly"], ["ring"]) if named else (["poly", "ring"], [])
    file = JobFile(path, columns, optional, unread=_UNREAD, hexadecimal=notation.hexadecimal)
    with spooled(file.read(reader.row)) as rows:
        yield list(reader.places), rows


class _RowReader:
    """Checks the rows of a batch, and gives ``places`` to the designs of their rings."""

    def __init__(
        self, named: Design | None, notation: Notation, *, lanes: int, traced: bool
    ) -> None:
        self._named, self._notation, self._lanes, self._traced = named, notation, lanes, traced
        self._known: dict[str, tuple[int, Ring]] = {}
        self.places: dict[Design, int] = {}

    def row(self, cells: list[object]) -> Row:
        """The place of the row's design, and then its coefficients."""
        poly, name = cells
        name = "" if name is None and self._named else name
        if not isinstance(name, str):
            raise InputError(f"ring is {describe(name)}, not a name")
        if name not in self._known:
            design = self._design(unwrapped(name))
            place = self.places.setdefault(design, len(self.places))
            if place and self._traced:
                raise InputError("this is a second ring, and --trace records only one core")
            self._known[name] = place, Ring.parse(design.ring)
        place, ring = self._known[name]
        return place, *parse_polynomial(poly, ring, self._notation)

    def _design(self, name: str) -> Design:
        if not name:
            if self._named:
                return self._named
            raise InputError("ring is empty: name one there, or with --ring NAME")
        try:
            design = Design(engine="poly", ring=name, lanes=0 if self._named else self._lanes)
        except DesignError as error:
            raise InputError(str(error)) from None
        if self._named and design.ring != self._named.ring:
            raise InputError(
                f"the ring is {abridge(design.ring)}, but the command line asks for "
                f"{abridge(self._named.ring)}"
            )
        return self._named or design
