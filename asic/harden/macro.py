# amaranth: UnusedElaboratable=no
"""The module to harden: its Verilog, and what the floorplan and the constraints need to know."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..circuit import CLOCK
from .plan import Plan


@dataclass(frozen=True, kw_only=True)
class Macro:
    """The module ``top``, and the width of each of its ``ports``."""

    top: str
    verilog: str
    clock: str
    ports: Mapping[str, int]

    @property
    def pins(self) -> int:
        """The bits of all the ports."""
        return sum(self.ports.values())


def generate(plan: Plan) -> Macro:
    """The module as ``xgcd generate`` writes it.

    Raises:
        DesignError: The top name or the bus is refused.
    """
    from ...rtl import make_peripheral, ports, verilog  # Amaranth is slow to import
    from ..tiny_tapeout import top as shuttle

    if plan.tiles:
        text = shuttle.top_verilog(plan.design, plan.top)
        return Macro(top=plan.module, verilog=text, clock=CLOCK, ports=shuttle.PORTS)

    text = verilog(plan.design, top=plan.top, bus=plan.bus)
    if plan.bus == "none":
        clock, outline = CLOCK, ports(plan.design)
    else:
        adapter = make_peripheral(plan.design, plan.bus)
        clock, outline = adapter.CLOCK, adapter.ports()
    widths = {port.name: port.width for port in outline}
    return Macro(top=plan.top, verilog=text, clock=clock, ports=widths)
