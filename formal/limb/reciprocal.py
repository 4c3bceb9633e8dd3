"""The division that finds 1/b modulo 2^16, run on every odd limb at once."""

from collections.abc import Mapping

from ...model import Design
from ...model.limb.schedule import LIMB_BITS
from ..lib.circuit import Net, counting
from ..lib.sby import UnprovedError
from .gates import LimbCircuit

#: From the cycle of the load to the first that has the reciprocal.
CYCLES = LIMB_BITS + 1

_PATH = "engine.reciprocal"


def reciprocal(design: Design) -> str:
    """From a wipe the unit waits for its load. From ``CYCLES`` later it has the inverse."""
    circuit = LimbCircuit(design)
    named = (net for path in circuit.paths(rf"{_PATH}\.\w+") for net in circuit[path])
    registers = set(named) & circuit.registers.keys()
    (load,), limb = circuit[f"{_PATH}.load"], circuit[f"{_PATH}.limb"]
    registers -= {load, *limb}
    cases = 1 << LIMB_BITS - 1
    every = (1 << cases) - 1

    def step(state: Mapping[Net, int], inputs: Mapping[Net, int]) -> dict[Net, int]:
        known = {**state, **inputs}
        return {net: circuit.evaluate(circuit.registers[net], known) & every for net in registers}

    state = {net: circuit.evaluate(circuit.initial[net], {}) & every for net in registers}
    if step(state, {load: 0}) != state:
        raise UnprovedError("found a division that does not wait for its load")
    state = step(
        state, {load: -1, **dict(zip(limb, [every, *counting(LIMB_BITS - 1)], strict=True))}
    )
    for _ in range(CYCLES - 1):
        state = step(state, {load: 0})
    if step(state, {load: 0}) != state:
        raise UnprovedError("found a division that does not stop")

    bits = [f"{state[net]:0{cases}b}"[::-1] for net in reversed(circuit["engine.loop.reciprocal"])]
    for case, digits in enumerate(zip(*bits, strict=True)):
        if int("".join(digits), 2) * (2 * case + 1) % (1 << LIMB_BITS) != 1:
            raise UnprovedError(f"found a wrong reciprocal of {2 * case + 1}")
    return f"all {cases} odd limbs get their inverse"
