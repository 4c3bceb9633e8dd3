"""The loop's registers take the model's first values, and then their rows' results."""

from collections.abc import Sequence
from itertools import product

from ...model import Design
from ...rtl.jump.loop import formats
from ..lib.sby import UnprovedError
from .circuit import FlatCircuit, Net


def prove_registers(circuit: FlatCircuit, design: Design) -> None:
    """Follow each flip-flop's input back through its multiplexers, for each way to set them.

    With the coefficients one cycle behind f and g:

    - A load writes the model's first state, with row g times 2^K and the lowest bit of f set.
    - A cycle with ``run`` writes each row's result.
    - Otherwise row f holds still, and so does row g on a design with the raw state.
    - The job's operands are the request's, until the reducer is done.
    """
    levels = (False, True)
    for letters, load, run, b_is_odd in product(formats(design), levels, levels, levels):
        b = circuit["request_b" if letters == "fg" else "engine.job_b"]
        known = {b[0]: -b_is_odd}
        for name, high in (("load", load), ("run", run)):
            (line,) = circuit[f"engine.loop.{name}"]
            known |= dict.fromkeys([line] if letters == "fg" else circuit.delayed(line), -high)

        path = f"engine.loop.{letters}"
        starts = _start(circuit, design, letters, b_is_odd=b_is_odd)
        for row, name in enumerate(("first", "second")):
            word, borrows = (circuit[f"{path}.{name}_{part}"] for part in ("word", "borrows"))
            if load:
                wanted = ["0"] * (row * design.steps) + starts[row]
                wanted += ["0"] * (len(word) + len(borrows) - len(wanted))
            elif run:
                low, lent = (
                    circuit[f"{path}.row{row}.result_{part}"] for part in ("word", "borrows")
                )
                wanted = low + low[-1:] * (len(word) - len(low)) + lent
            elif row == 0 or design.with_raw_state:
                wanted = word + borrows
            else:
                continue
            _require(circuit, letters[row], word + borrows, wanted, known)

    (load_line,), (done,) = circuit["engine.loop.load"], circuit["engine.reducer.done"]
    for name in ["b", *["a"] * (not design.inverse_only), *["scale"] * design.with_scale]:
        held = circuit[f"engine.job_{name}"][: design.width]
        _require(circuit, name, held, circuit[f"request_{name}"], {load_line: -1, done: 0})
        _require(circuit, name, held, held, {load_line: 0, done: 0})


def _start(
    circuit: FlatCircuit, design: Design, letters: str, *, b_is_odd: bool
) -> tuple[list[Net], list[Net]]:
    """A column of the model's ``start``. Column fg reads the request, and the others the job."""
    scale: list[Net] = circuit["engine.job_scale"] if design.with_scale else ["1"]
    columns = {
        "fg": (circuit["request_b"], circuit["request_a"]),
        "de": ([], scale),
        "mn": (scale, []),
    }
    for_b, for_a = columns[letters]
    first, second = (for_b, for_a) if b_is_odd or design.inverse_only else (for_a, for_b)
    return ["1", *first[1:]] if letters == "fg" else first, second


def _require(
    circuit: FlatCircuit,
    name: str,
    register: Sequence[Net],
    wanted: Sequence[Net],
    known: dict[Net, int],
) -> None:
    if [circuit.source(circuit.registers[net], known) for net in register] != list(wanted):
        raise UnprovedError(f"found a wrong value written to {name}")
