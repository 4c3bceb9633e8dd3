"""Each conversion to binary is right for every word and every set of borrows."""

from ...model import Design
from ...rtl.jump.binary import pace
from ...rtl.jump.loop import formats
from ..lib.circuit import FlatCircuit
from ..lib.diagrams import Diagrams, varies
from ..lib.errors import require_cover
from ..lib.symbolic import holding, last_cycle
from ..ports.lemmas import lemmas_for
from .numbers import after_the_loop, any_number, require_same

# What the reducer makes of each column's entry in row f.
_RESULTS = {"fg": "gcd", "de": "x", "mn": "y"}
_RUN, _DONE = "engine.sequencer.run", "engine.reducer.done"


def sign_of(design: Design, letters: str) -> tuple[str, int]:
    """The signal and the place at which the reducer has the sign of a column's entry."""
    path = f"engine.reducer.{letters[0]}"
    if pace(design).before:
        return f"{path}_negative", 0
    return f"{path}_across", len(formats(design)[letters].digits)


def binary(design: Design) -> str:
    """Take an entry of row f less the bit ``negate``, modulo 2 to its format's width.

    - The reducer has its sign, if need be a cycle after the entry, whatever comes next.
    - It gives its bits, once both have held still for a cycle for each register of the ``pace``.

    The raw state's copies follow the loop's numbers while the sequencer runs, a cycle behind it and
    for d and e two. When the reducer is done, each that has held still is replaced by its bits.
    """
    circuit = after_the_loop(design)
    columns = ["de"] if design.inverse_only else list(formats(design))
    for letters in columns:
        _entry(circuit, design, letters)
    for letters in ("fg", "de") if design.with_raw_state else ():
        for row in (0, 1):
            _raw_copy(circuit, design, letters, row)
    return f"every number of up to {formats(design)['de'].width} bits is converted rightly"


def _entry(circuit: FlatCircuit, design: Design, letters: str) -> None:
    diagrams, registers, form = Diagrams(), pace(design), formats(design)[letters]
    less = diagrams.variables([0])
    number = any_number(circuit, diagrams, form, f"engine.loop.{letters}.first")
    wanted = diagrams.subtract(number.value, [0] * form.width, *less)
    negate = holding(circuit, {"engine.reducer.negate": less})

    if letters != "mn":  # Nothing reads the sign of m.
        path, place = sign_of(design, letters)
        given = [number.given, negate] if registers.before else [number.given | negate]
        sign = last_cycle(circuit, diagrams, given).read([circuit[path][place]])
        require_same(f"the sign of {letters[0]}", sign, wanted[-1:])
    last = last_cycle(circuit, diagrams, [number.given | negate] * (1 + sum(registers)))
    name = _RESULTS[letters]
    require_same(name, last[f"engine.reducer.{name}"], wanted[: design.width + (name == "y")])
    require_cover("negative_with_borrows", varies(diagrams.all([number.owes, *less, wanted[-1]])))


def _raw_copy(circuit: FlatCircuit, design: Design, letters: str, row: int) -> None:
    diagrams, letter = Diagrams(), letters[row]
    source = f"engine.loop.{letters}.{('first', 'second')[row]}"
    number = any_number(circuit, diagrams, formats(design)[letters], source)

    # From the last cycle that runs. The number is there only in the cycle that is to copy it.
    engine, lag = lemmas_for(design).engine, 1 + (letters == "de")
    done = 1 + engine.sequencer.lag + engine.reducer.latency
    given = [
        holding(circuit, {_RUN: [int(cycle == 0)], _DONE: [int(cycle == done)]})
        for cycle in range(done + 2)
    ]
    given[lag] |= number.given
    copy = circuit[f"engine.last_{letter}_word"][:-1]
    require_same(
        f"raw_{letter}", last_cycle(circuit, diagrams, given).read(copy), number.value[:-1]
    )
