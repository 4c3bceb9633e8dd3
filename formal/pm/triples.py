"""With a factor of 8, the loop has three times each operand when it needs that."""

from ...model import Design
from ..lib.diagrams import Diagrams
from ..lib.errors import require
from ..lib.symbolic import holding, last_cycle
from ..ports.lemmas import lemmas_for
from .choice import columns
from .gates import around_the_steps, unknowns


def triples(design: Design) -> str:
    """A column's ``triple`` is right once its operand has held still for ``settling`` cycles."""
    circuit, diagrams = around_the_steps(design), Diagrams()
    settling = lemmas_for(design).engine.loop.columns["uy"].settling
    for column in columns(design)[1:]:
        words = unknowns(circuit, diagrams, [column.operand])
        given, operand = holding(circuit, words), words[column.operand]
        cycle = last_cycle(circuit, diagrams, [given] * (1 + settling))
        wanted = diagrams.add([*operand, 0, 0], [0, *operand, 0])
        require(wanted[-1] != 0, "found that no triple has its top bit set")
        require(
            cycle[f"{column.path}.triple"] == wanted, f"found a wrong triple of {column.operand}"
        )
    return f"right for every operand after {settling} cycles"
