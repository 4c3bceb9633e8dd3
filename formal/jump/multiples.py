"""The multiple finder gives the model's multiples, by running its gates on every input.

A number here is a list of its bits, lowest first. Each is an integer with one bit for each case.
"""

from collections.abc import Sequence

from ...model import Design
from ...model.divsteps import Jump, jumps
from ...model.jump import digits
from ...rtl.jump.terms import encode, jump_layout, multiples_layout
from ..lib.sby import UnprovedError
from .circuit import FlatCircuit, Net

_LINES = "engine.loop.multiple_finder.multiples"


def prove_multiples(circuit: FlatCircuit, design: Design) -> None:
    """For each jump in the table, and any low bits of the operands and the next coefficients:

    Each row's lines ask for a sum k of its digits, and k clears the low K bits of the coefficient
    that moves by an odd operand. That makes it the model's multiple. In a load, k is zero. The
    operands must have held still for a cycle.
    """
    steps, late_load = design.steps, circuit.delayed(circuit["engine.loop.load"][0])
    loading = dict.fromkeys(late_load, -1)
    if any(
        circuit.evaluate(net, loading) for net in circuit.struct(_LINES, multiples_layout(steps))
    ):
        raise UnprovedError("found a multiple in a load")

    cases = _counting(3 * steps - 1)
    first, second, odd = cases[:steps], cases[steps : 2 * steps], [-1, *cases[2 * steps :]]
    for letters, name, sign in [("de", "b", 1), ("mn", "a", -1)][: 2 - design.inverse_only]:
        known = dict.fromkeys([*late_load, circuit["engine.job_b"][0]], 0)
        known.update(zip(circuit[f"engine.job_{name}"], odd, strict=False))
        for row, bits in enumerate((first, second)):
            known.update(
                zip(circuit[f"engine.loop.{letters}.row{row}.result_word"], bits, strict=False)
            )
        for net in circuit["engine.loop.multiple_finder.inverse"]:
            known[net] = circuit.evaluate(circuit.registers[net], known)
        step = _sum([(sign, odd)])
        for jump in set(jumps(steps).values()):
            if not _clears(circuit, dict(known), jump, (first, second), step):
                raise UnprovedError(f"found a wrong multiple of {name} for {jump}")


def _clears(
    circuit: FlatCircuit,
    known: dict[Net, int],
    jump: Jump,
    column: Sequence[Sequence[int]],
    step: Sequence[int],
) -> bool:
    """Whether, in every case, no digit has two lines high and each row's low bits add up to 0."""
    steps = len(step)
    code = encode(steps, jump)
    known |= {
        net: -(code >> i & 1)
        for i, net in enumerate(circuit.struct("engine.loop.chooser.jump", jump_layout(steps)))
    }
    for row, weights in enumerate(jump.rows):
        terms = list(zip(weights, column, strict=True))
        if digits(steps, row):
            lines = iter(circuit[f"{_LINES}_row{row}"])
        for digit in digits(steps, row):
            taken = 0
            for k in digit:
                high = circuit.evaluate(next(lines), known)
                if high & taken:
                    return False
                taken |= high
                terms.append((k, [bit & high for bit in step]))
        if any(_sum(terms)):
            return False
    return True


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


def _counting(width: int) -> list[int]:
    """The number that is i in case i. The cases beyond 2**width repeat case 0."""
    bits: list[int] = []
    for place in range(width):
        size = 1 << place
        bits = [*(bit | bit << size for bit in bits), ((1 << size) - 1) << size]
    return bits
