"""Reading the model's numbers from the registers of a running jump engine."""

from ...model import Design
from ...rtl.jump.borrow_save import BorrowSaveFormat
from ...rtl.jump.loop import formats
from ..lib.pins import Pins
from ..lib.verilog import Location


def registers(design: Design) -> dict[str, list[Location]]:
    """For each letter of the model that the core keeps, its word and its borrows."""
    return {
        letter: [
            Location(("engine", "loop", letters), f"{entry}_{part}") for part in ("word", "borrows")
        ]
        for letters in formats(design)
        for letter, entry in zip(letters, ("first", "second"), strict=True)
    }


def read_numbers(pins: Pins, design: Design) -> dict[str, int]:
    """The value of each letter in :func:`registers`."""
    numbers = {letter: number for pair, number in formats(design).items() for letter in pair}
    return {
        letter: _value(pins, numbers[letter], *locations)
        for letter, locations in registers(design).items()
    }


def _value(pins: Pins, number: BorrowSaveFormat, word: Location, borrows: Location) -> int:
    saved = int(pins.inner(borrows).value)
    value: int = pins.inner(word).value.to_signed()
    return value - sum(
        (saved >> index & 1) << place for index, place in enumerate(number.borrow_places)
    )
