"""The proofs that read a core's gates, and need no solver."""

from ...host.sim.netlist import netlist
from ...model import Design
from .circuit import FlatCircuit
from .evener import prove_evener
from .registers import prove_registers
from .rows import prove_rows


def loop(design: Design) -> str:
    """Given the model's jump, the loop's registers take the model's next state."""
    circuit = FlatCircuit(netlist(design).verilog)
    for prove in (prove_registers, prove_evener, prove_rows):
        prove(circuit, design)
    return "the registers, the multiples and every row are the model's"
