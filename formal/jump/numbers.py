"""A number in borrow-save form, with a variable for each of its bits."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...host.sim.netlist import netlist
from ...model import Design
from ...rtl.jump.borrow_save import BorrowSaveFormat
from ...rtl.jump.loop import formats
from ..lib.circuit import FlatCircuit, Net
from ..lib.diagrams import Bit, Diagrams
from ..lib.errors import NotProvedError


def arithmetic_units(design: Design) -> list[str]:
    """The modules that make the loop's next state. Its registers lie outside them."""
    rows = [f"{letters}.row{row}" for letters in formats(design) for row in (0, 1)]
    return [f"engine.loop.{name}" for name in (*rows, "chooser", "multiple_finder")]


def after_the_loop(design: Design) -> FlatCircuit:
    """The loop's registers, and all that reads them on the way to a result."""
    verilog, split = netlist(design).verilog, ["engine", "engine.reducer"]
    return FlatCircuit(verilog, split=split, cut=arithmetic_units(design))


@dataclass(frozen=True)
class AnyNumber:
    """Every way to fill a register.

    Attributes:
        given: The variable of each of its flip-flops.
        value: The word less the borrows, modulo 2 to the format's width.
        owes: Whether it has any borrow.
    """

    given: dict[Net, Bit]
    value: list[Bit]
    owes: Bit


def any_number(
    circuit: FlatCircuit, diagrams: Diagrams, form: BorrowSaveFormat, path: str
) -> AnyNumber:
    """That of the register at ``path``."""
    word = diagrams.variables(range(form.width))
    borrows = dict(zip(form.borrow_places, diagrams.variables(form.borrow_places), strict=True))
    nets = [*circuit[f"{path}_word"][: form.width], *circuit[f"{path}_borrows"]]
    return AnyNumber(
        given=dict(zip(nets, [*word, *borrows.values()], strict=True)),
        value=diagrams.subtract(word, [borrows.get(place, 0) for place in range(form.width)]),
        owes=diagrams.any(borrows.values()),
    )


def require_same(name: str, found: Sequence[Bit], wanted: Sequence[Bit]) -> None:
    """The bits ``found`` are all those ``wanted``, for every input."""
    if len(found) != len(wanted):
        raise NotProvedError(f"found {len(found)} bits in {name}, and not {len(wanted)}")
    for place, bit in enumerate(found):
        if bit != wanted[place]:
            where = f" at place {place}" * (len(found) > 1)
            raise NotProvedError(f"found a number for which {name} is wrong{where}")
