"""The multiple finder gives the model's multiples, by running its gates on every input.

A number here is a list of its bits, lowest first. Each is an integer with one bit for each case.
"""

from collections.abc import Sequence
from itertools import product

from ...model import Design
from ...model.divsteps import Jump, jumps
from ...model.jump import digits, goes_downward
from ...rtl.jump.multiples import clearing_digits
from ...rtl.jump.terms import encode, jump_layout
from ..lib.circuit import FlatCircuit, Net, counting
from ..lib.sby import UnprovedError

_LINES = "engine.loop.multiple_finder.multiples"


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
            raise UnprovedError(f"found digits in row {row} whose sums are not the model's")
    moves = circuit["engine.reducer.add"] + circuit["engine.reducer.subtract"]
    if circuit[f"{_LINES}_row0"][:2] != moves:
        raise UnprovedError("found a wrong multiple for the reducer's moves")

    steps, modulus = design.steps, design.built_in_modulus
    cases = counting(2 * steps if modulus else 3 * steps - 1)
    first, second, odd = cases[:steps], cases[steps : 2 * steps], [-1, *cases[2 * steps :]]
    for letters, name, sign in [("de", "b", 1), ("mn", "a", -1)][: 2 - design.inverse_only]:
        known = {circuit["engine.reducer.rest"][0]: 0}
        if modulus:
            odd = [-(modulus >> place & 1) for place in range(steps)]
        else:
            known[circuit["engine.job_b"][0]] = 0
            known.update(zip(circuit[f"engine.job_{name}"], odd, strict=False))
        for row, bits in enumerate((first, second)):
            known.update(zip(circuit[f"engine.loop.{letters}.row{row}.low"], bits, strict=True))
        for path in circuit.paths(r"engine\.loop\.multiple_finder\.inverse"):
            known |= {net: circuit.evaluate(circuit.registers[net], known) for net in circuit[path]}
        step = _sum([(sign, odd)])
        for row in (0, 1):
            for jump in {each.rows[row]: each for each in jumps(steps).values()}.values():
                if not _clears(circuit, design, dict(known), jump, row, (first, second), step):
                    raise UnprovedError(f"found a wrong multiple of {name} for {jump}")


def _sums(choices: Sequence[Sequence[int]]) -> list[int]:
    """The sum for each way to take at most one number from each of the ``choices``, in order."""
    return sorted(map(sum, product(*((0, *digit) for digit in choices))))


def _clears(
    circuit: FlatCircuit,
    design: Design,
    known: dict[Net, int],
    jump: Jump,
    row: int,
    column: Sequence[Sequence[int]],
    step: Sequence[int],
) -> bool:
    """Whether, in every case, no digit has two lines high and the row's low bits add up to 0.

    The lines may read no other row of the jump.
    """
    field = jump_layout(len(step))[f"row{row}"]
    code = encode(len(step), jump) >> field.offset
    nets = circuit.struct(f"engine.loop.chooser.jump_row{row}", field.shape)
    known |= {net: -(code >> place & 1) for place, net in enumerate(nets)}
    terms = list(zip(jump.rows[row], column, strict=True))
    lines = iter(circuit[f"{_LINES}_row{row}"][0 if row else 2 :])
    for digit in clearing_digits(design, row):
        taken = 0
        for k in digit:
            high = circuit.evaluate(next(lines), known)
            if high & taken:
                return False
            taken |= high
            terms.append((k, [bit & high for bit in step]))
    return not any(_sum(terms))


def _sum(terms: Sequence[tuple[int, Sequence[int]]]) -> list[int]:
    """The sum of constant factors times numbers, modulo 2 to their width."""
    total = [0] * len(terms[0][1])
    for factor, number in terms:
        for shift in (place for place in range(len(total)) if factor >> place & 1):
            carry = 0
            for place, bit in zip(range(shift, len(total)), number, strict=False):
                odd = total[place] ^ bit
                total[place], carry = odd ^ carry, (total[place] & bit) | (odd & carry)
    return total
