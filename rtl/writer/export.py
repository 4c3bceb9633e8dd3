"""A core or a peripheral as a Verilog file."""

from ...model import Design, DesignError
from ...model.top_level import TOP
from ..engines import make_engine
from ..peripheral.buses import make_peripheral
from .convert import to_verilog
from .header import header
from .identifiers import check_module_name
from .top import TopLevel


def verilog(
    design: Design,
    top: str = TOP,
    *,
    bus: str = "none",
    debug: bool = False,
    reset: str = "sync",
) -> str:
    """The self-contained Verilog for ``design``. Only the arguments and versions affect the text.

    With a ``bus`` it is a peripheral, to which ``debug`` adds the debug mode. ``reset`` is
    ``"sync"``, or ``"async-low"`` for one that is asynchronous and active low.

    Raises:
        DesignError: ``top`` cannot name the module, the bus or the reset is unknown, or ``debug``
            lacks a bus.
    """
    level = top_level(design, bus=bus, debug=debug, reset=reset)
    check_module_name(top, ["clk", "rst", *(port.name for port in level.ports)])
    return header(level, top) + to_verilog(level.elaborate(), top, level.signals)


def top_level(
    design: Design, *, bus: str = "none", debug: bool = False, reset: str = "sync"
) -> TopLevel:
    """What :func:`verilog` writes, as a circuit."""
    if bus != "none":
        return TopLevel(make_peripheral(design, bus, debug=debug), reset)
    if debug:
        raise DesignError("the debug mode needs a bus, since registers control it")
    return TopLevel(make_engine(design), reset)
