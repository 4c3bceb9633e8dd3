"""Reading the model's variables from the registers of a running plus-minus engine."""

from typing import Any

from ...model import Design
from ...model.signed import to_signed
from ...rtl.pm.decision import selects_layout
from ..lib.verilog import Location

_LOOP = ("engine", "loop")
_DELTA = Location((*_LOOP, "control"), "delta")
_SELECTS = Location((*_LOOP, "ab"), "selects")


def _entries(design: Design) -> dict[str, list[Location]]:
    """The sum, carry and pending bit of each carry-save variable, by the model's letter."""
    return {
        letter: [
            Location((*_LOOP, column), f"row_{row}__{part}") for part in ("sum", "carry", "pending")
        ]
        for column in (("ab", "uy") if design.inverse_only else ("ab", "uy", "mn"))
        for letter, row in zip(column, "ab", strict=True)
    }


def locations(design: Design) -> list[Location]:
    """The signals that a simulator must show for :class:`Probes`."""
    return [_DELTA, _SELECTS, *(part for parts in _entries(design).values() for part in parts)]


class Probes:
    """A view of the loop between two clock edges."""

    def __init__(self, dut: Any, design: Design) -> None:
        self._layout = selects_layout(design)
        self._delta, self._selects = _DELTA.within(dut), _SELECTS.within(dut)
        self._entries = {
            letter: [part.within(dut) for part in parts]
            for letter, parts in _entries(design).items()
        }

    def writes(self) -> tuple[bool, bool]:
        """Whether the next edge writes a quotient to row a, and to row b."""
        selects = self._layout.from_bits(int(self._selects.value))
        return bool(selects.write_a), bool(selects.write_b)

    def state(self) -> dict[str, int]:
        """The fields of the model's ``State`` that the core keeps, as signed integers."""
        state = {"delta": self._delta.value.to_signed()}
        for letter, parts in self._entries.items():
            state[letter] = to_signed(sum(int(part.value) for part in parts), len(parts[0]))
        return state
