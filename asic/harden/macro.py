# amaranth: UnusedElaboratable=no
"""The module to harden: its Verilog, and what the floorplan and the constraints need to know."""

from dataclasses import dataclass

from ..circuit import CLOCK
from .plan import Plan


@dataclass(frozen=True, kw_only=True)
class Macro:
    """The module ``top``, whose ports have ``pins`` bits in all."""

    top: str
    verilog: str
    clock: str
    pins: int


def generate(plan: Plan) -> Macro:
    """The module as ``xgcd generate`` writes it.

    Raises:
        DesignError: The top name or the bus is refused.
    """
    from ...rtl import make_peripheral, ports, verilog  # Amaranth is slow to import

    text = verilog(plan.design, top=plan.top, bus=plan.bus)
    if plan.bus == "none":
        clock, outline = CLOCK, ports(plan.design)
    else:
        adapter = make_peripheral(plan.design, plan.bus)
        clock, outline = adapter.CLOCK, adapter.ports()
    return Macro(top=plan.top, verilog=text, clock=clock, pins=sum(port.width for port in outline))
