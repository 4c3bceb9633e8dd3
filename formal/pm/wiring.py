"""The wide words go where they should: from the loop to the finisher, and on to the ports."""

from itertools import chain

from ...model import Design
from ...model.pm_sizes import coefficient_excess
from ..lib.diagrams import Diagrams, Word, varies
from ..lib.errors import require, require_cover
from ..lib.symbolic import SymbolicCycle, holding
from .choice import columns
from .gates import FINISHER, PARTS, SHOWING, around_the_steps, finisher_numbers, unknowns

_NUMBERS = {"ab": "gcd", "uy": "x", "mn": "y"}


def wiring(design: Design) -> str:
    """In any cycle:

    - The finisher has the job's operands, and the low bits of the row that is taken, or zeros.
      Those bits have room for a sign, and for the largest x.
    - While the result is shown, its numbers are the finisher's.

    The covers are that every bit of those words can be high and low, and that the rows can differ.
    """
    circuit, diagrams = around_the_steps(design), Diagrams()
    operands = "b" if design.inverse_only else "ab"
    sources = {f"{FINISHER}.{name}": f"engine.job_{name}" for name in operands}
    sources |= {f"result_{name}": f"{FINISHER}.{name}" for name in finisher_numbers(design)}
    rows = {
        f"{FINISHER}.row_{_NUMBERS[c.name]}_{part}": [f"{c.path}.{row}_{part}" for row in "ab"]
        for c in columns(design)
        for part in PARTS
    }
    words = unknowns(circuit, diagrams, [*sources.values(), *chain(*rows.values())])
    for name in (_NUMBERS[column.name] for column in columns(design)):
        times = max(coefficient_excess(design), 1) if name == "x" else 1
        room = 1 << len(circuit[f"{FINISHER}.row_{name}_sum"]) - 1
        require(times << design.width <= room, f"found too few bits for the finisher's {name}")

    cycles = {}
    for taken in ("a", "b", None):
        lines: dict[str, Word] = {f"engine.take_{row}": [int(row == taken)] for row in "ab"}
        cycle = SymbolicCycle(circuit, diagrams, holding(circuit, {**words, **lines, SHOWING: [1]}))
        cycles[taken] = cycle
        for path, source in sources.items():
            require(cycle[path] == words[source], f"found that {path} is not {source}")
        for path, entries in rows.items():
            found = cycle[path]
            wanted = words[entries[taken == "b"]][: len(found)] if taken else [0] * len(found)
            require(found == wanted, f"found that {path} is not from the row that is taken")
    bits = (bit for row in "ab" for path in (*sources, *rows) for bit in cycles[row][path])
    require_cover("every_bit", all(map(varies, bits)))
    require_cover("different_rows", all(cycles["a"][path] != cycles["b"][path] for path in rows))
    return f"{len(sources) + len(rows)} words come from the right places"
