"""No path leads from a request's fields into a busy core."""

from ...host.sim.netlist import netlist
from ...model import Design
from ..lib.circuit import FlatCircuit, Net
from ..lib.cycle import GateCycle
from ..lib.errors import NotProvedError, require_cover


def unaccepted(design: Design) -> str:
    """The fields reach no output, and no flip-flop unless the core is idle and a request is valid.

    The cover is that they then do reach one.
    """
    ports = netlist(design)
    circuit = FlatCircuit(ports.verilog)
    outputs = ["request_ready", "result_valid", *(f"result_{each.name}" for each in ports.result)]
    written = list(circuit.flip_flops.values())

    controls = ("rst", "request_valid", "result_ready")
    allowed = {*circuit.flip_flops, *(net for path in controls for net in circuit[path])}

    def reach(nets: list[Net], levels: dict[Net, Net]) -> bool:
        return not GateCycle(circuit, levels).sources(nets) <= allowed

    (idle,) = circuit["engine.loop.load"]
    wipes = [circuit[path][0] for path in circuit.paths(r"engine\.wipe\d*")]
    if reach([net for path in outputs for net in circuit[path]], {}):
        raise NotProvedError("found a path from a request to an output")
    if reach(written, {idle: "0"}):
        raise NotProvedError("found a path from a request into a busy core")
    if reach(written, dict.fromkeys(wipes, "1")):
        raise NotProvedError("found a path from a request past the wipe")
    require_cover("taken", reach(written, {idle: "1"}))
    return "only a request that is taken reaches a flip-flop"
