"""The division that finds 1/b modulo 2^16, run on every odd limb at once."""

from collections.abc import Mapping

from ...model import Design
from ...model.limb.schedule import LIMB_BITS
from ..lib.cases import transposed
from ..lib.circuit import Net, counting
from ..lib.cycle import GateCycle
from ..lib.errors import NotProvedError, require_cover
from .gates import LimbCircuit

#: From the cycle of the load to the first that has the reciprocal.
CYCLES = LIMB_BITS + 1

_PATH = "engine.reciprocal"


def reciprocal(design: Design) -> str:
    """From a wipe the unit waits for its load. From ``CYCLES`` later it has the inverse.

    The covers are that the core ties neither the load nor a bit of the limb to a constant or to
    another of them, and that the cases give every odd answer.
    """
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
        raise NotProvedError("found a division that does not wait for its load")
    odd = [every, *counting(LIMB_BITS - 1)]
    state = step(state, {load: -1, **dict(zip(limb, odd, strict=True))})
    for _ in range(CYCLES - 1):
        state = step(state, {load: 0})
    if step(state, {load: 0}) != state:
        raise NotProvedError("found a division that does not stop")

    answers = transposed([state[net] for net in circuit["engine.loop.reciprocal"]], cases)
    for number, answer in zip(transposed(odd, cases), answers, strict=True):
        if number * answer % (1 << LIMB_BITS) != 1:
            raise NotProvedError(f"found a wrong reciprocal of {number}")

    inputs = GateCycle(circuit, {}).then({}).read([load, *limb])
    require_cover("free_inputs", len(set(inputs) - {"0", "1"}) == len(inputs))
    require_cover("every_answer", len(set(answers)) == cases)
    return f"all {cases} odd limbs get their inverse"
