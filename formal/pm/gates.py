"""What the calculations share: the core's gates, and numbers of new variables."""

from collections.abc import Sequence

from ...host.sim.netlist import netlist
from ...model import Design
from ..lib.circuit import FlatCircuit
from ..lib.diagrams import Bit, Diagrams, Word
from .choice import steps

FINISHER = "engine.finisher"
#: The register that lets the answer out to the ports.
SHOWING = "engine.offering_copy1"
PARTS = ("sum", "carry", "pending")


def around_the_steps(design: Design) -> FlatCircuit:
    """The core's gates, but for the arithmetic of an iteration."""
    split = [FINISHER, "engine.check"]
    return FlatCircuit(netlist(design).verilog, split=split, cut=steps(design))


def finisher_numbers(design: Design) -> list[str]:
    """Those that the finisher keeps, and the result has."""
    return ["x"] if design.inverse_only else ["x", "gcd", "y"]


def unknowns(circuit: FlatCircuit, diagrams: Diagrams, paths: Sequence[str]) -> dict[str, Word]:
    """New variables for each of these signals."""
    return {path: diagrams.variables(range(len(circuit[path]))) for path in paths}


def part_paths(prefix: str) -> list[str]:
    """The signals of the carry-save number ``prefix``."""
    return [f"{prefix}_{part}" for part in PARTS]


def total(diagrams: Diagrams, parts: Sequence[Word]) -> list[Bit]:
    """A carry-save number in binary."""
    first, second, (pending,) = parts
    return diagrams.add(first, second, pending)
