"""The multiple finder gives the model's multiples.

It multiplies each of a row's two factors by the operand's inverse, and sums those *weights* times
the column into an *excess*, which the lines decode. Its gates are cut at both. The sum between is
expanded into a polynomial, and the two ends are run on every input.
"""

from collections.abc import Iterator, Sequence
from itertools import product

from ...model import Design
from ...model.jump import digits, goes_downward
from ...rtl.jump.multiples import clearing_digits
from ...rtl.jump.terms import jump_layout
from ..lib.algebra import expand, word_terms
from ..lib.cases import outputs
from ..lib.circuit import FlatCircuit, Net
from ..lib.errors import NotProvedError
from .lines import codes

_PATH = "engine.loop.multiple_finder"


def prove_multiples(circuit: FlatCircuit, design: Design) -> None:
    """For each jump in the table, and any low bits of the operands and the next coefficients:

    Each row's lines ask for a sum k of its digits, and k clears the low K bits of the coefficient
    that moves by an odd operand. That makes it the model's multiple, and no line is high if it is
    zero. The operands must have held still for a cycle, in which the loop did not rest.

    The other two lines of row 0 are the reducer's.
    """
    for row in (0, 1):
        wanted = digits(design.steps, row, goes_downward(design))
        if _sums(clearing_digits(design, row)) != _sums(wanted):
            raise NotProvedError(f"found digits in row {row} whose sums are not the model's")
    moves = circuit["engine.reducer.add"] + circuit["engine.reducer.subtract"]
    if circuit[f"{_PATH}.multiples_row0"][:2] != moves:
        raise NotProvedError("found a wrong multiple for the reducer's moves")

    units = [_unit(circuit, design, row) for row in (0, 1)]
    for letters, name, sign in [("de", "b", 1), ("mn", "a", -1)][: 2 - design.inverse_only]:
        _prove_column(circuit, design, letters)
        inverses = {sign * odd: found for odd, found in _inverses(circuit, design, name)}
        for row, unit in enumerate(units):
            # k is `unit` times the weighted column, so each weight must cancel its own factor.
            for factor, weight, step in _weights(circuit, design, row, inverses):
                if (factor + unit * weight * step) % (1 << design.steps):
                    raise NotProvedError(f"found a wrong multiple of {name} in row {row}")


def _sums(choices: Sequence[Sequence[int]]) -> list[int]:
    """The sum for each way to take at most one number from each of the ``choices``, in order."""
    return sorted(map(sum, product(*((0, *digit) for digit in choices))))


def _word(circuit: FlatCircuit, name: str) -> list[Net]:
    return circuit.get(f"{_PATH}.{name}")


def _unit(circuit: FlatCircuit, design: Design, row: int) -> int:
    """The u for which k = u·(weight0·first + weight1·second) modulo 2^K, whatever those four are.

    No digit of k has two lines high.
    """
    steps, excess = design.steps, _word(circuit, f"excess{row}")
    unit = (-1 if goes_downward(design) else 1) << steps - len(excess)
    products = [
        (-first * second, (*left, *right))
        for index, entry in enumerate(("first", "second"))
        for first, left in word_terms(_word(circuit, f"weight{row}{index}"))
        for second, right in word_terms(_word(circuit, entry))
    ]
    inputs = [net for _, nets in products for net in nets]
    total = [*word_terms(excess), *products]
    left_over = expand(circuit, total, len(excess), inputs=inputs)[0]
    least = left_over.pop(frozenset(), 0)
    if left_over:
        raise NotProvedError(f"found a wrong sum in the excess of row {row}")

    values, lines = range(1 << len(excess)), _word(circuit, f"multiples_row{row}")[2 - 2 * row :]
    for value, high in enumerate(outputs(circuit, [excess], zip(values), lines)):
        bits = (high >> place & 1 for place in range(len(lines)))
        asked = [[k for k in digit if next(bits)] for digit in clearing_digits(design, row)]
        error = sum(map(sum, asked)) - unit * (value - least)
        if error % (1 << steps) or any(len(digit) > 1 for digit in asked):
            raise NotProvedError(f"found wrong lines in row {row} for the excess {value}")
    return unit


def _prove_column(circuit: FlatCircuit, design: Design, letters: str) -> None:
    """The finder is given this column's next low bits: d and e if b is odd, and else m and n."""
    column = [net for row in (0, 1) for net in circuit[f"engine.loop.{letters}.row{row}.low"]]
    parity = [] if design.built_in_modulus else circuit["engine.job_b"][:1]
    values, given = range(1 << len(column)), _word(circuit, "first") + _word(circuit, "second")
    cases = ((letters == "de", value) for value in values)
    if outputs(circuit, [parity, column], cases, given) != list(values):
        raise NotProvedError(f"found that the multiples are not those of column {letters}")


def _inverses(circuit: FlatCircuit, design: Design, name: str) -> Iterator[tuple[int, int]]:
    """The low bits of each odd operand, and what ``inverse`` then takes. For a, b is even."""
    steps, modulus = design.steps, design.built_in_modulus
    odd = [modulus] if modulus else range(1, 1 << steps, 2)
    parity, operand = (
        [] if modulus else circuit[f"engine.job_{letter}"][:count]
        for letter, count in (("b", 1), (name, steps))
    )
    inputs = [circuit["engine.reducer.rest"], parity, operand]
    written = [circuit.registers[net] for net in _word(circuit, "inverse")]
    found = outputs(circuit, inputs, ((0, name == "b", each) for each in odd), written)
    return zip(odd, found, strict=True)


def _weights(
    circuit: FlatCircuit, design: Design, row: int, inverses: dict[int, int]
) -> Iterator[tuple[int, int, int]]:
    """Each factor of each row, with its weight for each of the ``inverses``, and that one's key.

    The weights may read no other row of the jump.
    """
    field = jump_layout(design.steps)[f"row{row}"]
    lines = circuit.struct(f"engine.loop.chooser.jump_row{row}", field.shape)
    rows = {
        (jump.rows[row], (code >> field.offset) % (1 << field.width))
        for jump, code in codes(design.steps).items()
    }
    pairs = list(product(rows, inverses))
    cases = [(code, inverses[step]) for (_, code), step in pairs]
    for index in (0, 1):
        weight = _word(circuit, f"weight{row}{index}")
        found = outputs(circuit, [lines, _word(circuit, "inverse")], cases, weight)
        for ((factors, _), step), value in zip(pairs, found, strict=True):
            yield factors[index], value, step
