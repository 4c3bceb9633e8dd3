"""Selecting a slot's lowest word before its register is the same as selecting it after."""

from collections.abc import Hashable, Mapping
from itertools import product

from ...model import Design
from ...rtl.jump.loop import formats
from ..lib.circuit import FlatCircuit, Net
from ..lib.errors import NotProvedError
from .lines import RowLines

#: The register of the operand whose multiples each column of coefficients takes.
OPERANDS = {"de": "engine.job_b", "mn": "engine.job_a"}


def retime_lowest(circuit: FlatCircuit, design: Design) -> None:
    """Replaces each slot's lowest register by the gates before it, moved to after the registers.

    Those gates may read only the slot's lines, what the entries' words are about to take, and the
    operand. A cycle later, the slot's copy of the lines and the words themselves hold the same.
    After a wipe, the moved gates must give what the wipe leaves in the register.

    The operand changes only twice. In a load no line asks for it, and when a result replaces it the
    loop rests. ``prove_registers`` and ``prove_hold`` cover those, on the circuit as it was before.
    """
    for letters, row in product(formats(design), (0, 1)):
        lines = RowLines(circuit, design, letters, row)
        lines.prove_held(circuit)
        words = [
            net for n in ("first", "second") for net in circuit[f"engine.loop.{letters}.{n}_word"]
        ]
        has_operand = letters in OPERANDS and not design.built_in_modulus
        operand = circuit[OPERANDS[letters]] if has_operand else []
        numbers = {circuit.registers[net]: net for net in words} | {net: net for net in operand}
        for index, slot in enumerate(lines.slots):
            register, held = lines.copies(circuit, f"slot{index}")[0]
            later = numbers | {lines.asked[at]: net for at, net in zip(slot, held, strict=True)}
            wiped = {net: _wiped(circuit, net) for net in (*register, *words, *operand)}
            path = f"{lines.path}.slot{index}_low_copy0"
            # A slot whose terms are all shifted beyond the lowest slice has no such register.
            for net in circuit[path] if circuit.paths(path) else ():
                moved = _move(circuit, path, circuit.registers.pop(net), later)
                if circuit.evaluate(moved, wiped) != _wiped(circuit, net):
                    raise NotProvedError(f"found that a wipe leaves a wrong word in {path}")
                circuit.gates[net] = ("same", (moved,))
                del circuit.initial[net]


def _move(circuit: FlatCircuit, label: Hashable, net: Net, later: Mapping[Net, Net]) -> Net:
    """A copy of the gates behind ``net``, which reads the nets that ``later`` has for theirs."""
    if net in ("0", "1"):
        return net
    if net in later:
        return later[net]
    if net not in circuit.gates:
        raise NotProvedError(f"found that {label} is not selected from the next lines and entries")
    if (label, net) not in circuit.gates:
        kind, reads = circuit.gates[net]
        circuit.gates[label, net] = (kind, [_move(circuit, label, read, later) for read in reads])
    return label, net


def _wiped(circuit: FlatCircuit, net: Net) -> int:
    if net not in circuit.initial:
        raise NotProvedError("found a register of the loop that a wipe leaves alone")
    return circuit.evaluate(circuit.initial[net], {})
