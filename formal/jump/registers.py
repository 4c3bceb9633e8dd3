"""The loop's registers take the model's first values, then their rows' results, and then rest."""

from collections.abc import Sequence
from itertools import product

from ...model import Design
from ...model.divsteps import jumps
from ...rtl.jump.loop import formats
from ...rtl.jump.terms import encode, jump_layout
from ..lib.circuit import FlatCircuit, Net
from ..lib.cycle import GateCycle
from ..lib.errors import NotProvedError, require

_LOADS = ("engine.loop.load", "engine.loop.late_load")
_REST, _DONE = "engine.reducer.rest", "engine.reducer.done"


def prove_registers(circuit: FlatCircuit, design: Design) -> None:
    """With the coefficients one cycle behind f and g:

    - From the state that a wipe leaves, a load writes the model's first state, with row g times
      2^K and the lowest bit of f set. It asks for the jump that divides row g, and for no multiple.
    - Any later cycle writes each row's result, unless the cycle before had ``rest``.
    - The job's operands are the request's, until the reducer is done. Then it has its results.
    """
    for b_is_odd in (True,) if design.built_in_modulus else (False, True):
        _first_state(circuit, design, b_is_odd=b_is_odd)

    # The other proofs name the lines at one end, and these name them at the other.
    any_cycle = GateCycle(circuit, {})
    _require_written("late_load", any_cycle.written(_LOADS[1]), any_cycle[_LOADS[0]])
    for line in ("add", "subtract", "rest"):
        _require_written(
            line, any_cycle[f"engine.loop.{line}"], any_cycle[f"engine.reducer.{line}"]
        )

    before = GateCycle(circuit, _levels(circuit, **{_REST: 0}))
    for letters, row in product(formats(design), (0, 1)):
        load = _LOADS[letters != "fg"]
        cycle = before.then(_levels(circuit, **{load: 0}) | _no_store(circuit, design))
        word, borrows = _entry(letters, row)
        low, lent = (
            cycle[f"engine.loop.{letters}.row{row}.result_{p}"] for p in ("word", "borrows")
        )
        wanted = low + low[-1:] * (len(circuit[word]) - len(low)) + lent
        _require_written(letters[row], cycle.written(word, borrows), wanted)

    loading, waiting, ending = (
        GateCycle(circuit, _levels(circuit, **{_LOADS[0]: load, _DONE: done}))
        for load, done in ((1, 0), (0, 0), (0, 1))
    )
    kept = {"b": not design.built_in_modulus, "a": not design.inverse_only}
    for name in [name for name, is_kept in kept.items() if is_kept] + ["scale"] * design.with_scale:
        path = f"engine.job_{name}"
        _require_written(name, loading.written(path)[: design.width], loading[f"request_{name}"])
        _require_written(name, waiting.written(path), waiting[path])
    results = {"x": _entry("fg", 0)[0] if design.built_in_modulus else "engine.job_b"}
    if not design.inverse_only:
        results |= {"y": "engine.job_a", "gcd": "engine.gcd"}
    for name, path in results.items():
        result = ending[f"engine.reducer.{name}"]
        _require_written(name, ending.written(path)[: len(result)], result)


def prove_hold(circuit: FlatCircuit, design: Design) -> None:
    """After a cycle with ``rest`` and no move, no bit of row f changes unless a result is stored.

    The coefficients take the jump of a cycle earlier, so its row f must be (2^K, 0). It is if g
    was zero then, or if the loop was already resting.
    """
    steps = design.steps
    if any(jumps(steps)[eta, 0].rows != ((1 << steps, 0), (0, 1)) for eta in range(-steps, steps)):
        raise NotProvedError("found a jump that moves row f, or makes g more than zero")
    quiet = (*_LOADS, "engine.reducer.add", "engine.reducer.subtract")
    given = _levels(circuit, **dict.fromkeys(quiet, 0), **{_REST: 1})
    row0 = circuit.struct("engine.loop.chooser.jump_row0", jump_layout(steps)["row0"].shape)
    resting = GateCycle(circuit, given | dict(zip(row0, _idle_jump(steps), strict=False)))
    _require_idle_jump(circuit, steps, resting)

    cycle = resting.then(_no_store(circuit, design))
    for letters in formats(design):
        word, borrows = _entry(letters, 0)
        if cycle.written(word, borrows) != cycle[word] + cycle[borrows]:
            raise NotProvedError(f"found that {letters[0]} does not hold still")


def _first_state(circuit: FlatCircuit, design: Design, *, b_is_odd: bool) -> None:
    """Follows the two cycles after a wipe."""
    given = dict(circuit.initial)
    if not design.built_in_modulus:
        given[circuit["request_b"][0]] = "01"[b_is_odd]
    first = GateCycle(circuit, given)
    second = first.then({})
    _require_idle_jump(circuit, design.steps, first)
    lines = circuit.paths(r"engine\.loop\.multiple_finder\.multiples_row\d")
    if {value for path in lines for value in first[path] + second[path]} != {"0"}:
        raise NotProvedError("found a multiple in a load")

    if any(len(circuit[path]) != design.width for path in circuit.paths(r"request_(a|b|scale)")):
        raise NotProvedError("found an operand's port of another width than the core's")
    modulus = design.built_in_modulus
    b = _bits(modulus, design.width) if modulus else first["request_b"]
    scale: list[Net] = first["request_scale"] if design.with_scale else ["1"]
    columns = {"fg": (b, first["request_a"]), "de": ([], scale), "mn": (scale, [])}
    for letters in formats(design):
        for_f, for_g = columns[letters][:: 1 if b_is_odd or design.inverse_only else -1]
        if letters == "fg":
            for_f = ["1", *for_f[1:]]
        for row, wanted in enumerate((for_f, [*_bits(0, design.steps), *for_g])):
            found = (first if letters == "fg" else second).written(*_entry(letters, row))
            _require_written(letters[row], found, [*wanted, *_bits(0, len(found) - len(wanted))])


def _no_store(circuit: FlatCircuit, design: Design) -> dict[Net, Net]:
    return _levels(circuit, **{_DONE: 0}) if design.built_in_modulus else {}


def _require_idle_jump(circuit: FlatCircuit, steps: int, cycle: GateCycle) -> None:
    """The rows' lines are announced a cycle early. What the jump does to η is only held."""
    layout, wanted = jump_layout(steps), _idle_jump(steps)
    announced = [
        net
        for row in ("row0", "row1")
        for net in circuit.struct(f"engine.loop.chooser.next_jump_{row}", layout[row].shape)
    ]
    held = circuit.written(circuit.struct("engine.loop.chooser.jump", layout))
    _require_written(
        "the select lines", cycle.read(announced + held), wanted[: len(announced)] + wanted
    )


def _idle_jump(steps: int) -> list[Net]:
    """The lines of the jump that only divides row g, and takes η from −K to 0."""
    return _bits(encode(steps, jumps(steps)[-steps, 0]), jump_layout(steps).size)


def _entry(letters: str, row: int) -> tuple[str, str]:
    """The paths of an entry's word and borrows."""
    path = f"engine.loop.{letters}.{('first', 'second')[row]}"
    return f"{path}_word", f"{path}_borrows"


def _levels(circuit: FlatCircuit, **levels: int) -> dict[Net, Net]:
    return {circuit[path][0]: str(level) for path, level in levels.items()}


def _bits(number: int, width: int) -> list[Net]:
    return [str(number >> place & 1) for place in range(width)]


def _require_written(name: str, found: Sequence[Net], wanted: Sequence[Net]) -> None:
    require(found == wanted, f"found a wrong value written to {name}")
