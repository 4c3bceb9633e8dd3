"""Each digit of a row's result is a plain sum, whatever kind of adder gives it."""

from collections.abc import Sequence
from itertools import product

from ...model import Design
from ...rtl.jump.loop import formats
from ..lib.circuit import FlatCircuit, Net
from ..lib.diagrams import Diagrams
from ..lib.errors import NotProvedError
from ..lib.symbolic import SymbolicCycle


def simplify_digits(circuit: FlatCircuit, design: Design) -> None:
    """Replaces each digit's adder by a ripple adder that gives the same for all inputs.

    A digit adds its places of the row's last two words, and the next one's borrow is that it has no
    carry. The first also adds the OR of the two bits below it. The carries of a ripple adder cancel
    in a polynomial, where those of a prefix adder grow exponentially.
    """
    steps = design.steps
    for (letters, number), row in product(formats(design).items(), (0, 1)):
        path = f"engine.loop.{letters}.row{row}"
        pairs = list(zip(circuit[f"{path}.left"], circuit[f"{path}.right"], strict=True))
        word, borrows = circuit[f"{path}.result_word"], circuit[f"{path}.result_borrows"]
        for index, digit in enumerate(number.digits):
            below = () if index else pairs[steps - 1]
            places = pairs[steps + digit.start : steps + digit.stop]
            inputs = [*below, *(net for pair in places for net in pair)]
            diagrams = Diagrams()
            given = dict(zip(inputs, diagrams.variables(range(len(inputs))), strict=True))
            cycle = SymbolicCycle(circuit, diagrams, given)
            results = word[digit.start : digit.stop] + borrows[index : index + 1]
            plain = _ripple(circuit, f"{path}.digit{index}", below, places)
            for net, wanted in zip(results, plain, strict=False):
                if cycle.read([net]) != cycle.read([wanted]):
                    raise NotProvedError(f"found a wrong sum in digit {index} of {path}")
                if net in circuit.gates and net not in inputs:
                    circuit.gates[net] = circuit.gates[wanted]


def _ripple(
    circuit: FlatCircuit, name: str, below: Sequence[Net], places: Sequence[tuple[Net, Net]]
) -> list[Net]:
    """New gates for the bits of a digit, and then for its borrow."""
    carry = circuit.gate((name, "carry in"), "or", *below) if below else "0"
    sums: list[Net] = [(name, place) for place in range(len(places))]
    for total, (a, b) in zip(sums, places, strict=True):
        carry = circuit.full_adder(total, a, b, carry)
    return [*sums, circuit.gate((name, "borrow"), "not", carry)]
