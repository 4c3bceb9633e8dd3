"""The loop's registers and rows, from the gates of the whole core."""

from ...host.sim.netlist import netlist
from ...model import Design
from ..lib.circuit import FlatCircuit
from .copies import merge_copies, prove_low_bits
from .digits import simplify_digits
from .multiples import prove_multiples
from .registers import prove_hold, prove_registers
from .retiming import retime_lowest
from .rows import prove_rows


def loop(design: Design) -> str:
    """Given the model's jump, the loop's registers take the model's next state."""
    circuit = _held(design)
    for prove in (prove_multiples, simplify_digits, prove_rows):
        prove(circuit, design)
    return "the registers, the multiples and every row are the model's, and row f can rest"


def hold(design: Design) -> str:
    """The parts of :func:`loop` that are quick at any number of steps."""
    _held(design)
    return "the registers start and follow their rows, and row f can rest"


def _held(design: Design) -> FlatCircuit:
    """Proves :func:`hold`, and leaves a circuit in which each row selects after its registers."""
    circuit = FlatCircuit(netlist(design).verilog, split=["engine.loop.multiple_finder"])
    prove_registers(circuit, design)
    prove_hold(circuit, design)
    merge_copies(circuit)
    prove_low_bits(circuit, design)
    retime_lowest(circuit, design)
    return circuit
